package pipeline

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/gonum/floats"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Similarity returns, on the cut's grid, how similar each cell is to the pixel at (x, y) of the
// working photo, from 0 to 255. It is 0 everywhere if that pixel is no object.
func (c *Cut) Similarity(x, y int) scene.Map[uint8] {
	heat := scene.NewMap[uint8](c.Grid.W, c.Grid.H)
	if !image.Pt(x, y).In(image.Rect(0, 0, c.Labels.W, c.Labels.H)) {
		return heat
	}
	if from := c.Grid.Find((2*x+1)*heat.W/(2*c.Labels.W), (2*y+1)*heat.H/(2*c.Labels.H)); from >= 0 {
		for i, cell := range c.Grid.Cells {
			heat.Row(cell.Y)[cell.X] = uint8(255*c.Spectrum.Similarity(from, i) + 0.5)
		}
	}
	return heat
}

// Embedding shows the K leading eigenvectors on the cut's grid. Each has a direction in the colour
// cube, and a cell has the colour of its row. Cells of no object are transparent.
func (c *Cut) Embedding() *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, c.Grid.W, c.Grid.H))
	simd.Ranges(len(c.Grid.Cells), 512, func(from, to int) {
		for i := from; i < to; i++ {
			var rgb [3]float64
			c.Coordinates(i, func(k int, value float64) {
				for channel, turn := range [3]float64{0.8191725, 0.6710436, 0.5497005} { // spread evenly for any K
					rgb[channel] += value * math.Cos(2*math.Pi*turn*float64(k+1))
				}
			})
			floats.Scale(127/(floats.Norm(rgb[:], math.Inf(1))+1e-12), rgb[:])
			picture.SetRGBA(c.Grid.Cells[i].X, c.Grid.Cells[i].Y, color.RGBA{uint8(128 + rgb[0]), uint8(128 + rgb[1]), uint8(128 + rgb[2]), 255})
		}
	})
	return picture
}
