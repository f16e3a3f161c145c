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
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/sam"
	"streetcut/pipeline/scene"
)

// Engine is safe for concurrent use.
type Engine struct {
	Home   *home.Home
	Budget *budget.Budget
	// Networks, if set, stands in for the backbone and the model's modules.
	Networks func(context.Context, *image.RGBA) (*pipeline.Analysis, error)

	download atomic.Pointer[Download]
}

// Download is how far a network has come, in bytes. Both are 0 unless one is being downloaded.
type Download struct {
	Name  string `json:"name,omitempty"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
}

// Download returns the present state.
func (e *Engine) Download() Download { return *cmp.Or(e.download.Load(), &Download{}) }

// Ready loads the backbone, which may first take a download, and checks that a model runs on it. Call it
// before taking a lease. progress may be nil.
func (e *Engine) Ready(ctx context.Context, m *model.Model, progress hub.Progress) error {
	if e.Networks != nil {
		return nil
	}
	report, done := e.reporting(hub.Backbone, progress)
	defer done()
	b, err := e.Home.Backbone(ctx, m.Tuning, report)
	if err != nil {
		return err
	}
	return m.RunsOn(b.Spec)
}

// SAM loads Segment Anything, as Ready does the backbone.
func (e *Engine) SAM(ctx context.Context, progress hub.Progress) (*sam.Network, error) {
	report, done := e.reporting(hub.SAM, progress)
	defer done()
	return e.Home.SAM(ctx, report)
}

// reporting returns a Progress that also shows in Download, until done is called.
func (e *Engine) reporting(w hub.Weights, progress hub.Progress) (report hub.Progress, done func()) {
	var latest *Download
	return func(done, total int64) {
		latest = &Download{w.Title, done, total}
		e.download.Store(latest)
		if progress != nil {
			progress(done, total)
		}
	}, func() { e.download.CompareAndSwap(latest, nil) }
}

// Options say how a photo is segmented.
type Options struct {
	Instances int  `json:"instances"`         // 0 for as many as the spectrum shows
	Precise   bool `json:"precise,omitempty"` // Segment Anything redraws each one
	// MinScore replaces the model's threshold, or the 0 that holds when Instances is given.
	MinScore *float64 `json:"minScore,omitempty"`
	// Projection overrules what SegmentFile would recognise.
	Projection scene.Projection `json:"projection,omitempty"`
}

// Knowing returns the options with a projection, unless they have one.
func (o Options) Knowing(p scene.Projection) Options {
	o.Projection = cmp.Or(o.Projection, p)
	return o
}

// CheckMinScore refuses a threshold that is no probability.
func CheckMinScore(score *float64) error {
	if score != nil && !(*score >= 0 && *score <= 1) {
		return fault.Malformed.Errorf("the least score is %g; it must be from 0 to 1", *score)
	}
	return nil
}

func (e *Engine) analyse(ctx context.Context, m *model.Model, picture *image.RGBA, p scene.Projection) (*pipeline.Analysis, error) {
	if e.Networks != nil {
		a, err := e.Networks(ctx, picture)
		if err == nil {
			a.Projection = p
		}
		return a, err
	}
	b, err := e.Home.Backbone(ctx, m.Tuning, nil)
	if err != nil {
		return nil, err
	}
	segmenter := pipeline.Segmenter{Backbone: b, Model: m}
	if p.IsPanorama() {
		return segmenter.AnalysePanorama(ctx, picture)
	}
	return segmenter.Analyse(ctx, picture)
}

// Found is a photo and all that was found in it. Releasing the Analysis is optional.
type Found struct {
	photo.Meta
	Photo    *image.RGBA
	Analysis *pipeline.Analysis
	Cut      *pipeline.Cut       // nil for a panorama
	State    *edit.State         // at the working size
	Full     *scene.Segmentation // at the photo's
}

// Segment runs the whole pipeline under a lease of budget.Analysis, which it raises. For a precise
// result, call SAM before taking the lease.
func (e *Engine) Segment(ctx context.Context, lease *budget.Lease, m *model.Model, picture *image.RGBA, o Options) (*Found, error) {
	if o.Projection.IsPanorama() {
		return e.segmentPanorama(ctx, lease, m, picture, o)
	}
	return e.segment(ctx, lease, m, picture, o)
}

func (e *Engine) segment(ctx context.Context, lease *budget.Lease, m *model.Model, picture *image.RGBA, o Options) (f *Found, err error) {
	f = &Found{Photo: picture}
	working := pipeline.Working(picture)
	seen, besides := working, budget.Masks(picture.Rect.Size())
	if o.Projection.IsPanorama() {
		seen, besides = picture, besides+budget.Panorama(picture.Rect.Size(), len(m.Classes))
	}
	if o.Precise {
		besides += budget.Outline(working.Rect.Size())
	}
	terms := pipeline.KernelsFor(m.Card, working.Rect.Size(), o.Projection).Terms(working)
	if err := lease.NeedSolve(working.Rect.Size(), len(m.Classes), terms, crf.Method{}, besides); err != nil {
		return nil, err
	}
	if f.Analysis, err = e.analyse(ctx, m, seen, o.Projection); err != nil {
		return nil, err
	}
	if f.Cut, err = f.Analysis.Solve(ctx, f.Analysis.Kernels()); err != nil {
		return nil, err
	}
	f.State = edit.New(f.Cut.Labels, f.Cut.Segmentation(o.Instances))
	if o.MinScore != nil {
		f.State.MinScore = *o.MinScore
	}
	if o.Precise {
		network, err := e.SAM(ctx, nil)
		if err != nil {
			return nil, err
		}
		if f.State, err = f.State.Redraw(ctx, network.Open(picture), f.Analysis.Unary); err != nil {
			return nil, err
		}
		f.State = f.State.Renumbered()
	}
	f.Full = pipeline.Enlarge(&f.State.Segmentation, f.Analysis.Photo, picture)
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
func (e *Engine) SegmentFile(ctx context.Context, m *model.Model, file string, o Options, use func(*Found) error) error {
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
			o = o.Knowing(header.Projection).Recognising(picture)
			found, err := e.Segment(ctx, lease, m, picture, o)
			if err != nil {
				return err
			}
			found.Meta = header.Meta
			found.Projection = o.Projection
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

// Tally counts the photos of a command that can be run again.
type Tally struct {
	Done   int
	Kept   int // from an earlier run
	Failed int
}

// Count adds a photo, unless its error is no BadPhoto: that one it returns.
func (t *Tally) Count(kept bool, err error) error {
	switch {
	case errors.As(err, new(BadPhoto)):
		t.Failed++
	case err != nil:
		return err
	case kept:
		t.Kept++
	default:
		t.Done++
	}
	return nil
}

// Total returns how many photos have been counted.
func (t Tally) Total() int { return t.Done + t.Kept + t.Failed }
