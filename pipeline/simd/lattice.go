package simd

// The lattice kernels work on a tile of Span pixels. Its vertices and weights are a plane for each
// corner, of two or more. Values and pixels are rows of width numbers, a multiple of 4. Vertex numbers are trusted.
// next has the vertices of the tile that is likely to follow, whose rows are brought into the cache meanwhile.

// Channels sets three planes to the red, green and blue of Span pixels.
func Channels(dst []float32, rgba []uint8) { active.channels(dst[:3*Span], rgba[:4*Span]) }

// Strides name the vertices: the key of z is Σ z_i·Strides[half·MaxDimensions+i] in each of its two halves.
type Strides [2 * MaxDimensions]uint32

// Embed finds the simplex of each pixel of a tile: the two halves of its vertices' keys, and its weights.
// It overwrites the coordinates, which are a plane for each dimension.
func Embed(low, high []uint32, weights, coordinates []float32, s *Strides) {
	n := len(coordinates) + Span
	active.embed(low[:n], high[:n], weights[:n], coordinates, s[:])
}

// Splat adds each pixel's row, weighted, to the rows of its vertices.
func Splat(values []float32, width int, vertices, next []int32, weights, pixels []float32) {
	byCorners(active.splat, values, width, vertices, next, weights, pixels)
}

// Slice adds to each pixel's row the weighted sum of the rows of its vertices.
func Slice(values []float32, width int, vertices, next []int32, weights, pixels []float32) {
	byCorners(active.slice, values, width, vertices, next, weights, pixels)
}

// byCorners runs a kernel on as few groups of corners as it can, of nearly equal size.
func byCorners(
	kernel func([]float32, int, []int32, []int32, []float32, []float32),
	values []float32, width int, vertices, next []int32, weights, pixels []float32,
) {
	for left := len(vertices) / Span; left > 0; left = len(vertices) / Span {
		n := left / ((left + cornersAtOnce - 1) / cornersAtOnce) * Span
		kernel(values, width, vertices[:n], next[:n], weights[:n], pixels[:Span*width])
		vertices, next, weights = vertices[n:], next[n:], weights[n:]
	}
}

// Blur sets each row of dst to the same row of own plus half of each of its two neighbours, which
// are a row of before and a row of after.
func Blur(dst, own, before, after []float32, width int, neighbours []int32) {
	n := len(neighbours) / 2 * width
	active.blur(dst[:n], own[:n], before, after, width, neighbours)
}
