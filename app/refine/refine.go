package refine

import (
	"context"
	"image"
	"time"

	"streetcut/app/budget"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/rough"
)

// File is an input, with what messages call it.
type File struct{ Path, Name string }

// Inputs are what the CRF needs of a photo, at the size that it is solved at.
type Inputs struct {
	Photo *image.RGBA
	unary.Unary
}

// Bytes returns the memory that they hold.
func (in Inputs) Bytes() int64 {
	return int64(len(in.Photo.Pix) + len(in.Mask.Pix) + 4*len(in.Energies.Data))
}

// Read reads a photo of a size, and its own unaries. It refuses at once a size that no lattice of the
// kernels has room for.
func Read(ctx context.Context, b *budget.Budget, picture, unaries File, size image.Point, s Settings) (Inputs, error) {
	least, _ := filter.Bounds(size, s.Kernels.Terms(&image.RGBA{}))
	if err := b.CheckLattice(least, 2); err != nil {
		return Inputs{}, fault.About(picture.Name, err)
	}
	return budget.Get(ctx, b, budget.Photo(size), func(lease *budget.Lease) (in Inputs, err error) {
		if in.Photo, err = photo.DecodeFile(picture.Path); err != nil {
			return in, fault.About(picture.Name, err)
		}
		s.Unary.Admit = func(labels int) error { // they may be resized or transposed
			return lease.Need(budget.Photo(size) + 2*budget.Scores(size, labels))
		}
		read, err := unary.ReadFile(unaries.Path, in.Photo, s.Unary)
		if err != nil {
			return in, fault.About(unaries.Name, err)
		}
		return Inputs{in.Photo, *read}, nil
	})
}

// Filter is K for some inputs, with the time that it took to build.
type Filter struct {
	*filter.Filter
	Seconds float64
}

// NewFilter builds K, unless there is no room for it and for a solve with it.
func NewFilter(ctx context.Context, b *budget.Budget, in Inputs, s Settings) (f Filter, err error) {
	return budget.Get(ctx, b, in.Bytes(), func(lease *budget.Lease) (Filter, error) {
		began := time.Now()
		if err := lease.NeedSolve(in.Photo.Rect.Size(), in.Energies.L, s.Kernels.Terms(in.Photo), s.Method, 0); err != nil {
			return f, err
		}
		f.Filter = filter.New(in.Photo, s.Kernels)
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
	bytes := budget.Solve(in.Photo.Rect.Size(), p.Unary.L, size, s.Method)
	if s.Weaken > 0 {
		bytes += 2 * budget.Scores(in.Photo.Rect.Size(), p.Unary.L)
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
