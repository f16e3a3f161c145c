package filter

import "streetcut/pipeline/simd"

// turner turns a tile's planes into a row for each pixel, and back. It serves one band.
type turner struct {
	labels, width  int
	planes, pixels []float32
}

// fewest is how many planes a vector transpose needs.
const fewest = 4

func newTurners(bands, labels int) []turner {
	turners, width := make([]turner, bands), rowWidth(labels)
	for i := range turners {
		turners[i] = turner{labels, width, simd.BorrowZeros[float32](width * simd.Span), simd.BorrowZeros[float32](width * simd.Span)}
	}
	return turners
}

func releaseTurners(turners []turner) {
	for _, t := range turners {
		simd.Return(t.planes, t.pixels)
	}
}

// splat adds the planes to the vertices.
func (t *turner) splat(vertices []float32, rows, next []int32, weights, planes []float32) {
	if t.labels < fewest {
		copy(t.planes, planes)
		planes = t.planes
	}
	simd.Transpose(t.pixels, t.width, planes, simd.Span, len(planes)/simd.Span, simd.Span)
	simd.Splat(vertices, t.width, rows, next, weights, t.pixels)
}

// slice sets the planes from the vertices.
func (t *turner) slice(planes, vertices []float32, rows, next []int32, weights []float32) {
	clear(t.pixels)
	simd.Slice(vertices, t.width, rows, next, weights, t.pixels)
	if t.labels < fewest {
		simd.Transpose(t.planes, simd.Span, t.pixels, t.width, simd.Span, fewest)
		copy(planes, t.planes)
		return
	}
	simd.Transpose(planes, simd.Span, t.pixels, t.width, simd.Span, t.labels)
}
