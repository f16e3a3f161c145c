package filter

import (
	"math"

	"streetcut/pipeline/simd"
)

// gaussian is the spatial kernel as a separable convolution. Along the rows it is exact to 3σ. Down
// the columns its vertices are every ⌊σ⌋-th row, with linear splat and slice, which makes the cost
// the same for every σ; below σ = 2 that is exact too.
type gaussian struct {
	layout
	pitch, rows      int       // image rows for each row of vertices, and how many of those there are
	along, down      []float32 // taps
	columnScale      []float32 // D^-½ is the product of the two. The padding has 0.
	rowScale         []float32
	margin, boundary int // rows of zeros above and below the vertices, and where those below end
}

func taps(sigma float64, radius int, peak float64) []float32 {
	t := make([]float32, 2*radius+1)
	for i := range t {
		d := float64(i-radius) / sigma
		t[i] = float32(peak * math.Exp(-d*d/2))
	}
	return t
}

// convolved returns the convolution of x with the taps, taking x as 0 outside itself.
func convolved(x, taps []float32) []float32 {
	out, radius := make([]float32, len(x)), len(taps)/2
	for i := range out {
		from, to := max(0, i-radius), min(len(x), i+radius+1)
		out[i] = float32(simd.Dot(x[from:to], taps[from-i+radius:]))
	}
	return out
}

func newGaussian(l layout, k Spatial, normalisation Normalisation) *gaussian {
	sigma := min(max(k.XY, narrowest), widest)
	g := &gaussian{layout: l, pitch: int(min(max(sigma, 1), float64(l.H)))}
	g.rows = (l.H-1+g.pitch-1)/g.pitch + 1
	// Splat and slice each add a variance of (pitch² − 1)/6.
	rest := math.Sqrt(sigma*sigma - float64(g.pitch*g.pitch-1)/3)
	g.along = taps(sigma, int(min(math.Ceil(3*sigma), float64(l.W-1))), 1)
	g.down = taps(rest/float64(g.pitch), int(min(math.Ceil(3*rest/float64(g.pitch)), float64(g.rows-1))), sigma/rest)
	g.margin = len(g.down) / 2
	g.boundary = g.rows + 2*g.margin

	g.columnScale, g.rowScale = make([]float32, l.across*simd.Span), make([]float32, l.H)
	mass := make([]float32, g.rows)
	for x := range l.W {
		g.columnScale[x] = 1
	}
	for y := range g.rowScale {
		g.eachRow(y, func(row int, weight float32) { mass[row] += weight })
	}
	mass = convolved(mass, g.down)
	scale := func(degree float32) float32 {
		if normalisation == None {
			return 1
		}
		return float32(1 / math.Sqrt(float64(degree)))
	}
	for x, degree := range convolved(g.columnScale[:l.W], g.along) {
		g.columnScale[x] = scale(degree)
	}
	for y := range g.rowScale {
		var degree float32
		g.eachRow(y, func(row int, weight float32) { degree += weight * mass[row] })
		g.rowScale[y] = scale(degree)
	}
	simd.Scale(g.down, g.down, float32(k.Weight/2))
	return g
}

// eachRow visits the one or two rows of vertices around image row y.
func (g *gaussian) eachRow(y int, visit func(row int, weight float32)) {
	t := float32(y%g.pitch) / float32(g.pitch)
	visit(y/g.pitch, 1-t)
	if t > 0 {
		visit(y/g.pitch+1, t)
	}
}

func (g *gaussian) release() {}

func (g *gaussian) open(labels int) steps {
	return &gaussianSteps{g, labels, g.across * labels * simd.Span, simd.Borrow[float32](g.bands * simd.Span)}
}

// gaussianSteps stores rows of tiles. A band splats into the rows of vertices that lie inside it, and
// has two rows of its own, after all the others, for the one above it and the one below.
type gaussianSteps struct {
	*gaussian
	labels, rowSize int
	weights         []float32 // a plane for each band
}

func (s *gaussianSteps) size() int { return (s.boundary + 2*s.bands) * s.rowSize }

func (s *gaussianSteps) release() { simd.Return(s.weights) }

// owned returns the rows of vertices inside a band.
func (s *gaussianSteps) owned(band int) (from, to int) {
	return (s.firstRow(band) + s.pitch - 1) / s.pitch, (s.firstRow(band+1) + s.pitch - 1) / s.pitch
}

func (s *gaussianSteps) row(vertices []float32, stored int) []float32 {
	return vertices[stored*s.rowSize:][:s.rowSize]
}

// eachTile visits the tiles of vertices around a tile of pixels, with the pixels' weights.
func (s *gaussianSteps) eachTile(band, tile int, visit func(row, offset int, weights *simd.Plane)) {
	x, y, _ := s.Pixels(tile)
	weights := (*simd.Plane)(s.weights[band*simd.Span:])
	s.eachRow(y, func(row int, weight float32) {
		simd.Scale(weights[:], s.columnScale[x:], weight*s.rowScale[y])
		visit(row, x*s.labels, weights)
	})
}

func (s *gaussianSteps) splat(vertices []float32, band, tile int, planes []float32) {
	from, to := s.owned(band)
	s.eachTile(band, tile, func(row, offset int, weights *simd.Plane) {
		stored := s.margin + row
		if row < from {
			stored = s.boundary + 2*band
		} else if row >= to {
			stored = s.boundary + 2*band + 1
		}
		simd.PlaneMulAdd(s.row(vertices, stored)[offset:][:len(planes)], planes, weights)
	})
}

func (s *gaussianSteps) slice(planes, vertices []float32, band, tile int, add bool) {
	if !add {
		clear(planes)
	}
	s.eachTile(band, tile, func(row, offset int, weights *simd.Plane) {
		simd.PlaneMulAdd(planes, s.row(vertices, s.margin+row)[offset:], weights)
	})
}

func (s *gaussianSteps) blur(dst, src []float32, _ Mode) {
	for band := range s.bands {
		from, to := s.owned(band)
		for side, row := range [2]int{from - 1, to} {
			if row >= 0 && row < s.rows {
				simd.Add(s.row(src, s.margin+row), s.row(src, s.boundary+2*band+side), 1)
			}
		}
	}
	clear(dst[:s.margin*s.rowSize])
	clear(dst[(s.margin+s.rows)*s.rowSize:])

	// A few labels at a time, so that the rows under the taps stay in cache from one row to the next.
	radius := len(s.along) / 2
	pad := simd.Padded(radius)
	line, group := s.across*simd.Span+2*pad, min(s.labels, max(4, (1<<17)/(len(s.down)*s.across*simd.Span)))
	simd.Ranges(s.rows, max(8, s.rows/(4*simd.Threads())), func(from, to int) {
		lines := simd.BorrowZeros[float32](group * line)
		defer simd.Return(lines)
		for first := 0; first < s.labels; first += group {
			n := min(group, s.labels-first)
			for row := from; row < to; row++ {
				for x := 0; x < s.W; x += simd.Span {
					simd.Convolve(lines[pad+x:], line, src[row*s.rowSize+x*s.labels+first*simd.Span:], simd.Span, s.rowSize, s.down, n)
				}
				for x := 0; x < s.W; x += simd.Span {
					simd.Convolve(s.row(dst, s.margin+row)[x*s.labels+first*simd.Span:], simd.Span, lines[pad+x-radius:], line, 1, s.along, n)
				}
			}
		}
	})
}
