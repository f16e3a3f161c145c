package simd

import (
	"math"
	"slices"
)

// Format is how the factors of a product are stored. The result is always float32.
type Format uint8

// The formats.
const (
	Float32 Format = iota
	BFloat16
	// Int8 rotates each run of 64 values by a Hadamard matrix, which keeps dot products and spreads
	// outliers, and then scales each row to ±127.
	Int8
	// Int16 scales the factors as far as no sum can overflow. With AVX2 alone it is the one
	// format that is faster than Float32.
	Int16
)

func (f Format) String() string { return [...]string{"float32", "bfloat16", "int8", "int16"}[f] }

// words returns how many 32-bit words n values take.
func (f Format) words(n int) int { return n >> [...]int{0, 1, 2, 1}[f] }

// Quantised returns the fastest format for products with fixed weights.
func Quantised() Format { return active.quantised }

// Reduced returns the format that goes with f where Int8 is too coarse.
func (f Format) Reduced() Format {
	if f == Int8 {
		return active.reduced
	}
	return f
}

// encode writes x in the format, as a row of a left factor, and returns the value of a step in the
// integer formats. In Int8 it overwrites x.
func (f Format) encode(dst, x []float32) (step float32) {
	switch f {
	case Int8:
		step, _ = active.quantise(dst[:f.words(len(x))], x, 128)
		return step
	case Int16: // a row of this length times a column of this length cannot overflow
		step = float32(math.Sqrt(float64(active.dot(x, x))))/math.MaxInt16*1.0001 + 1e-30
	}
	f.encodeBy(dst, x, step)
	return step
}

// encodeBy is encode for a given step, in any format but Int8.
func (f Format) encodeBy(dst, x []float32, step float32) {
	dst = dst[:f.words(len(x))]
	switch f {
	case Int16:
		active.toInt16(As[uint16](dst), x, 1/step)
	case BFloat16:
		Narrow(As[uint16](dst), x)
	default:
		copy(dst, x)
	}
}

// pair writes words of a value of x and one of y, in a 16-bit format.
func (f Format) pair(dst, x, y []float32, step float32) {
	if f == Int16 {
		active.pairInt16(dst, x[:len(dst)], y[:len(dst)], 1/step)
	} else {
		active.pair(dst, x[:len(dst)], y[:len(dst)])
	}
}

// commonStep returns one step for all of x, so that in Int16 no sum of that many products overflows.
func (f Format) commonStep(x []float32, products int) float32 {
	if f != Int16 {
		return 1
	}
	const run = 1 << 16
	tops := make([]float32, (len(x)+run-1)/run)
	Ranges(len(x), run, func(from, to int) { tops[from/run] = active.largest(x[from:to]) })
	return slices.Max(tops)/float32(math.Floor(math.Sqrt(math.MaxInt32/float64(products)))) + 1e-30
}

// scaleBy gives all rows of a tile one step and all its columns another. The caller returns the buffer.
func (t *tile) scaleBy(rows int, aStep, bStep float32) (buffer []float32) {
	buffer = BorrowZeros[float32](rows + 2*t.cols)
	t.aScale, t.bScale, t.bOffset = buffer[:rows], buffer[rows:][:t.cols], buffer[rows+t.cols:]
	for i := range t.aScale {
		t.aScale[i] = aStep
	}
	for j := range t.bScale {
		t.bScale[j] = bStep
	}
	return buffer
}

// encodeColumns writes the rows of x, each of n values, as the columns of a right factor whose rows
// are width apart, and sets each column's scale and offset. It overwrites x.
func (f Format) encodeColumns(dst []float32, width int, scale, offset, x []float32, n int) {
	columns, words := len(x)/n, f.words(n)
	for j := range columns {
		row := x[j*n:][:n]
		if f == Int8 {
			var sum float32
			scale[j], sum = active.quantise(row, row, 0)
			offset[j] = -128 * sum // takes back the 128 that makes the left factor's bytes unsigned
		} else {
			scale[j], offset[j] = f.encode(row, row), 0
		}
	}
	Transpose(dst, width, x, n, columns, words)
}

// pairRows returns the rows of a plain right factor in any format but Int8, using buffer if needed.
func (f Format) pairRows(buffer, x []float32, width int, step float32) []float32 {
	if f == Float32 {
		return x
	}
	for i := 0; i < len(x)/2; i += width {
		f.pair(buffer[i:i+width], x[2*i:], x[2*i+width:], step)
	}
	return buffer
}
