package simd

import "math"

func mixGo(dst, x, y []float32, a, b float32) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

func mulGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func gateGo(dst, x, y []float32) {
	for i := range dst {
		if y[i] > 0 {
			dst[i] = x[i]
		} else {
			dst[i] = 0
		}
	}
}

func dotGo(x, y []float32) (sum float32) {
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

func geluGo(x []float32) {
	for i, v := range x {
		x[i] = v * float32(math.Erfc(-float64(v)/math.Sqrt2)/2)
	}
}

// boundedExp keeps eˣ within [2⁻⁶⁰, 2¹²⁷], so that no later product is denormal.
func boundedExp(x float32) float32 {
	return float32(math.Exp(min(max(float64(x), -60*math.Ln2), 127*math.Ln2)))
}

func expGo(dst, x []float32) {
	for i := range dst {
		dst[i] = boundedExp(x[i])
	}
}

func logGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Log(float64(x[i])))
	}
}

func inverseRootGo(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(1 / math.Sqrt(float64(max(x[i], 1e-30))))
	}
}

func normGo(dst, x []float32, epsilon float32) {
	var mean, variance float32
	for _, v := range x {
		mean += v
	}
	mean /= float32(len(x))
	for _, v := range x {
		variance += (v - mean) * (v - mean)
	}
	scale := float32(1 / math.Sqrt(float64(variance/float32(len(x))+epsilon)))
	for i, v := range x {
		dst[i] = (v - mean) * scale
	}
}

func adamGo(w, grad, m, v, average []float32, r AdamRates) {
	for i := range w {
		d := grad[i]*r.Scale + 1e-15 // keeps the moments of an idle weight from going denormal
		m[i] = (m[i]-d)*r.Beta1 + d
		v[i] = (v[i]-d*d)*r.Beta2 + d*d
		w[i] = w[i]*r.Keep - m[i]*r.Rate/(float32(math.Sqrt(float64(v[i]*r.Unbias)))+r.Epsilon)
		average[i] = (average[i]-w[i])*(1-r.Follow) + w[i]
	}
}

func addBytesGo(dst []float32, x []uint8, a float32) {
	for i := range dst {
		dst[i] += a * float32(x[i])
	}
}

func toBytesGo(dst []uint8, x []float32) {
	for i := range dst {
		dst[i] = uint8(math.RoundToEven(float64(min(max(x[i], 0), 255))))
	}
}
