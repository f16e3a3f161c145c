package filter

import (
	"image"
	"iter"
	"math"

	"streetcut/pipeline/simd"
)

// tileCorners is how many vertex numbers and weights a tile has.
const tileCorners = simd.Corners * simd.Span

// lattice is the bilateral kernel on the permutohedral lattice (Adams, Baek and Davis, 2010).
type lattice struct {
	layout
	rows    []int32   // of each pixel's corners
	weights []float32 // of each pixel's corners, times (w/2·D⁻¹)^½

	columns       []column
	neighbours    []int32 // the memory of the columns' tables
	size, tallest int     // rows of all columns, and of the tallest without its copies
}

func newLattice(l layout, photo *image.RGBA, k Bilateral, normalisation Normalisation) *lattice {
	k = k.bounded()
	t, names := &lattice{layout: l}, newNaming(l.W, l.H, k)
	t.rows, t.weights = simd.Borrow[int32](l.Tiles()*tileCorners), simd.Borrow[float32](l.Tiles()*tileCorners)
	room := simd.Borrow[uint64](len(t.rows))
	lists := t.embed(photo, &names, room)
	t.connect(lists, &names)

	one := t.open(1)
	defer one.release()
	mass := simd.BorrowZeros[float32](one.size())
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		for tile := range tiles {
			rows, _ := t.corners(tile)
			for i, position := range rows {
				rows[i] = int32(lists[band][position])
			}
			one.splat(mass, band, tile, t.Mask(tile)[:])
		}
	})
	simd.Return(room)
	degrees := simd.Borrow[float32](one.size())
	defer simd.Return(mass, degrees)
	one.blur(degrees, mass, OneWay)
	scale := k.Weight / 2
	if normalisation == None {
		scale *= float64(calibrate(t.layout, photo, k, func(tile int, planes []float32) { one.slice(planes, degrees, 0, tile, false) }))
	}
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		d := new(simd.Plane)
		for tile := range tiles {
			*d = *t.Mask(tile)
			if normalisation == Symmetric {
				one.slice(d[:], degrees, band, tile, false)
				simd.InverseRoot(d[:], d[:])
			}
			simd.Scale(d[:], d[:], float32(math.Sqrt(scale)))
			_, weights := t.corners(tile)
			simd.PlaneMul(weights, weights, d)
		}
	})
	return t
}

// corners returns a tile's rows and weights, which are stored in the order that bands visit them.
func (t *lattice) corners(tile int) (rows []int32, weights []float32) {
	first := (tile%t.across*t.H + tile/t.across) * tileCorners
	return t.rows[first:][:tileCorners], t.weights[first:][:tileCorners]
}

func (t *lattice) release() {
	simd.Return(t.neighbours, t.rows)
	simd.Return(t.weights)
}

func (t *lattice) open(labels int) steps {
	s := &latticeSteps{lattice: t, labels: labels, width: (labels + 3) / 4 * 4}
	s.scratch = simd.BorrowZeros[float32](t.bands * 2 * s.width * simd.Span)
	return s
}

// latticeSteps stores a row of width numbers for each vertex: the labels, padded with zeros.
type latticeSteps struct {
	*lattice
	labels, width int
	scratch       []float32
}

func (s *latticeSteps) size() int { return s.lattice.size * s.width }

func (s *latticeSteps) release() { simd.Return(s.scratch) }

// buffers returns a band's room for a tile, as width planes and as a row for each pixel.
func (s *latticeSteps) buffers(band int) (planes, pixels []float32) {
	size := s.width * simd.Span
	return s.scratch[2*band*size:][:size], s.scratch[(2*band+1)*size:][:size]
}

// fewest is how many planes a vector transpose needs.
const fewest = 4

func (s *latticeSteps) splat(vertices []float32, band, tile int, planes []float32) {
	padded, pixels := s.buffers(band)
	if s.labels < fewest {
		copy(padded, planes)
		planes = padded
	}
	simd.Transpose(pixels, s.width, planes, simd.Span, len(planes)/simd.Span, simd.Span)
	rows, weights := s.corners(tile)
	simd.Splat(vertices, s.width, rows, weights, pixels)
}

// slice never has to add: the lattice is a filter's first factor.
func (s *latticeSteps) slice(planes, vertices []float32, band, tile int, _ bool) {
	padded, pixels := s.buffers(band)
	rows, weights := s.corners(tile)
	simd.Slice(vertices, s.width, rows, weights, pixels)
	if s.labels < fewest {
		simd.Transpose(padded, simd.Span, pixels, s.width, simd.Span, fewest)
		copy(planes, padded)
		return
	}
	simd.Transpose(planes, simd.Span, pixels, s.width, simd.Span, s.labels)
}
