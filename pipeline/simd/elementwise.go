package simd

import "math"

// whole returns how many of n elements fill whole vectors. The twins take the rest.
func whole(n int) int { return n &^ (Lanes - 1) }

// Padded returns n rounded up to whole vectors.
func Padded(n int) int { return whole(n + Lanes - 1) }

// Mix sets dst = a·x + b·y.
func Mix(dst, x, y []float32, a, b float32) {
	n := whole(len(dst))
	active.mix(dst[:n], x[:n], y[:n], a, b)
	mixGo(dst[n:], x[n:], y[n:], a, b)
}

// Scale sets dst = a·x, for finite x.
func Scale(dst, x []float32, a float32) { Mix(dst, x, x, a, 0) }

// Add adds a·x to dst.
func Add(dst, x []float32, a float32) { Mix(dst, dst, x, 1, a) }

// Mul sets dst = x·y, element by element.
func Mul(dst, x, y []float32) {
	n := whole(len(dst))
	active.mul(dst[:n], x[:n], y[:n])
	mulGo(dst[n:], x[n:], y[n:])
}

// Gate sets dst to x where y is positive and to 0 elsewhere: the gradient of a ReLU whose output is y.
func Gate(dst, x, y []float32) {
	n := whole(len(dst))
	active.gate(dst[:n], x[:n], y[:n])
	gateGo(dst[n:], x[n:], y[n:])
}

// Dot returns Σ x·y. Short runs are summed in float32, and those sums in float64.
func Dot(x, y []float32) float64 {
	const run = 2048
	n := whole(len(x))
	sum := float64(dotGo(x[n:], y[n:]))
	for i := 0; i < n; i += run {
		sum += float64(active.dot(x[i:min(n, i+run)], y[i:n]))
	}
	return sum
}

// GELU replaces x by x·Φ(x), where Φ is the normal distribution function.
func GELU(x []float32) {
	n := whole(len(x))
	active.gelu(x[:n])
	geluGo(x[n:])
}

// Exp sets dst = eˣ, kept within [2⁻⁶⁰, 2¹²⁷].
func Exp(dst, x []float32) {
	n := whole(len(dst))
	active.exp(dst[:n], x[:n])
	expGo(dst[n:], x[n:])
}

// Log sets dst = ln x, for positive x that is neither denormal nor infinite.
func Log(dst, x []float32) {
	n := whole(len(dst))
	active.log(dst[:n], x[:n])
	logGo(dst[n:], x[n:])
}

// InverseRoot sets dst = 1/√x, taking x as at least 1e-30.
func InverseRoot(dst, x []float32) {
	n := whole(len(dst))
	active.inverseRoot(dst[:n], x[:n])
	inverseRootGo(dst[n:], x[n:])
}

// Norm is a layer norm without weights: it gives x mean 0 and variance 1.
func Norm(dst, x []float32, epsilon float32) {
	if len(x)%Lanes != 0 {
		normGo(dst, x, epsilon)
		return
	}
	active.norm(dst[:len(x)], x, epsilon)
}

// Adam makes one AdamW update of w with the moments m and v, and moves average toward the result.
func Adam(w, grad, m, v, average []float32, r AdamRates) {
	n := whole(len(w))
	active.adam(w[:n], grad[:n], m[:n], v[:n], average[:n], r)
	adamGo(w[n:], grad[n:], m[n:], v[n:], average[n:], r)
}

// AddBytes adds a·x to dst.
func AddBytes(dst []float32, x []uint8, a float32) {
	n := whole(len(dst))
	active.addBytes(dst[:n], x[:n], a)
	addBytesGo(dst[n:], x[n:], a)
}

// ToBytes rounds x to the nearest byte.
func ToBytes(dst []uint8, x []float32) {
	n := whole(len(dst))
	active.toBytes(dst[:n], x[:n])
	toBytesGo(dst[n:], x[n:])
}

// Narrow rounds x to bfloat16.
func Narrow(dst []uint16, x []float32) {
	n := whole(len(dst))
	active.narrow(dst[:n], x[:n])
	narrowGo(dst[n:], x[n:])
}

// Widen converts bfloat16 to float32.
func Widen(dst []float32, x []uint16) {
	n := whole(len(dst))
	active.widen(dst[:n], x[:n])
	widenGo(dst[n:], x[n:])
}

// Transpose sets dst[j*dstRow+i] = src[i*srcRow+j] for a rows × cols source.
func Transpose(dst []float32, dstRow int, src []float32, srcRow, rows, cols int) {
	if rows == 0 || cols == 0 {
		return
	}
	_, _ = dst[(cols-1)*dstRow+rows-1], src[(rows-1)*srcRow+cols-1]
	// The kernels take four lines at a time. A last group of fewer overlaps the one before it.
	switch {
	case rows >= 4 && cols >= Lanes && (cols%Lanes == 0 || rows%Lanes != 0):
		n := whole(cols)
		for i := 0; i < rows; i += 4 {
			i := min(i, rows-4)
			active.interleave(dst[i:], dstRow, src[i*srcRow:], srcRow, n)
		}
		if n < cols {
			Transpose(dst[n*dstRow:], dstRow, src[n:], srcRow, rows, cols-n)
		}
	case cols >= 4 && rows >= Lanes:
		n := whole(rows)
		for j := 0; j < cols; j += 4 {
			j := min(j, cols-4)
			active.deinterleave(dst[j*dstRow:], dstRow, src[j:], srcRow, n)
		}
		if n < rows {
			transposeGo(dst[n:], dstRow, src[n*srcRow:], srcRow, rows-n, cols)
		}
	default:
		transposeGo(dst, dstRow, src, srcRow, rows, cols)
	}
}

// Largest returns the greatest |x|, or NaN if there is any.
func Largest(x []float32) float32 {
	n := whole(len(x))
	return max(active.largest(x[:n]), largestGo(x[n:]))
}

// Range returns the least and the greatest of x, or NaN if any of it is not finite.
func Range(x []float32) (low, high float32) {
	if !(Largest(x) <= math.MaxFloat32) {
		return float32(math.NaN()), float32(math.NaN())
	}
	low, high = x[0], x[0]
	for _, v := range x {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
