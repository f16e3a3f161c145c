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
	sliced, splatted messages // of this iterate, and of the next
	present          []int    // the labels that have mass in the latest iterate
	left             int      // iterations
	observed         bool     // only then are the objective and the gap worked out
	labelled         bool     // the last iterate is rounded
	marginals        *scene.Scores
	// If they are set, from writes a tile of the first iterate, and keep is shown each tile of the last, with
	// room for as many numbers.
	from func(tile int, y []float32)
	keep func(tile int, y, room []float32)

	now, next struct {
		Rounding
		unary float64 // φᵀy
	}
	form float64 // yᵀKy
}

func newMeanField(p Problem, m Method, observed bool) *meanField {
	f := &meanField{Problem: p, observed: observed, labelled: true}
	if m.Marginals {
		f.marginals = scene.NewScores(p.Unary.W, p.Unary.H, p.Unary.L)
		f.keep = func(tile int, y, _ []float32) { copy(f.marginals.Tile(tile), y) }
	}
	f.start(m.Iterations)
	return f
}

func (f *meanField) start(iterations int) {
	f.splatted, f.left = messages{Product: f.Filter.NewProduct(f.Unary.L, filter.OneWay)}, iterations+1
	f.update(false)
	f.move(0)
}

// update makes the next iterate, softmax(−g), and returns Σ_a min g_a. At the start K·y is 0.
func (f *meanField) update(started bool) (least float64) {
	last := f.left == 1
	rounded := f.left > 0 && f.observed || last && f.labelled
	if rounded {
		f.next.Rounding = newRounding(f.Problem)
	}
	if started && f.needed() {
		f.splatted = f.sliced.only(f.present, f.Unary.L)
	}
	censuses := make([]census, f.Filter.Bands())
	total := f.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		y, g, r := f.planes(), f.planes(), newRounder(f.Problem)
		defer r.release()
		defer simd.Return(y, g)
		censuses[band] = newCensus(f.Problem)
		for tile := range tiles {
			ahead := f.Unary.Tile(f.Filter.Next(tile))
			switch {
			case started:
				f.sliced.gradient(g, y, f.Unary.Tile(tile), band, tile)
				simd.Softmin(y, g, r.low, ahead)
			case f.from != nil:
				f.from(tile, y)
			default:
				simd.Softmin(y, f.Unary.Tile(tile), r.low, ahead)
			}
			if f.observed {
				s.least += simd.Dot(r.low[:], f.Filter.Mask(tile)[:])
				s.unary += simd.PlaneDot(y, f.Unary.Tile(tile), f.Filter.Mask(tile))
			}
			if rounded {
				r.round(f.next.Rounding, tile, y, nil, f.observed)
			}
			if last && f.keep != nil {
				f.keep(tile, y, g)
			}
			if f.needed() {
				_, _, n := f.Filter.Pixels(tile)
				censuses[band].count(y, n)
				f.splatted.splat(y, g, band, tile)
			}
		}
		return s
	})
	f.present, f.next.unary = present(censuses), total.unary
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
		f.form = f.splatted.Replace(f.observed)
	}
	f.sliced, f.now, f.left = f.splatted, f.next, f.left-1
	return 1
}

func (f *meanField) round() Rounding { return f.now.Rounding }

func (f *meanField) finish(r *Result) {
	r.Labels, r.Marginals = f.now.Labels, f.marginals
	f.splatted.Release()
}
