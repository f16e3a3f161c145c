package backbone

import (
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

// trainedGrid is the side of the position table.
const trainedGrid = 37

// Standard maps a channel's byte to its value under ImageNet's mean and deviation.
var Standard = func() (table [3][256]float32) {
	mean, deviation := [3]float32{0.485, 0.456, 0.406}, [3]float32{0.229, 0.224, 0.225}
	for c := range table {
		for v := range table[c] {
			table[c][v] = (float32(v)/255 - mean[c]) / deviation[c]
		}
	}
	return table
}()

// embed sets x to each patch's projection plus its position, and the class token after them.
func (b *Backbone) embed(x []float32, photo *image.RGBA, rows, cols int) {
	copy(x[rows*cols*b.Width:], b.class)
	simd.Parallel(rows, func(row int) {
		tokens := x[row*cols*b.Width:][:cols*b.Width]
		line, pixels := simd.Borrow[float32](trainedGrid*b.Width), simd.Borrow[float32](cols*patchValues)
		defer simd.Return(line, pixels)
		interpolate(line, b.positions, row, rows)
		for col := range cols {
			interpolate(tokens[col*b.Width:][:b.Width], line, col, cols)
			patch := pixels[col*patchValues:][:patchValues]
			clear(patch[3*Patch*Patch:])
			for y := range Patch {
				rgba := photo.Pix[photo.PixOffset(col*Patch, row*Patch+y):][:4*Patch]
				for c := range Standard {
					dst := patch[(c*Patch+y)*Patch:][:Patch]
					for i := range dst {
						dst[i] = Standard[c][rgba[4*i+c]]
					}
				}
			}
		}
		b.patch.Apply(tokens, pixels, tokens)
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
