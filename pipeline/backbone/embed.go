package backbone

import (
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

// trainedGrid is the side of the position table.
const trainedGrid = 37

// embed sets x to each patch's projection plus its position, and the class token after them.
func (b *Backbone) embed(x []float32, photo *image.RGBA, rows, cols int) {
	copy(x[rows*cols*b.Width:], b.class)
	simd.Parallel(rows, func(row int) {
		tokens := x[row*cols*b.Width:][:cols*b.Width]
		line := simd.Borrow[float32](trainedGrid * b.Width)
		defer simd.Return(line)
		interpolate(line, b.positions, row, rows)
		for col := range cols {
			interpolate(tokens[col*b.Width:][:b.Width], line, col, cols)
		}
		b.patches.Add(tokens, photo, row)
	})
}

// interpolate sets dst to entry i of a table of trainedGrid entries resized to n, by PyTorch's bicubic rule.
func interpolate(dst, table []float32, i, n int) {
	centre := (float64(i)+0.5)*trainedGrid/float64(n) - 0.5
	first := int(math.Floor(centre)) - 1
	clear(dst)
	for k := first; k < first+4; k++ {
		simd.Add(dst, table[min(max(k, 0), trainedGrid-1)*len(dst):], float32(resample.Cubic(-0.75, float64(k)-centre)))
	}
}
