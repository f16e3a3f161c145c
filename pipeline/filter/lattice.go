package filter

import (
	"iter"
	"math"

	"streetcut/pipeline/simd"
)

// lattice is a kernel on the permutohedral lattice (Adams, Baek and Davis, 2010).
type lattice struct {
	layout
	corners int       // of a pixel's simplex
	rows    []int32   // of each pixel's corners
	weights []float32 // of each pixel's corners, times (w/2·D⁻¹)^½ or (w/2)^½
	// A normalisation on one side has D⁻¹, a plane for each tile, in one of these.
	before, after []float32

	columns       []column
	neighbours    []int32 // the memory of the columns' tables
	size, tallest int     // rows of all columns, and of the tallest without its copies
}

func newLattice(l layout, term Term) *lattice {
	t, names := &lattice{layout: l, corners: term.Dimensions() + 1}, newNaming(term.features(l.sides()))
	t.rows, t.weights = simd.Borrow[int32](l.Tiles()*t.corners*simd.Span), simd.Borrow[float32](l.Tiles()*t.corners*simd.Span)
	room := simd.Borrow[uint64](len(t.rows))
	lists := t.embed(term, names, room)
	t.connect(lists, names)

	one := t.steps(1)
	defer one.release()
	mass := simd.BorrowZeros[float32](one.size())
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		list := lists[band]
		for tile := range tiles {
			rows, weights := t.of(tile)
			for i, position := range rows {
				rows[i] = int32(list[position])
			}
			one.turners[band].splat(mass, rows, rows, weights, t.Mask(tile)[:]) // the next tile has no rows yet
		}
	})
	simd.Return(room)
	degrees := simd.Borrow[float32](one.size())
	defer simd.Return(mass, degrees)
	one.blur(degrees, mass, OneWay)
	t.normalise(term, names.features, func(band, tile int, plane []float32) { one.slice(plane, degrees, band, tile, false) })
	return t
}

// normalise scales the weights, given a function that finds a tile's degrees.
func (t *lattice) normalise(term Term, features []feature, degrees func(band, tile int, plane []float32)) {
	scale := term.Weight / 2
	var inverse []float32
	switch term.Normalisation {
	case None:
		scale *= calibrate(t.layout, term, features, func(tile int, plane []float32) { degrees(0, tile, plane) })
	case Raw:
		scale /= 1 + math.Pow(2, -float64(term.Dimensions()))
	case Before, After:
		inverse = simd.Borrow[float32](t.Tiles() * simd.Span)
	}
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		root := new(simd.Plane) // D^-½
		for tile := range tiles {
			if term.Normalisation == Symmetric || inverse != nil {
				degrees(band, tile, root[:])
				simd.InverseRoot(root[:], root[:])
			}
			if inverse != nil {
				simd.Mul(inverse[tile*simd.Span:][:simd.Span], root[:], root[:])
			}
			if term.Normalisation != Symmetric {
				*root = *t.Mask(tile)
			}
			simd.Scale(root[:], root[:], float32(math.Sqrt(scale)))
			_, weights := t.of(tile)
			simd.PlaneMul(weights, weights, root)
		}
	})
	if term.Normalisation == Before {
		t.before = inverse
	} else {
		t.after = inverse
	}
}

// of returns a tile's rows and weights, which are stored in the order that bands visit them.
func (t *lattice) of(tile int) (rows []int32, weights []float32) {
	n := t.corners * simd.Span
	first := (tile%t.across*t.H + tile/t.across) * n
	return t.rows[first:][:n], t.weights[first:][:n]
}

func (t *lattice) next(tile int) []int32 {
	rows, _ := t.of(t.Next(tile))
	return rows
}

func (t *lattice) release() {
	simd.Return(t.neighbours, t.rows)
	simd.Return(t.weights, t.before, t.after)
}

func (t *lattice) open(labels int) steps { return t.steps(labels) }

func (t *lattice) steps(labels int) *latticeSteps {
	room := (labels + t.corners) * simd.Span
	return &latticeSteps{t, rowWidth(labels), newTurners(t.bands, labels), simd.Borrow[float32](t.bands * room)}
}

type latticeSteps struct {
	*lattice
	width   int
	turners []turner
	scratch []float32 // a tile's weights and planes, for each band
}

func (s *latticeSteps) size() int { return s.lattice.size * s.width }

func (s *latticeSteps) release() {
	releaseTurners(s.turners)
	simd.Return(s.scratch)
}

// scaled returns a tile's rows, and its weights times its plane of scales if there are any.
func (s *latticeSteps) scaled(band, tile int, scales []float32) (rows []int32, weights []float32) {
	rows, weights = s.of(tile)
	if scales == nil {
		return rows, weights
	}
	product := s.scratch[band*len(s.scratch)/s.bands:][:len(weights)]
	simd.PlaneMul(product, weights, (*simd.Plane)(scales[tile*simd.Span:]))
	return rows, product
}

func (s *latticeSteps) splat(vertices []float32, band, tile int, planes []float32) {
	rows, weights := s.scaled(band, tile, s.before)
	s.turners[band].splat(vertices, rows, s.next(tile), weights, planes)
}

func (s *latticeSteps) slice(planes, vertices []float32, band, tile int, add bool) {
	rows, weights := s.scaled(band, tile, s.after)
	if !add {
		s.turners[band].slice(planes, vertices, rows, s.next(tile), weights)
		return
	}
	own := s.scratch[band*len(s.scratch)/s.bands+len(weights):][:len(planes)]
	s.turners[band].slice(own, vertices, rows, s.next(tile), weights)
	simd.Add(planes, own, 1)
}
