package model

import (
	"math"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

// Likeness keeps an addition from seeing its classes in things unlike any that it was shown. Ten photos
// of bottles do not teach a network that a bollard is none, but the backbone's last block tells them
// apart: their features point in other directions from the background's.
type Likeness struct {
	Centre     []float32 // the mean of the background's features
	Directions []float32 // for each class, the unit vector from there to the mean of its own
	Least      []float32 // for each class, the cosine with it below which a patch is unlike the class; −1 for none
}

// NewLikeness returns one that finds nothing unlike.
func (c Card) NewLikeness() *Likeness {
	l := &Likeness{make([]float32, c.Backbone.Width), make([]float32, len(c.Classes)*c.Backbone.Width), make([]float32, len(c.Classes))}
	for class := range l.Least {
		l.Least[class] = -1
	}
	return l
}

// Heading writes the unit vector from the centre to the last block of a patch's features.
func (l *Likeness) Heading(dst, features []float32) {
	simd.Mix(dst, features[len(features)-len(dst):], l.Centre, 1, -1)
	simd.Scale(dst, dst, float32(1/math.Sqrt(simd.Dot(dst, dst)+1e-12)))
}

// Direction returns a class's.
func (l *Likeness) Direction(class int) []float32 {
	return l.Directions[class*len(l.Centre):][:len(l.Centre)]
}

// unlikeCost is the energy of a class for each unit of cosine that a cell lacks.
const unlikeCost = 100

// penalise raises each class's energies where the features are unlike it.
func (l *Likeness) penalise(energies nn.Value, features []float32, grid nn.Shape) {
	classes := len(l.Least)
	cosines := make([]float32, grid.H*grid.W*classes)
	simd.Ranges(grid.H*grid.W, 256, func(from, to int) {
		heading := make([]float32, len(l.Centre))
		for patch := from; patch < to; patch++ {
			l.Heading(heading, features[patch*grid.C:][:grid.C])
			for class := range classes {
				cosines[patch*classes+class] = float32(simd.Dot(heading, l.Direction(class)))
			}
		}
	})
	simd.Parallel(energies.H, func(y int) {
		above, below, ty := resample.Linear(y, grid.H, energies.H)
		row := make([]float32, grid.W*classes)
		simd.Mix(row, cosines[above*len(row):], cosines[below*len(row):], 1-ty, ty)
		for x := range energies.W {
			left, right, tx := resample.Linear(x, grid.W, energies.W)
			for class, least := range l.Least {
				cosine := (1-tx)*row[left*classes+class] + tx*row[right*classes+class]
				energies.Data[(y*energies.W+x)*energies.C+class] += unlikeCost * max(least-cosine, 0)
			}
		}
	})
}
