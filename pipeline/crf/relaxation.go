package crf

import (
	"iter"
	"slices"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// relaxation is the iterate of the QPs. One pass over the tiles takes the last step, finds the
// gradient and splats the next direction; the objective follows from the steps.
type relaxation struct {
	Problem
	Method
	c       float64
	step    rule
	product *filter.Product
	degrees []float32
	tiles   []tile
	arenas  []arena        // one for each band
	start   scene.LabelMap // the least unaries

	floor, value float64 // Σ_a min φ_a, and the objective
	alpha        float64 // the step that the tiles have yet to take
	direction    *sums   // of the direction that has been splatted, if any
}

// newRelaxation starts at the least unaries.
func newRelaxation(p Problem, m Method) *relaxation {
	r := &relaxation{
		Problem: p, Method: m, product: p.Filter.NewProduct(p.Unary.L, filter.BothWays), start: scene.NewMap[uint8](p.Unary.W, p.Unary.H),
		tiles: make([]tile, p.Filter.Tiles()), arenas: make([]arena, p.Filter.Bands()),
	}
	r.degrees, _ = p.Filter.Degrees(p.Unary.L)
	c := m.Solver.convexity(p.Unary.L)
	if m.Start == FromConvex {
		c = max(c, 1)
	}
	total := p.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		y, others := p.planes(), p.planes()
		defer simd.Return(y, others)
		low, best, rivals := new(simd.Plane), new([simd.Span]uint8), make([]uint8, p.Unary.L)
		for i := range tiles {
			unary := p.Unary.Tile(i)
			simd.ArgMin(best, unary)
			copy(p.pixels(r.start, i), best[:])
			simd.OneHot(y, best)
			r.product.Splat(band, i, y)
			simd.PlaneMin(low, unary)
			s.least += simd.Dot(low[:], p.Filter.Mask(i)[:])

			// The pairwise terms move the gradients of two labels apart by at most (2 + 2c)·deg.
			simd.Add(low[:], r.degree(i)[:], float32(2+2*c))
			simd.Mix(others, unary, y, 1, 1e30)
			simd.Below(rivals, others, low)
			if !slices.Contains(rivals, 1) {
				continue
			}
			clear(rivals)
			for _, label := range best {
				rivals[label] = 1
			}
			t := &r.tiles[i]
			t.admit(rivals, &r.arenas[band])
			for k, label := range t.labels {
				copy(plane(t.y, k), plane(y, int(label)))
			}
		}
		return s
	})
	r.floor, r.value = total.least, p.objective(total.least, r.product.Replace(true))
	return r
}

func (r *relaxation) degree(tile int) *simd.Plane { return (*simd.Plane)(plane(r.degrees, tile)) }

// withMethod goes on from the same y with another method.
func (r *relaxation) withMethod(m Method) iterate {
	c := m.Solver.convexity(r.Unary.L)
	if r.direction != nil {
		r.product.Blur() // drops the last direction
		fractional := r.sweep(func(_ int, tiles iter.Seq[int]) (s sums) {
			for i := range tiles {
				if t := &r.tiles[i]; t.labels != nil {
					s.stiffness += simd.PlaneDot(t.y, t.y, r.degree(i)) - simd.Dot(r.degree(i)[:], r.Filter.Mask(i)[:])
				}
			}
			return s
		})
		r.value += (c - r.c) * fractional.stiffness
	}
	m.Marginals = r.Marginals
	r.Method, r.c = m, c
	r.step, _ = m.Step.rule() // Solve has checked it
	return r
}

func (r *relaxation) findDirection() (objective, gap float64) {
	total := r.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		d := newDirectionFinder(r, band)
		defer d.release()
		for i := range tiles {
			if t := &r.tiles[i]; t.labels != nil {
				if t.moving {
					simd.Add(t.y, t.d, float32(r.alpha))
				}
				d.find(i, t, &s)
			}
		}
		return s
	})
	r.direction, r.alpha = &total, 0
	return r.value, total.gap
}

// move uses that along d the objective changes by aα² + bα, with b = gᵀd and a = c·Σ deg|d|² − dᵀKd.
func (r *relaxation) move(k int) float64 {
	a, b := r.c*r.direction.stiffness-r.product.Blur(), r.direction.slope
	r.alpha = r.step(k, a, b)
	r.product.Advance(r.alpha)
	r.value += (a*r.alpha + b) * r.alpha
	return r.alpha
}

func (r *relaxation) round() Rounding {
	rounding := Rounding{r.start, r.start}
	rounding.Labels.Pix, rounding.Certainty.Pix = slices.Clone(r.start.Pix), slices.Repeat([]uint8{255}, len(r.start.Pix))
	r.Filter.EachBand(func(_ int, tiles iter.Seq[int]) {
		rounder := newRounder(r.Problem)
		defer rounder.release()
		for i := range tiles {
			if t := &r.tiles[i]; t.labels != nil {
				rounder.round(rounding, i, t.y, t.labels, true)
			}
		}
	})
	return rounding
}

func (r *relaxation) finish(result *Result) {
	r.product.Release()
	result.Labels = r.round().Labels
	// Where μ makes neighbours prefer different labels, E_0 can be least at a y whose rounding is worse than the start.
	if r.c == 0 && !r.Filter.Potts() && r.Energy(r.start) < r.Energy(result.Labels) {
		result.Labels = r.start
	}
	if r.Marginals {
		result.Marginals = scene.NewScores(r.Unary.W, r.Unary.H, r.Unary.L)
		r.Filter.EachBand(func(_ int, tiles iter.Seq[int]) {
			best := new([simd.Span]uint8)
			for i := range tiles {
				t, y := &r.tiles[i], result.Marginals.Tile(i)
				if t.labels == nil {
					copy(best[:], r.pixels(r.start, i))
					simd.OneHot(y, best)
				}
				t.spread(y, t.y)
			}
		})
	}
	for _, a := range r.arenas {
		simd.Return(a.chunks...)
	}
}
