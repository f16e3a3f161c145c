package filter

import (
	"fmt"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/simd"
)

// Limits of a Term.
const (
	MaxFeatures = simd.MaxDimensions
	MaxSpread   = 1e6 // of a feature's values, in σ: float32 cannot place a point in a larger lattice
)

// Term is the kernel (w/2)·exp(−Σ_i (f_ai − f_bi)²/2σ_i²) on any features f, with the labels' compatibility.
// The features are, in this order, those of Position, of Colour and of Values.
type Term struct {
	Weight   float64
	Position bool        // x and y
	Colour   *image.RGBA // red, green and blue, or nil
	Values   [][]float32 // further features, each with a value for every pixel, row by row
	Sigma    []float64   // for each feature

	Normalisation Normalisation
	// Compatibility is μ: μ[l·L+m] is what it costs that two close pixels have the labels l and m. It must be
	// symmetric. L numbers stand for a diagonal matrix, and nil for the Potts model, −I.
	Compatibility []float32
}

// Dimensions returns how many features the term has.
func (t Term) Dimensions() int {
	d := len(t.Values)
	if t.Position {
		d += 2
	}
	if t.Colour != nil {
		d += 3
	}
	return d
}

// Check returns an error that names what is wrong with a term for these pixels and this many labels.
func (t Term) Check(size image.Point, labels int) error {
	switch d := t.Dimensions(); {
	case d < 1 || d > MaxFeatures:
		return fmt.Errorf("a kernel has %d features; it must have from 1 to %d", d, MaxFeatures)
	case len(t.Sigma) != d:
		return fmt.Errorf("a kernel has %d features, but %d values of σ", d, len(t.Sigma))
	case slices.ContainsFunc(t.Sigma, func(sigma float64) bool { return !(sigma > 0) }):
		return fmt.Errorf("a kernel's σ are %v; they must be above 0", t.Sigma)
	case !(t.Weight >= 0 && t.Weight <= MaxWeight):
		return fmt.Errorf("a kernel's weight is %g; it must be from 0 to %g", t.Weight, MaxWeight)
	case !slices.Contains([]Normalisation{Symmetric, None, Before, After, Raw}, t.Normalisation):
		return fmt.Errorf("a kernel's normalisation is %q, which is unknown", t.Normalisation)
	case t.Colour != nil && t.Colour.Rect.Size() != size,
		slices.ContainsFunc(t.Values, func(values []float32) bool { return len(values) != size.X*size.Y }):
		return fmt.Errorf("a kernel's features are not those of %d×%d pixels", size.X, size.Y)
	}
	for i, f := range t.features(size)[t.Dimensions()-len(t.Values):] {
		if math.IsNaN(f.low) {
			return fmt.Errorf("feature %d has values that are NaN or infinite", i)
		}
		if (f.high-f.low)/f.sigma > MaxSpread {
			return fmt.Errorf("feature %d spreads over %.3g σ, and the limit is %g; use a wider σ", i, (f.high-f.low)/f.sigma, MaxSpread)
		}
	}
	return checkCompatibility(t.Compatibility, labels)
}

// separable reports whether the term is filtered by convolution, and not on a lattice.
func (t Term) separable() bool {
	return t.Position && t.Dimensions() == 2 && (t.Normalisation == Symmetric || t.Normalisation == None)
}

// feature is the range of one of a term's, and its σ. The range is NaN if a value is not finite.
type feature struct{ low, high, sigma float64 }

// Outside these, a width changes nothing: whole-numbered features are all apart, or all together.
const narrowest, widest = 0.1, 1e7

func (t Term) features(size image.Point) (all []feature) {
	whole := func(highs ...int) {
		for _, high := range highs {
			all = append(all, feature{0, float64(high), min(max(t.Sigma[len(all)], narrowest), widest)})
		}
	}
	if t.Position {
		whole(size.X, size.Y)
	}
	if t.Colour != nil {
		whole(255, 255, 255)
	}
	first := len(all)
	all = append(all, make([]feature, len(t.Values))...)
	simd.Parallel(len(t.Values), func(i int) {
		low, high := simd.Range(t.Values[i])
		all[first+i] = feature{float64(low), float64(high), t.Sigma[first+i]}
	})
	return all
}

// at appends the features of the pixel at (x, y), in units of their σ.
func (t Term) at(dst []float64, features []feature, width, x, y int) []float64 {
	add := func(value float64) { dst = append(dst, value/features[len(dst)].sigma) }
	if t.Position {
		add(float64(x))
		add(float64(y))
	}
	if t.Colour != nil {
		for _, channel := range t.Colour.Pix[t.Colour.PixOffset(x, y):][:3] {
			add(float64(channel))
		}
	}
	for _, values := range t.Values {
		add(float64(values[y*width+x]))
	}
	return dst
}
