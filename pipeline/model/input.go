package model

import (
	"image"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

const (
	// CellsPerPatch is how many cells of the finest grid lie along the side of a patch.
	CellsPerPatch = 4
	// PixelsPerPatch is the resolution at which the modules see the photo: 2×2 pixels a cell.
	PixelsPerPatch = 2 * CellsPerPatch
)

// Input holds the shapes of a network's inputs.
type Input struct{ Features, Cells nn.Shape }

// Input returns the shapes for a grid of patches.
func (c Card) Input(rows, cols int) Input {
	return Input{
		Features: nn.Shape{H: rows, W: cols, C: c.Backbone.Channels()},
		Cells:    nn.Shape{H: rows * CellsPerPatch, W: cols * CellsPerPatch, C: simd.Lanes},
	}
}

// Cells resizes the photo, and gives each cell the standardised colours of its four pixels.
func Cells(dst []float32, photo *image.RGBA, rows, cols int) {
	photo = resample.Photo(photo, cols*PixelsPerPatch, rows*PixelsPerPatch)
	table := &vit.Standard
	for y := range photo.Rect.Dy() {
		row := dst[y/2*cols*CellsPerPatch*simd.Lanes+y%2*8:]
		for x := range photo.Rect.Dx() {
			rgb := photo.Pix[y*photo.Stride+4*x:][:3]
			*(*[4]float32)(row[x/2*simd.Lanes+x%2*4:]) = [4]float32{table[0][rgb[0]], table[1][rgb[1]], table[2][rgb[2]]}
		}
	}
}
