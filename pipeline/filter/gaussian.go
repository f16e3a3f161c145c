package filter

import "streetcut/pipeline/simd"

// gaussian is a kernel on position alone, as a separable convolution on a coarser grid.
type gaussian struct {
	layout
	x, y axis
	// The two vertices of each column of pixels in a row of vertices, and their weights: two planes for each tile.
	cells   []int32
	weights []float32
	stride  int // vertices in a row: a multiple of Lanes, so that a row is whole planes
}

func newGaussian(l layout, t Term) *gaussian {
	features := t.features(l.sides())
	g := &gaussian{
		layout: l, x: newAxis(l.W, features[0].sigma, t.Normalisation), y: newAxis(l.H, features[1].sigma, t.Normalisation),
		cells: make([]int32, 2*l.across*simd.Span), weights: make([]float32, 2*l.across*simd.Span),
	}
	g.stride = simd.Padded(g.x.cells + 1)
	simd.Scale(g.y.taps, g.y.taps, float32(t.Weight/2))
	for x, scale := range g.x.scale {
		cell, t := g.x.place(x)
		i := 2*x - x%simd.Span
		g.cells[i], g.weights[i] = int32(cell), scale*(1-t)
		g.cells[i+simd.Span], g.weights[i+simd.Span] = int32(cell+1), scale*t
	}
	return g
}

// boundary returns where the rows of vertices end. They lie between rows of zeros, as many as the taps reach.
func (g *gaussian) boundary() int { return g.y.cells + 2*g.y.radius() }

// vertices counts two more rows for each band. A band splats into the rows that lie inside it, and into these
// in place of the one above it and the one below.
func (g *gaussian) vertices() int { return (g.boundary() + 2*g.bands) * g.stride }

func (g *gaussian) release() {}

func (g *gaussian) open(labels int) steps {
	s := &gaussianSteps{gaussian: g, width: rowWidth(labels), turners: newTurners(g.bands, labels), strips: make([]strips, g.bands)}
	for band := range s.strips {
		for i := range 2 {
			s.strips[band].splatted[i] = strip{row: -1, planes: simd.BorrowZeros[float32](labels * simd.Span)}
			s.strips[band].sliced[i] = strip{row: -1, planes: simd.Borrow[float32](labels * simd.Span)}
		}
	}
	return s
}

type gaussianSteps struct {
	*gaussian
	width   int
	turners []turner
	strips  []strips
}

// strip is the part of a row of vertices that lies over a column of tiles, at the pixels' pitch along x. It
// serves all the tiles near its row, which a band visits one after another.
type strip struct {
	row, column int // the row is −1 if it is empty
	planes      []float32
}

// strips are those of a band: one for even rows and one for odd, in each direction.
type strips struct {
	splatted, sliced [2]strip
	_                [64]byte // keeps other bands' off its cache lines
}

func (s *gaussianSteps) size() int { return s.vertices() * s.width }

func (s *gaussianSteps) release() {
	releaseTurners(s.turners)
	for _, b := range s.strips {
		simd.Return(b.splatted[0].planes, b.splatted[1].planes, b.sliced[0].planes, b.sliced[1].planes)
	}
}

// owned returns the rows of vertices inside a band.
func (s *gaussianSteps) owned(band int) (from, to int) {
	return (s.firstRow(band) + s.y.pitch - 1) / s.y.pitch, (s.firstRow(band+1) + s.y.pitch - 1) / s.y.pitch
}

func (s *gaussianSteps) row(vertices []float32, stored int) []float32 {
	return vertices[stored*s.stride*s.width:][:s.stride*s.width]
}

// of returns the vertices and the weights of a column of tiles.
func (s *gaussianSteps) of(column int) ([]int32, []float32) {
	return s.cells[2*column*simd.Span:][:2*simd.Span], s.weights[2*column*simd.Span:][:2*simd.Span]
}

// eachRow visits the one or two rows of vertices around a tile.
func (s *gaussianSteps) eachRow(tile int, visit func(row, column int, weight float32)) {
	y, column := tile/s.across, tile%s.across
	row, t := s.y.place(y)
	visit(row, column, s.y.scale[y]*(1-t))
	if t > 0 {
		visit(row+1, column, s.y.scale[y]*t)
	}
}

func (s *gaussianSteps) splat(vertices []float32, band, tile int, planes []float32) {
	s.eachRow(tile, func(row, column int, weight float32) {
		held := &s.strips[band].splatted[row%2]
		if held.row == row && held.column == column {
			simd.Add(held.planes, planes, weight)
			return
		}
		s.flush(vertices, band, held)
		held.row, held.column = row, column
		simd.Scale(held.planes, planes, weight)
	})
}

// flush splats a strip along x, and empties it.
func (s *gaussianSteps) flush(vertices []float32, band int, held *strip) {
	if held.row < 0 {
		return
	}
	stored := s.y.radius() + held.row
	if from, to := s.owned(band); held.row < from {
		stored = s.boundary() + 2*band
	} else if held.row >= to {
		stored = s.boundary() + 2*band + 1
	}
	cells, weights := s.of(held.column)
	s.turners[band].splat(s.row(vertices, stored), cells, cells, weights, held.planes)
	held.row = -1
}

func (s *gaussianSteps) slice(planes, vertices []float32, band, tile int, add bool) {
	if !add {
		clear(planes)
	}
	s.eachRow(tile, func(row, column int, weight float32) {
		held := &s.strips[band].sliced[row%2]
		if held.row != row || held.column != column {
			held.row, held.column = row, column
			cells, weights := s.of(column)
			s.turners[band].slice(held.planes, s.row(vertices, s.y.radius()+row), cells, cells, weights)
		}
		simd.Add(planes, held.planes, weight)
	})
}

func (s *gaussianSteps) blur(dst, src []float32, _ Mode) {
	margin, rowSize := s.y.radius(), s.stride*s.width
	for band := range s.strips {
		for i := range 2 {
			s.flush(src, band, &s.strips[band].splatted[i])
			s.strips[band].sliced[i].row = -1
		}
		from, to := s.owned(band)
		for side, row := range [2]int{from - 1, to} {
			if row >= 0 && row < s.y.cells {
				simd.Add(s.row(src, margin+row), s.row(src, s.boundary()+2*band+side), 1)
			}
		}
	}
	clear(dst[:margin*rowSize])
	clear(dst[(margin+s.y.cells)*rowSize:])

	reach := s.x.radius() * s.width
	pad := simd.Padded(reach)
	simd.Ranges(s.y.cells, max(8, s.y.cells/(4*simd.Threads())), func(from, to int) {
		line := simd.BorrowZeros[float32](rowSize + 2*pad)
		defer simd.Return(line)
		for row := from; row < to; row++ {
			simd.Convolve(line[pad:], simd.Span, src[row*rowSize:], simd.Span, rowSize, s.y.taps, rowSize/simd.Span)
			simd.Convolve(s.row(dst, margin+row), simd.Span, line[pad-reach:], simd.Span, s.width, s.x.taps, rowSize/simd.Span)
		}
	})
}
