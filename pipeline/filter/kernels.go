package filter

import (
	"fmt"
	"image"
	"math"
)

// Bilateral is the kernel w·exp(−|p_a−p_b|²/2σ_xy² − |rgb_a−rgb_b|²/2σ_rgb²). It is off at weight 0.
type Bilateral struct {
	Weight float64 `json:"weight"`
	XY     float64 `json:"xy"`
	RGB    float64 `json:"rgb"`
}

// Spatial is the kernel w·exp(−|p_a−p_b|²/2σ_xy²). It is off at weight 0.
type Spatial struct {
	Weight float64 `json:"weight"`
	XY     float64 `json:"xy"`
}

// Normalisation says how a kernel k is scaled before it is weighted.
type Normalisation string

// The normalisations. Kernels take the first two, and the others are for pydensecrf's programs.
const (
	Symmetric Normalisation = "symmetric" // D^-½ k D^-½ with D = k·1, as in pydensecrf
	None      Normalisation = "none"      // k itself, as in the practical
	Before    Normalisation = "before"    // k D⁻¹
	After     Normalisation = "after"     // D⁻¹ k
	Raw       Normalisation = "raw"       // k as pydensecrf's lattice gives it, which has about half its mass
)

// Kernels describes K = Σ (w/2)·k̂ over both kernels.
type Kernels struct {
	Bilateral     Bilateral     `json:"bilateral"`
	Spatial       Spatial       `json:"spatial"`
	Normalisation Normalisation `json:"normalisation"`
}

// Terms returns those of the kernels that are on. The photo need only have its size if no filter is built.
func (k Kernels) Terms(photo *image.RGBA) (terms []Term) {
	if b := k.Bilateral; b.Weight > 0 {
		sigma := []float64{b.XY, b.XY, b.RGB, b.RGB, b.RGB}
		terms = append(terms, Term{Weight: b.Weight, Position: true, Colour: photo, Sigma: sigma, Normalisation: k.Normalisation})
	}
	if s := k.Spatial; s.Weight > 0 {
		terms = append(terms, Term{Weight: s.Weight, Position: true, Sigma: []float64{s.XY, s.XY}, Normalisation: k.Normalisation})
	}
	return terms
}

// Usual returns the settings of pydensecrf's usual example.
func Usual() Kernels { return Kernels{Bilateral{10, 80, 13}, Spatial{3, 3}, Symmetric} }

// GentlePixels is the size of photo that the defaults for users' own unaries were chosen at.
const GentlePixels = 1216 * 368

// Scale returns how many times larger than one of GentlePixels a photo is, along each side. It is at least ½,
// as a tiny photo's errors are still whole pixels.
func Scale(photo image.Point) float64 {
	return max(0.5, math.Sqrt(float64(photo.X)*float64(photo.Y)/GentlePixels))
}

// Gentle returns the default kernels for users' own unaries. They move edges a little, and keep thin things.
func Gentle(photo image.Point) Kernels {
	width := func(pixels float64) float64 { return math.Round(10*pixels*Scale(photo)) / 10 }
	return Kernels{Bilateral{5, width(13), 13}, Spatial{2, width(2)}, Symmetric}
}

// String returns the weight and the widths, as the flag takes them.
func (b Bilateral) String() string { return fmt.Sprintf("%g,%g,%g", b.Weight, b.XY, b.RGB) }

// String returns the weight and the width, as the flag takes them.
func (s Spatial) String() string { return fmt.Sprintf("%g,%g", s.Weight, s.XY) }

// Scaled returns the kernels for a photo that is larger by the factor along each side.
func (k Kernels) Scaled(factor float64) Kernels {
	k.Bilateral.XY *= factor
	k.Spatial.XY *= factor
	return k
}

// MaxWeight is the greatest weight of a kernel.
const MaxWeight = 1e6

// Check returns an error that names the first setting out of range.
func (k Kernels) Check() error {
	for _, kernel := range []struct {
		name   string
		weight float64
		widths []float64
	}{
		{"bilateral", k.Bilateral.Weight, []float64{k.Bilateral.XY, k.Bilateral.RGB}},
		{"spatial", k.Spatial.Weight, []float64{k.Spatial.XY}},
	} {
		if !(kernel.weight >= 0 && kernel.weight <= MaxWeight) {
			return fmt.Errorf("the %s kernel's weight is %g; it must be from 0 to %g", kernel.name, kernel.weight, MaxWeight)
		}
		for _, sigma := range kernel.widths {
			if kernel.weight > 0 && (!(sigma > 0) || math.IsInf(sigma, 0)) {
				return fmt.Errorf("the %s kernel's σ is %g; it must be a number above 0", kernel.name, sigma)
			}
		}
	}
	if k.Normalisation != Symmetric && k.Normalisation != None {
		return fmt.Errorf("the normalisation is %q; it must be %s or %s", k.Normalisation, Symmetric, None)
	}
	return nil
}
