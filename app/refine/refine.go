package refine

import (
	"context"
	"time"

	"streetcut/app/budget"
	"streetcut/data/unary"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/rough"
)

// Filter is K for some inputs, with the time that it took to build.
type Filter struct {
	*filter.Filter
	Seconds float64
}

// NewFilter builds K, unless there is no room for it and for a solve with it.
func NewFilter(ctx context.Context, b *budget.Budget, in Inputs, s Settings) (f Filter, err error) {
	size := in.size()
	return budget.Get(ctx, b, in.Bytes(), func(lease *budget.Lease) (Filter, error) {
		began := time.Now()
		terms, err := s.terms(in)
		if err != nil {
			return f, err
		}
		if err := lease.NeedSolve(size, in.Energies.L, terms, s.Method, 4*int64(size.X*size.Y*len(in.Features))); err != nil {
			return f, err
		}
		f.Filter = filter.Build(size, terms)
		f.Seconds = time.Since(began).Seconds()
		return f, nil
	})
}

// Solved is the end of a solve. The report's time includes that of the filter.
type Solved struct {
	*crf.Result
	Report Report
}

// Watch returns the observer of a problem's solve.
type Watch func(crf.Problem) crf.Observer

// briefMeanField is how many of its iterations run without a pause, as an observer makes it work out its energy.
const briefMeanField = 10

// Solve waits for its share of the memory and the cores. watch may be nil.
func Solve(ctx context.Context, b *budget.Budget, in Inputs, f Filter, s Settings, watch Watch) (solved Solved, err error) {
	p := crf.Problem{Unary: in.Energies, Filter: f.Filter}
	size := f.Size()
	if watch != nil {
		size.PerLabel += size.PerLabel / 2 // an observer may work out a rounding's energy
	}
	bytes := budget.Solve(in.size(), p.Unary.L, size, s.Method)
	if s.Weaken > 0 {
		bytes += 2 * budget.Scores(in.size(), p.Unary.L)
	}
	err = b.RunLong(ctx, bytes, func(lease *budget.Lease) (err error) {
		if s.Weaken > 0 {
			p.Unary = rough.Weaken(p.Unary, s.Weaken)
			defer p.Unary.Release()
			in.Unary = unary.Unary{Energies: p.Unary}
		}
		show := func(crf.Iteration) error { return nil }
		if watch != nil {
			show = watch(p)
		}
		observe := func(it crf.Iteration) error {
			lease.Pause(ctx)
			return show(it)
		}
		if watch == nil && s.Method.Solver == crf.MeanField && s.Method.Iterations <= briefMeanField {
			observe = nil
		}
		if s.NoSolver {
			solved.Result = &crf.Result{Labels: in.Plain()}
		} else if solved.Result, err = crf.Solve(ctx, p, s.Method, observe); err != nil {
			return err
		}
		solved.Report = newReport(p, solved.Result)
		solved.Report.Seconds += f.Seconds
		return nil
	})
	return solved, err
}
