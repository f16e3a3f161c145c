// Package filter multiplies by the matrix K of a dense CRF, which links every two pixels of a
// photo, in time linear in the pixels.
//
// Each kernel is factored as Sᵀ·B·S: splat the pixels onto a coarser set of vertices, blur there,
// and slice the result back. K includes each pixel's weight with itself.
//
// Pixels come and go a tile at a time, laid out as in scene.Scores. The tiles are grouped in bands.
// Different bands may be worked on at once, each by one goroutine.
package filter

import (
	"image"
	"iter"
	"slices"
	"sync"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// layout is a photo's tiles and bands.
type layout struct {
	W, H   int
	across int // tiles in a row
	bands  int
}

func newLayout(photo *image.RGBA) layout {
	const leastRows = 16
	w, h := photo.Rect.Dx(), photo.Rect.Dy()
	return layout{w, h, scene.Across(w), max(1, min(simd.Threads(), h/leastRows))}
}

// Tiles returns how many tiles the photo has.
func (l layout) Tiles() int { return l.H * l.across }

// Bands returns how many bands the tiles are grouped in.
func (l layout) Bands() int { return l.bands }

func (l layout) firstRow(band int) int { return band * l.H / l.bands }

// EachBand calls visit on all cores with each band and its tiles. Those run down the band and then
// across it, since a tile shares most vertices with the one above it.
func (l layout) EachBand(visit func(band int, tiles iter.Seq[int])) {
	simd.Parallel(l.bands, func(band int) {
		visit(band, func(yield func(int) bool) {
			for x := range l.across {
				for y := l.firstRow(band); y < l.firstRow(band+1); y++ {
					if !yield(y*l.across + x) {
						return
					}
				}
			}
		})
	})
}

// Pixels returns the position of a tile's first pixel, and how many it has.
func (l layout) Pixels(tile int) (x, y, n int) {
	x = tile % l.across * simd.Span
	return x, tile / l.across, min(simd.Span, l.W-x)
}

// onesThenZeros has the mask of every length of tile in it.
var onesThenZeros = append(slices.Repeat([]float32{1}, simd.Span), make([]float32, simd.Span)...)

// Mask returns a plane that is 1 on a tile's pixels and 0 on its padding. It must not be changed.
func (l layout) Mask(tile int) *simd.Plane {
	_, _, n := l.Pixels(tile)
	return (*simd.Plane)(onesThenZeros[simd.Span-n:])
}

// factor is one kernel's Sᵀ·B·S for a photo.
type factor interface {
	// open returns the three steps for signals of the given number of labels.
	open(labels int) steps
	release()
}

// steps works on vertices: size numbers, laid out as it likes.
type steps interface {
	size() int
	splat(vertices []float32, band, tile int, planes []float32)
	// blur may move values between the vertices of src, if that keeps the dot product of src and dst true.
	blur(dst, src []float32, mode Mode)
	// slice sets planes, or adds to them.
	slice(planes, vertices []float32, band, tile int, add bool)
	release()
}

// Filter is K for one photo. It is safe for concurrent use.
type Filter struct {
	layout
	factors []factor
	taken   Size

	once    sync.Once
	degrees []float32
	total   float64
}

// New prepares K, whose kernels must pass their Check.
func New(photo *image.RGBA, k Kernels) *Filter {
	f := &Filter{layout: newLayout(photo)}
	vertices := 0
	if k.Bilateral.Weight > 0 {
		lattice := newLattice(f.layout, photo, k.Bilateral, k.Normalisation)
		f.factors, vertices = append(f.factors, lattice), lattice.size
	}
	f.taken = f.size(k, int64(vertices), 0)
	f.taken.Building = 0
	if k.Spatial.Weight > 0 {
		f.factors = append(f.factors, newGaussian(f.layout, k.Spatial, k.Normalisation))
	}
	return f
}

// Release lets the filter's memory be used again. Calling it is optional.
func (f *Filter) Release() {
	for _, factor := range f.factors {
		factor.release()
	}
	simd.Return(f.degrees)
}

// Degrees returns K·1, a plane for each tile, and its sum.
func (f *Filter) Degrees() ([]float32, float64) {
	f.once.Do(func() {
		p := f.NewProduct(1, BothWays)
		defer p.Release()
		f.EachBand(func(band int, tiles iter.Seq[int]) {
			for tile := range tiles {
				p.Splat(band, tile, f.Mask(tile)[:])
			}
		})
		f.total = p.Replace(true)
		f.degrees = simd.Borrow[float32](f.Tiles() * simd.Span)
		f.EachBand(func(band int, tiles iter.Seq[int]) {
			for tile := range tiles {
				p.Slice(f.degrees[tile*simd.Span:][:simd.Span], band, tile)
			}
		})
	})
	return f.degrees, f.total
}
