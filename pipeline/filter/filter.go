// Package filter multiplies by the matrix K of a dense CRF, which links every two pixels of a
// photo, in time linear in the pixels.
//
// K is a sum of terms. Each is factored as Sᵀ·B·S: splat the pixels onto a coarser set of vertices, blur
// there, and slice the result back. K includes each pixel's weight with itself. A term with a label
// compatibility μ also multiplies each vertex's labels by −μ, and K·y includes that.
//
// Pixels come and go a tile at a time, laid out as in scene.Scores. The tiles are grouped in bands.
// Different bands may be worked on at once, each by one goroutine.
package filter

import (
	"image"
	"iter"
	"math"
	"slices"
	"sync"

	"streetcut/pipeline/simd"
)

// factor is one term's Sᵀ·B·S for a grid.
type factor interface {
	// open returns the three steps for signals of the given number of labels.
	open(labels int) steps
	release()
}

// rowWidth returns how many numbers a vertex has: the labels, padded with zeros.
func rowWidth(labels int) int { return (labels + 3) / 4 * 4 }

// steps works on vertices: size numbers, in rows of rowWidth.
type steps interface {
	size() int
	// splat may hold back some of its work until blur.
	splat(vertices []float32, band, tile int, planes []float32)
	// blur may move values between the vertices of src, if that keeps the dot product of src and dst true.
	blur(dst, src []float32, mode Mode)
	// slice sets planes, or adds to them. The vertices may change only with a blur.
	slice(planes, vertices []float32, band, tile int, add bool)
	release()
}

// Filter is K for one grid. It is safe for concurrent use.
type Filter struct {
	layout
	factors    []factor
	affinities []affinity
	skewed     bool
	potts      float64
	taken      Size

	once    sync.Once
	degrees []float32
	offset  float64
}

// New prepares K for a photo. The kernels must pass their Check.
func New(photo *image.RGBA, k Kernels) *Filter {
	return Build(photo.Rect.Size(), k.Terms(photo))
}

// Build prepares K for pixels of a size. A list of points is one row. The terms must pass their Check, and the filter keeps none of their features.
func Build(size image.Point, terms []Term) *Filter {
	f := &Filter{layout: newLayout(size, terms)}
	var counts []count
	for _, t := range terms {
		var c count
		if t.separable() {
			f.add(t, newGaussian(f.layout, t))
		} else {
			lattice := newLattice(f.layout, t)
			c = count{vertices: int64(lattice.size), columns: len(lattice.columns)}
			f.add(t, lattice)
		}
		counts = append(counts, c)
	}
	f.taken = f.size(terms, counts)
	f.taken.Building = 0
	return f
}

func (f *Filter) add(t Term, built factor) {
	f.factors, f.affinities = append(f.factors, built), append(f.affinities, newAffinity(t.Compatibility))
	if f.potts += t.Weight; t.Compatibility != nil || t.Normalisation != Symmetric {
		f.potts = math.NaN()
	}
	f.skewed = f.skewed || t.Normalisation == Before || t.Normalisation == After
}

// Potts reports whether no term has a compatibility.
func (f *Filter) Potts() bool {
	return !slices.ContainsFunc(f.affinities, func(a affinity) bool { return a != nil })
}

// PottsWeight returns the sum of the terms' weights, which is about the most that 2K·y can be for a y of at
// most 1. It is NaN unless all are Potts terms with symmetric normalisation.
func (f *Filter) PottsWeight() float64 { return f.potts }

// Symmetric reports whether K is, when it is blurred BothWays.
func (f *Filter) Symmetric() bool { return !f.skewed }

// Release lets the filter's memory be used again. Calling it is optional.
func (f *Filter) Release() {
	for _, factor := range f.factors {
		factor.release()
	}
	simd.Return(f.degrees)
}

// Degrees returns a plane for each tile, with the sum over the terms of K·1 times the strength of their affinity.
// The offset is the most that yᵀ·K·y can be. For the Potts model they are K·1 and its sum. The labels are
// the same in every call.
func (f *Filter) Degrees(labels int) (degrees []float32, offset float64) {
	f.once.Do(func() {
		p := f.newProduct(1, BothWays, make([]affinity, len(f.factors)))
		defer p.Release()
		f.EachBand(func(band int, tiles iter.Seq[int]) {
			for tile := range tiles {
				p.Splat(band, tile, f.Mask(tile)[:])
			}
		})
		for i, a := range f.affinities {
			field := &p.fields[i]
			greatest, strength := a.extremes(labels)
			f.offset += greatest * field.finish(&field.total, true)
			if strength != 1 {
				simd.Scale(field.total, field.total, float32(strength))
			}
		}
		f.degrees = simd.Borrow[float32](f.Tiles() * simd.Span)
		f.EachBand(func(band int, tiles iter.Seq[int]) {
			for tile := range tiles {
				p.Slice(f.degrees[tile*simd.Span:][:simd.Span], band, tile)
			}
		})
	})
	return f.degrees, f.offset
}
