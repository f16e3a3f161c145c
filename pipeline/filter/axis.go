package filter

import (
	"math"

	"streetcut/pipeline/simd"
)

// axis is a Gaussian along x or y. Its vertices are every ⌊σ⌋-th pixel, with linear splat and slice, which
// makes the cost the same for every σ. Below σ = 2 it is exact to 3σ.
type axis struct {
	pitch, cells int // pixels for each vertex, and how many vertices there are
	taps         []float32
	scale        []float32 // each pixel's D^-½, or 1
}

func newAxis(pixels int, sigma float64, normalisation Normalisation) axis {
	a := axis{pitch: int(min(max(sigma, 1), float64(pixels))), scale: make([]float32, pixels)}
	a.cells = (pixels-1+a.pitch-1)/a.pitch + 1
	// Splat and slice each add a variance of (pitch² − 1)/6.
	rest := math.Sqrt(sigma*sigma - float64(a.pitch*a.pitch-1)/3)
	radius := int(min(math.Ceil(3*rest/float64(a.pitch)), float64(a.cells-1)))
	for i := -radius; i <= radius; i++ {
		d := float64(i*a.pitch) / rest
		a.taps = append(a.taps, float32(sigma/rest*math.Exp(-d*d/2)))
	}

	mass, blurred := make([]float32, a.cells+1+2*radius), make([]float32, a.cells+1)
	for p := range pixels {
		cell, t := a.place(p)
		mass[radius+cell], mass[radius+cell+1] = mass[radius+cell]+1-t, mass[radius+cell+1]+t
	}
	for cell := range blurred {
		blurred[cell] = float32(simd.Dot(a.taps, mass[cell:]))
	}
	for p := range a.scale {
		a.scale[p] = 1
		if cell, t := a.place(p); normalisation == Symmetric {
			a.scale[p] /= float32(math.Sqrt(float64((1-t)*blurred[cell] + t*blurred[cell+1])))
		}
	}
	return a
}

// place returns the vertex at or before a pixel, and how far the pixel is on the way to the next.
func (a axis) place(pixel int) (cell int, t float32) {
	return pixel / a.pitch, float32(pixel%a.pitch) / float32(a.pitch)
}

func (a axis) radius() int { return len(a.taps) / 2 }
