package filter

import (
	"image"

	"streetcut/pipeline/simd"
)

// tileCorners is how many vertex numbers and weights a tile has.
const tileCorners = simd.Corners * simd.Span

// lattice is the bilateral kernel on the permutohedral lattice (Adams, Baek and Davis, 2010).
//
// Row 0 of the vertices is zero, and stands for every missing neighbour. Then come the vertices.
// A vertex that several bands splat into has, after those, a copy for each band but the first.
type lattice struct {
	layout
	rows    []int32   // of each pixel's corners
	weights []float32 // of each pixel's corners, times D^-½

	vertices   int                   // counting row 0
	neighbours [simd.Corners][]int32 // along each axis: the rows before and after each vertex
	copies     [][]int32             // for each band, the vertex of each of its copies
	scale      float32
}

func newLattice(l layout, photo *image.RGBA, k Bilateral, normalisation Normalisation) *lattice {
	k.XY, k.RGB = min(max(k.XY, narrowest), widest), min(max(k.RGB, narrowest), widest)
	t := &lattice{layout: l, scale: 1}
	t.rows, t.weights = simd.Borrow[int32](l.Tiles()*tileCorners), simd.Borrow[float32](l.Tiles()*tileCorners)
	renumbered := t.connect(t.embed(photo, k))

	one := t.open(1)
	defer one.release()
	mass, degrees := simd.BorrowZeros[float32](one.size()), simd.Borrow[float32](one.size())
	defer simd.Return(mass, degrees)
	t.EachBand(func(band, from, to int) {
		numbers := renumbered[band]
		for tile := from; tile < to; tile++ {
			rows := t.rows[tile*tileCorners:][:tileCorners]
			for i, entry := range rows {
				rows[i] = numbers[entry]
			}
			one.splat(mass, band, tile, t.Mask(tile)[:])
		}
	})
	one.blur(degrees, mass)
	if normalisation == None {
		t.scale = calibrate(t.layout, photo, k, func(tile int, planes []float32) { one.slice(planes, degrees, 0, tile, false) })
	} else {
		t.EachBand(func(band, from, to int) {
			d := new(simd.Plane)
			for tile := from; tile < to; tile++ {
				one.slice(d[:], degrees, band, tile, false)
				simd.InverseRoot(d[:], d[:])
				weights := t.weights[tile*tileCorners:][:tileCorners]
				simd.PlaneMul(weights, weights, d)
			}
		})
	}
	t.scale *= float32(k.Weight / 2)
	return t
}

func (t *lattice) release() {
	simd.Return(append(t.neighbours[:], t.rows)...)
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

func (s *latticeSteps) size() int {
	rows := s.vertices
	for _, copies := range s.copies {
		rows += len(copies)
	}
	return rows * s.width
}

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
	simd.Splat(vertices, s.width, s.rows[tile*tileCorners:], s.weights[tile*tileCorners:], pixels)
}

// slice never has to add: the lattice is a filter's first factor.
func (s *latticeSteps) slice(planes, vertices []float32, band, tile int, _ bool) {
	padded, pixels := s.buffers(band)
	simd.Slice(vertices, s.width, s.rows[tile*tileCorners:], s.weights[tile*tileCorners:], pixels)
	if s.labels < fewest {
		simd.Transpose(padded, simd.Span, pixels, s.width, simd.Span, fewest)
		copy(planes, padded)
		return
	}
	simd.Transpose(planes, simd.Span, pixels, s.width, simd.Span, s.labels)
}

// eachCopy visits every copy of a vertex with the vertex itself, one band after another.
func (s *latticeSteps) eachCopy(values []float32, visit func(vertex, copied []float32)) {
	first := s.vertices
	for _, copies := range s.copies {
		simd.Ranges(len(copies), 1+vertexRun/s.width, func(from, to int) {
			for i, vertex := range copies[from:to] {
				visit(values[int(vertex)*s.width:][:s.width], values[(first+from+i)*s.width:][:s.width])
			}
		})
		first += len(copies)
	}
}

// blur takes the mean of the two orders of the axes. Where vertices are missing the axes do not
// commute, and one order alone would not be symmetric.
func (s *latticeSteps) blur(dst, src []float32) {
	s.eachCopy(src, func(vertex, copied []float32) {
		simd.Add(vertex, copied, 1)
		clear(copied)
	})
	n, run := s.vertices*s.width, 1+vertexRun/s.width
	spare, forward := simd.Borrow[float32](n), simd.Borrow[float32](n)
	defer simd.Return(spare, forward)
	for order, result := range [][]float32{forward, dst} {
		in := src
		for pass := range simd.Corners {
			out, axis := [2][]float32{spare, result}[pass%2], [2]int{pass, simd.Corners - 1 - pass}[order]
			simd.Ranges(s.vertices, run, func(from, to int) {
				simd.Blur(out, in, s.width, from, s.neighbours[axis][2*from:2*to])
				if order == 1 && pass == simd.Corners-1 {
					rows := dst[from*s.width : to*s.width]
					simd.Mix(rows, rows, forward[from*s.width:], s.scale/2, s.scale/2)
				}
			})
			in = out
		}
	}
	s.eachCopy(dst, func(vertex, copied []float32) { copy(copied, vertex) })
}
