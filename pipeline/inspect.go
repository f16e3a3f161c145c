package pipeline

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"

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

// Embedding shows some leading eigenvectors on the cut's grid, or with 0 as many as the spectrum shows. Each has a
// direction in the colour cube, and a cell has the colour of its row. Cells of no object are transparent.
func (c *Cut) Embedding(leading int) *image.RGBA {
	leading = cmp.Or(leading, c.K())
	picture := image.NewRGBA(image.Rect(0, 0, c.Grid.W, c.Grid.H))
	simd.Ranges(len(c.Grid.Cells), 512, func(from, to int) {
		for i := from; i < to; i++ {
			var rgb [3]float64
			c.Coordinates(i, leading, func(k int, value float64) {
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

// Sureness says from 0 to 1 how clearly the networks tell some classes from each other and from the rest.
// It is the IoU that their probabilities expect of the likeliest labelling.
func (a *Analysis) Sureness(wanted []bool) float64 {
	energies := a.prediction.Energies
	odds := make([]float32, len(wanted))
	both, either := 1.0, 1.0 // a photo without a trace of them is sure
	for cell := range slices.Chunk(energies.Data[:energies.Len()], energies.C) {
		least := slices.Min(cell[:len(odds)])
		for label := range odds {
			odds[label] = least - cell[label]
		}
		simd.Exp(odds, odds)
		var best, all, rest float32
		for label, o := range odds {
			if wanted[label] {
				best, all = max(best, o), all+o
			} else {
				rest = max(rest, o)
			}
		}
		if best > rest {
			both, either = both+float64(best/(all+rest)), either+1
		} else {
			either += float64(all / (all + rest))
		}
	}
	return both / either
}
