package crf

import (
	"slices"

	"streetcut/pipeline/simd"
)

// directionFinder finds the direction in the tiles of one band.
type directionFinder struct {
	*relaxation
	band           int
	all, g         []float32 // planes of all labels, and of a tile's own
	scale, floored simd.Plane
	low, level     simd.Plane
	best           [simd.Span]uint8
	wanted         []uint8
}

var tiny = slices.Repeat([]float32{1e-12}, simd.Span)

func newDirectionFinder(r *relaxation, band int) *directionFinder {
	return &directionFinder{relaxation: r, band: band, all: r.planes(), g: r.planes(), wanted: make([]uint8, r.Unary.L)}
}

func (d *directionFinder) release() { simd.Return(d.all, d.g) }

// find sets a tile's d = s − y and splats it.
func (d *directionFinder) find(i int, t *tile, total *sums) {
	messages{Product: d.product}.gradient(d.all, nil, d.Unary.Tile(i), d.band, i)
	simd.Scale(d.scale[:], d.degree(i)[:], float32(2*d.c))
	g := d.target(t)
	for simd.Below(d.wanted, d.all, &d.level); t.admit(d.wanted, &d.arenas[d.band]); simd.Below(d.wanted, d.all, &d.level) {
		g = d.target(t)
	}
	simd.Mix(t.d, t.d, t.y, 1, -1)
	stiffness := simd.PlaneDot(t.d, t.d, d.degree(i))
	total.gap += simd.Dot(g, t.y) // the best vertex's g is 0
	if t.moving = stiffness > 0; t.moving {
		total.slope += simd.Dot(g, t.d)
		total.stiffness += stiffness
		clear(d.all)
		t.spread(d.all, t.d)
		d.product.Splat(d.band, i, d.all)
	}
}

// target writes s, among the tile's labels, to t.d. Another label would have a share of s only
// where its gradient is below d.level. It returns g = φ − 2Ky + 2c·deg·y, less each pixel's least.
func (d *directionFinder) target(t *tile) (g []float32) {
	g = d.g[:len(t.y)]
	for k, label := range t.labels {
		copy(plane(g, k), plane(d.all, int(label)))
	}
	if d.c > 0 {
		simd.PlaneMulAdd(g, t.y, &d.scale)
	}
	simd.PlaneMin(&d.low, g)
	simd.PlaneSub(g, g, &d.low)
	if d.Direction == Projection && d.c > 0 {
		simd.Mix(d.floored[:], d.scale[:], tiny, 1, 1) // the padding has degree 0
		simd.Project(t.d, t.y, g, &d.floored, &d.level)
		simd.Add(d.level[:], d.low[:], 1)
		return g
	}
	simd.ArgMin(&d.best, g)
	simd.OneHot(t.d, &d.best)
	d.level = d.low
	return g
}
