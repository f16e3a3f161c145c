package rough

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Weaken returns unaries like those of a weak classifier. They are sampled on a coarse grid, none is more
// than sure above a cell's least, and each has Gaussian noise. The strength, from 0 to 1, sets the grid
// and the noise. The same unaries always get the same noise.
func Weaken(unary *scene.Scores, strength float64) *scene.Scores {
	const sure, noise, cell = 4, 4, 12 // the last two at the strength 1
	stride := max(1, (1+cell*strength)*filter.Scale(image.Pt(unary.W, unary.H)))
	w, h, padded := int(math.Ceil(float64(unary.W)/stride)), int(math.Ceil(float64(unary.H)/stride)), simd.Padded(unary.L)
	grid := make([]float32, w*h*padded)
	simd.Parallel(h, func(row int) {
		random := rand.New(rand.NewPCG(1, uint64(row)))
		for column := range w {
			energies := grid[(row*w+column)*padded:][:unary.L]
			for l := range energies {
				energies[l] = unary.Data[unary.Index((2*column+1)*unary.W/(2*w), (2*row+1)*unary.H/(2*h), l)]
			}
			least := slices.Min(energies)
			for l, e := range energies {
				energies[l] = min(e-least, sure) + float32(noise*strength*random.NormFloat64())
			}
		}
	})
	return resample.Scores(grid, w, h, padded, unary.L, unary.W, unary.H)
}
