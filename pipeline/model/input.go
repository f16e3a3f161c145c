package model

import (
	"image"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

// CellsPerPatch is how many cells of the similarity's finest grid lie along the side of a patch.
const CellsPerPatch = 4

// Input holds the shapes of a network's inputs.
type Input struct{ Features, Cells nn.Shape }

// Input returns the shapes for a grid of patches.
func (c Card) Input(rows, cols int) Input {
	side := c.Architecture().PixelsPerPatch / CellsPerPatch
	return Input{
		Features: nn.Shape{H: rows, W: cols, C: c.Backbone.Channels()},
		Cells:    nn.Shape{H: rows * CellsPerPatch, W: cols * CellsPerPatch, C: 4 * side * side},
	}
}

// Cells resizes the photo, and gives each cell the standardised colours of its pixels, four numbers for each.
func (c Card) Cells(dst []float32, photo *image.RGBA, rows, cols int) {
	side, shape := c.Architecture().PixelsPerPatch/CellsPerPatch, c.Input(rows, cols).Cells
	photo = resample.Photo(photo, shape.W*side, shape.H*side)
	table := &vit.Standard
	simd.Ranges(shape.H*side, 16*side, func(from, to int) {
		for y := from; y < to; y++ {
			row, pixels := dst[y/side*shape.W*shape.C+y%side*4*side:], photo.Pix[y*photo.Stride:]
			for cell := range shape.W {
				for x := range side {
					rgb := pixels[4*(cell*side+x):][:3]
					*(*[4]float32)(row[cell*shape.C+4*x:]) = [4]float32{table[0][rgb[0]], table[1][rgb[1]], table[2][rgb[2]]}
				}
			}
		}
	})
}
