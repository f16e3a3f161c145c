package simd

import "math"

func toBF16(x float32) uint32 { return (math.Float32bits(x) + 0x8000) >> 16 }

func narrowGo(dst []uint16, x []float32) {
	for i := range dst {
		dst[i] = uint16(toBF16(x[i]))
	}
}

func widenGo(dst []float32, x []uint16) {
	for i := range dst {
		dst[i] = math.Float32frombits(uint32(x[i]) << 16)
	}
}

// pairGo makes words of two bfloat16, x in the low half.
func pairGo(dst, x, y []float32) {
	for i := range dst {
		dst[i] = math.Float32frombits(toBF16(x[i]) | toBF16(y[i])<<16)
	}
}

// quantiseGo rotates x in place and writes it as bytes plus flip. It returns the value of one step
// and the sum of the steps.
func quantiseGo(dst, x []float32, flip uint32) (scale, sum float32) {
	for distance := 1; distance < Span; distance *= 2 {
		for i := range x {
			if i&distance == 0 {
				x[i], x[i+distance] = x[i]+x[i+distance], x[i]-x[i+distance]
			}
		}
	}
	top := float32(1e-20)
	for _, v := range x {
		top = max(top, v, -v)
	}
	for i, v := range x {
		steps := math.RoundToEven(float64(v * (127 / top)))
		As[uint8](dst)[i] = uint8(int(steps) + int(flip))
		sum += float32(steps)
	}
	return top / 127 / 8, sum // the rotation's norm is √64
}

func nearestInt16(x float32) uint32 { return uint32(uint16(int32(math.RoundToEven(float64(x))))) }

// toInt16Go rounds scale·x, which must fit.
func toInt16Go(dst []uint16, x []float32, scale float32) {
	for i := range dst {
		dst[i] = uint16(nearestInt16(scale * x[i]))
	}
}

// pairInt16Go makes words of two int16, x in the low half.
func pairInt16Go(dst, x, y []float32, scale float32) {
	for i := range dst {
		As[uint32](dst)[i] = nearestInt16(scale*x[i]) | nearestInt16(scale*y[i])<<16
	}
}

// largestGo returns the greatest magnitude, or NaN if there is one.
func largestGo(x []float32) (top float32) {
	for _, v := range x {
		top = max(top, v, -v)
	}
	return top
}
