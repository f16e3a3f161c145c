package simd

// The lattice kernels work on a tile of Span pixels. Its vertices and weights are Corners planes
// each. Values and pixels are rows of width numbers, a multiple of 4. Vertex numbers are trusted.

// Embed finds the simplex of each pixel of a tile: the two halves of its vertices' keys, and its weights.
func Embed(keys *[2 * Corners * Span]uint32, weights []float32, rgba []uint8, e *Embedding) {
	active.embed(keys[:], weights[:Corners*Span], rgba[:4*Span], *e)
}

// Splat adds each pixel's row, weighted, to the rows of its vertices.
func Splat(values []float32, width int, vertices []int32, weights, pixels []float32) {
	active.splat(values, width, vertices[:Corners*Span], weights[:Corners*Span], pixels[:Span*width])
}

// Slice sets each pixel's row to the weighted sum of the rows of its vertices.
func Slice(values []float32, width int, vertices []int32, weights, pixels []float32) {
	active.slice(values, width, vertices[:Corners*Span], weights[:Corners*Span], pixels[:Span*width])
}

// Blur sets each row of dst to the same row of own plus half of each of its two neighbours, which
// are a row of before and a row of after.
func Blur(dst, own, before, after []float32, width int, neighbours []int32) {
	n := len(neighbours) / 2 * width
	active.blur(dst[:n], own[:n], before, after, width, neighbours)
}
