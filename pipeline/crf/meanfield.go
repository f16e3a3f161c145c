package crf

import (
	"iter"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// meanField is Frank-Wolfe on E_0 with the direction softmax(−g) and the step 1. As each iterate
// replaces the last, none is stored: a tile is sliced, updated and splatted in one go.
type meanField struct {
	Problem
	product   *filter.Product
	left      int  // iterations
	observed  bool // only then are the objective and the gap worked out
	marginals *scene.Scores
	// If they are set, from writes a tile of the first iterate, and keep is shown each tile of the last.
	from, keep func(tile int, y []float32)

	now, next struct {
		Rounding
		unary float64 // φᵀy
	}
	form float64 // yᵀKy
}

func newMeanField(p Problem, m Method, observed bool) *meanField {
	f := &meanField{Problem: p, observed: observed}
	if m.Marginals {
		f.marginals = scene.NewScores(p.Unary.W, p.Unary.H, p.Unary.L)
		f.keep = func(tile int, y []float32) { copy(f.marginals.Tile(tile), y) }
	}
	f.start(m.Iterations)
	return f
}

func (f *meanField) start(iterations int) {
	f.product, f.left = f.Filter.NewProduct(f.Unary.L, filter.OneWay), iterations+1
	f.update(false)
	f.move(0)
}

// update makes the next iterate, softmax(−g), and returns Σ_a min g_a. At the start K·y is 0.
func (f *meanField) update(started bool) (least float64) {
	last := f.left == 1
	if f.observed || last {
		f.next.Rounding = newRounding(f.Problem)
	}
	total := f.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		y, r := f.planes(), newRounder(f.Problem)
		defer r.release()
		defer simd.Return(y)
		for tile := range tiles {
			switch {
			case started:
				simd.Softmin(y, f.gradient(y, f.product, band, tile), r.low)
			case f.from != nil:
				f.from(tile, y)
			default:
				simd.Softmin(y, f.Unary.Tile(tile), r.low)
			}
			if f.observed {
				s.least += simd.Dot(r.low[:], f.Filter.Mask(tile)[:])
				s.unary += simd.PlaneDot(y, f.Unary.Tile(tile), f.Filter.Mask(tile))
			}
			if f.left > 0 && (f.observed || last) {
				r.round(f.next.Rounding, tile, y, nil, f.observed)
			}
			if last && f.keep != nil {
				f.keep(tile, y)
			}
			if f.needed() {
				f.product.Splat(band, tile, y)
			}
		}
		return s
	})
	f.next.unary = total.unary
	return total.least
}

// needed reports whether anything will ask for K times the next iterate.
func (f *meanField) needed() bool { return f.left > 1 || f.left == 1 && f.observed }

func (f *meanField) findDirection() (objective, gap float64) {
	if !f.observed {
		if f.left > 0 {
			f.update(true)
		}
		return 0, 0
	}
	return f.objective(f.now.unary, f.form), f.now.unary - 2*f.form - f.update(true)
}

func (f *meanField) move(int) float64 {
	if f.needed() {
		f.form = f.product.Replace(f.observed)
	}
	f.now, f.left = f.next, f.left-1
	return 1
}

func (f *meanField) round() Rounding { return f.now.Rounding }

func (f *meanField) finish(r *Result) {
	r.Labels, r.Marginals = f.now.Labels, f.marginals
	f.product.Release()
}
