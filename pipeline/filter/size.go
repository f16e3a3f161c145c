package filter

import "streetcut/pipeline/simd"

// Bytes estimates the memory that the filter holds, and what a Product takes for each label.
// Both grow as the kernels narrow.
func (f *Filter) Bytes() (held, perLabel int64) {
	const pixelBytes, vertexBytes, vertexBuffers = 56, 48, 5
	var vertices int64
	for _, factor := range f.factors {
		one := factor.open(1)
		vertices += int64(one.size())
		one.release()
	}
	return int64(f.Tiles())*simd.Span*pixelBytes + vertices*vertexBytes, 4 * vertexBuffers * vertices
}
