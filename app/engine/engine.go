// Package engine runs a model on photos within the budget. It needs no store, so the commands that
// work on plain files share it with the server.
package engine

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io/fs"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"streetcut/app/budget"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/data/photo"
	"streetcut/pipeline"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
)

// Engine is safe for concurrent use.
type Engine struct {
	Home   *home.Home
	Budget *budget.Budget
	// Networks, if set, stands in for the backbone and the model's modules.
	Networks func(context.Context, *image.RGBA) (*pipeline.Analysis, error)

	download atomic.Pointer[Download]
}

// Download is how far the backbone has come, in bytes. Both are 0 unless it is being downloaded.
type Download struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// Download returns the present state.
func (e *Engine) Download() Download { return *cmp.Or(e.download.Load(), &Download{}) }

// Ready loads the backbone, which may first take a download, and checks that a model runs on it. Call it
// before taking a lease. progress may be nil.
func (e *Engine) Ready(ctx context.Context, m *model.Model, progress hub.Progress) error {
	if e.Networks != nil {
		return nil
	}
	defer e.download.Store(nil)
	b, err := e.Home.Backbone(ctx, func(done, total int64) {
		e.download.Store(&Download{done, total})
		if progress != nil {
			progress(done, total)
		}
	})
	if err != nil {
		return err
	}
	return m.RunsOn(b.Spec)
}

// Analyse runs the networks, for work that has a lease of budget.Analysis.
func (e *Engine) Analyse(ctx context.Context, m *model.Model, picture *image.RGBA) (*pipeline.Analysis, error) {
	if e.Networks != nil {
		return e.Networks(ctx, picture)
	}
	b, err := e.Home.Backbone(ctx, nil)
	if err != nil {
		return nil, err
	}
	return pipeline.Segmenter{Backbone: b, Model: m}.Analyse(ctx, picture)
}

// Found is a photo and all that was found in it. Releasing the Analysis is optional.
type Found struct {
	photo.Meta
	Photo    *image.RGBA
	Analysis *pipeline.Analysis
	pipeline.Result
}

// Segment runs the whole pipeline under a lease of budget.Analysis, which it raises. It looks for k
// instances, or for as many as the spectrum shows if k is 0.
func (e *Engine) Segment(ctx context.Context, lease *budget.Lease, m *model.Model, picture *image.RGBA, k int) (f *Found, err error) {
	f = &Found{Photo: picture}
	working := pipeline.Working(picture)
	if err := lease.NeedSolve(working, len(m.Classes), m.KernelsFor(working.Rect.Size()), crf.Method{}, budget.Masks(picture.Rect.Size())); err != nil {
		return nil, err
	}
	if f.Analysis, err = e.Analyse(ctx, m, working); err != nil {
		return nil, err
	}
	if f.Result, err = f.Analysis.Segment(ctx, picture, k); err != nil {
		return nil, err
	}
	return f, nil
}

// BadPhoto is an error that concerns one photo alone, such as a damaged file or a panic. It does not name the photo.
type BadPhoto struct{ Err error }

func (b BadPhoto) Error() string { return b.Err.Error() }
func (b BadPhoto) Unwrap() error { return b.Err }

// Blame returns a BadPhoto without the name of a file, unless the error is nil or may pass.
func Blame(err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	if err == nil || fault.KindOf(err) == fault.Unavailable {
		return err
	}
	return BadPhoto{err}
}

// SegmentFile waits until there is memory for the photo in a file, segments it, and calls use under the
// same lease. An error that other photos would not meet is a BadPhoto.
func (e *Engine) SegmentFile(ctx context.Context, m *model.Model, file string, k int, use func(*Found) error) error {
	err := fault.Guard(func() error {
		header, err := photo.InspectFile(file)
		if err != nil {
			return Blame(err)
		}
		return e.Budget.Run(ctx, budget.Analysis(header.Size(), len(m.Classes)), func(lease *budget.Lease) error {
			picture, err := photo.DecodeFile(file)
			if err != nil {
				return Blame(err)
			}
			found, err := e.Segment(ctx, lease, m, picture, k)
			if err != nil {
				return err
			}
			found.Meta = header.Meta
			return use(found)
		})
	})
	if errors.As(err, new(*fault.Panic)) || errors.Is(err, ncut.ErrNoSpectrum) || fault.KindOf(err) == fault.TooLarge {
		return Blame(err)
	}
	return err
}

// Each calls work for 0 … n−1, as many at a time as background work runs, and returns the first error or panic.
func Each(ctx context.Context, n int, work func(ctx context.Context, i int) error) error {
	group, working := errgroup.WithContext(budget.InBackground(ctx))
	group.SetLimit(budget.BackgroundAtOnce)
	for i := 0; i < n && working.Err() == nil; i++ {
		group.Go(func() error { return fault.Guard(func() error { return work(working, i) }) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
