package photos

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"io/fs"

	"streetcut/app/budget"
	"streetcut/data/photo"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// What is worked out from a photo's files, and mostly cached for the next request. These functions take
// their own leases, so work that holds one must not call them.

const analysisKey, inputsKey = " analysis", " inputs"

var errOwnUnaries = fault.Conflict.Errorf("this photo came with its own unaries, so it has labels but no instances or corrections")

// read returns the result, and with withFull the same at the photo's size if that is stored.
func (s *Photos) read(ctx context.Context, p store.Photo, withFull bool) (state *edit.State, full *scene.Segmentation, err error) {
	if p.Unary != nil {
		return nil, nil, errOwnUnaries
	}
	if err := Usable(p); err != nil {
		return nil, nil, err
	}
	step := p.Step()
	err = s.budget.Run(ctx, budget.Masks(p.Size()), func(*budget.Lease) (err error) {
		state, full, err = result.Read(s.store.PhotoPath(p.ID, step.File), storedClasses(p), withFull)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) { // a later edit has replaced the step
		if now, _ := s.store.Photo(ctx, p.ID); now.Step() != step {
			err = store.ErrChanged
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if step.Corrected && step.Action == "" { // a batch of format 1 kept no record of what was corrected
		scene.Fill(state.Marks.Pix, edit.ByCorrection)
	}
	state.Issued = p.Issued
	if p.Labelling != nil {
		state = inPresentClasses(p, state)
	}
	return state, full, nil
}

// State returns the result at the working size.
func (s *Photos) State(ctx context.Context, p store.Photo) (*edit.State, error) {
	state, _, err := s.read(ctx, p, false)
	return state, err
}

// Full returns the result at the photo's size.
func (s *Photos) Full(ctx context.Context, p store.Photo) (*scene.Segmentation, error) {
	masks := p.ID + " masks "
	return remember(ctx, s.cache, fmt.Sprint(masks, p.Step().File, p.Classes, classKey(p)), func() (*scene.Segmentation, int64, error) {
		s.cache.forget(masks)
		full, err := s.full(ctx, p)
		return full, 3 * int64(p.Width) * int64(p.Height), err
	})
}

func (s *Photos) full(ctx context.Context, p store.Photo) (*scene.Segmentation, error) {
	state, full, err := s.read(ctx, p, true)
	if err != nil || full != nil {
		return full, err
	}
	return s.enlarge(ctx, p, &state.Segmentation)
}

func (s *Photos) enlarge(ctx context.Context, p store.Photo, small *scene.Segmentation) (*scene.Segmentation, error) {
	if small.Labels.Size() == p.Size() {
		return new(*small), nil
	}
	both, err := s.pictures(ctx, p)
	if err != nil {
		return nil, err
	}
	return budget.Get(ctx, s.budget, budget.Masks(p.Size()), func(*budget.Lease) (*scene.Segmentation, error) {
		return pipeline.Enlarge(small, both.working, both.full), nil
	})
}

// pictures are a photo at its own size and at the working size.
type pictures struct{ full, working *image.RGBA }

func (s *Photos) decode(p store.Photo) (*image.RGBA, error) {
	return photo.DecodeFile(s.store.PhotoPath(p.ID, store.PhotoFile))
}

func (s *Photos) pictures(ctx context.Context, p store.Photo) (pictures, error) {
	return remember(ctx, s.cache, p.ID+" pictures", func() (both pictures, bytes int64, err error) {
		err = s.budget.Run(ctx, budget.Photo(p.Size()), func(*budget.Lease) (err error) {
			if both.full, err = s.decode(p); err == nil {
				both.working = pipeline.Working(both.full)
				bytes = int64(len(both.full.Pix) + len(both.working.Pix))
			}
			return err
		})
		return both, bytes, err
	})
}

func (s *Photos) analysis(ctx context.Context, p store.Photo) (*pipeline.Analysis, error) {
	if p.Labelling != nil {
		return nil, fault.Conflict.Errorf("this needs a model's view of the photo, and a photo that is being labelled has none")
	}
	return remember(ctx, s.cache, p.ID+analysisKey, func() (*pipeline.Analysis, int64, error) {
		m, err := s.models.Weights(ctx, p.Model)
		switch {
		case fault.KindOf(err) == fault.NotFound:
			err = fault.Conflict.Errorf("this needs the model that segmented the photo, which has been deleted; add its file again under Models")
		case err == nil && !m.StartsWith(p.Classes):
			err = fault.Conflict.Errorf("the model has changed since the photo was segmented; upload it again")
		case err == nil:
			err = s.engine.Ready(ctx, m, nil)
		}
		if err != nil {
			return nil, 0, err
		}
		m = m.First(len(p.Classes)) // the embedded model may have gained some since
		bytes := budget.Analysis(p.Size(), len(m.Classes))
		if p.Projection.IsPanorama() {
			bytes += budget.Panorama(p.Size(), len(m.Classes))
		}
		a, err := budget.Get(ctx, s.budget, bytes, func(*budget.Lease) (*pipeline.Analysis, error) {
			full, err := s.decode(p)
			if err != nil {
				return nil, err
			}
			return s.engine.Analyse(ctx, m, full, p.Projection)
		})
		if err != nil {
			return nil, 0, err
		}
		return a, int64(a.Bytes()), nil
	})
}

// guides returns the working photo, and the unaries if it has a model.
func (s *Photos) guides(ctx context.Context, p store.Photo) (*image.RGBA, *scene.Scores, error) {
	if p.Labelling != nil {
		both, err := s.pictures(ctx, p)
		return both.working, nil, err
	}
	a, err := s.analysis(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	return a.Photo, a.Unary, nil
}

var labelsSeed = maphash.MakeSeed()

func cutKey(p store.Photo, labels scene.LabelMap) string {
	return fmt.Sprint(p.ID, " cut ", maphash.Bytes(labelsSeed, labels.Pix))
}

// cut returns the spectrum of a labelling.
func (s *Photos) cut(ctx context.Context, p store.Photo, labels scene.LabelMap) (*pipeline.Cut, error) {
	return remember(ctx, s.cache, cutKey(p, labels), func() (*pipeline.Cut, int64, error) {
		a, err := s.analysis(ctx, p)
		if err != nil {
			return nil, 0, err
		}
		cut, err := budget.Get(ctx, s.budget, budget.Edit(p.Size(), len(p.Classes)), func(*budget.Lease) (*pipeline.Cut, error) { return a.Cut(labels) })
		if err != nil {
			return nil, 0, err
		}
		return cut, cut.Bytes(), nil
	})
}

// Cut returns the spectrum of all the result's object pixels.
func (s *Photos) Cut(ctx context.Context, p store.Photo) (*pipeline.Cut, error) {
	state, err := s.State(ctx, p)
	if err != nil {
		return nil, err
	}
	return s.cut(ctx, p, state.Base)
}

// Spectrum returns what a new K chooses from.
func (s *Photos) Spectrum(ctx context.Context, p store.Photo) (spectrum edit.Spectrum, err error) {
	state, err := s.State(ctx, p)
	if err != nil {
		return spectrum, err
	}
	rest, err := s.cut(ctx, p, state.Uncorrected())
	if err != nil {
		return spectrum, err
	}
	return state.Spectrum(rest), nil
}
