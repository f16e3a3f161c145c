// Package photos has all that is done with one photo: segmenting it, correcting its result, solving its
// CRF, exporting it, and keeping it in the history. A photo of a batch is the same as any other.
package photos

import (
	"cmp"
	"context"
	"image"
	"io"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"streetcut/app/budget"
	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/models"
	"streetcut/app/refine"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/resample"
)

// Photos is safe for concurrent use.
type Photos struct {
	store    *store.Store
	engine   *engine.Engine
	budget   *budget.Budget
	models   *models.Models
	datasets *datasets.Datasets
	cache    *cache // its keys start with a photo's id
}

// New sets some of the engine's budget aside as a cache.
func New(s *store.Store, e *engine.Engine, m *models.Models, d *datasets.Datasets) *Photos {
	return &Photos{s, e, e.Budget, m, d, newCache(e.Budget.SetAside())}
}

// Get returns a photo that has a result, or its own unaries.
func (s *Photos) Get(ctx context.Context, id string) (store.Photo, error) {
	p, err := s.store.Photo(ctx, id)
	if err != nil {
		return p, err
	}
	if p.Labelling != nil {
		set, err := s.datasets.Get(ctx, p.Task)
		if err != nil {
			return p, err
		}
		set.Summary.Labelling.Attach(&p)
	}
	return p, Usable(p)
}

// Usable refuses a photo that has failed or still waits.
func Usable(p store.Photo) error {
	if p.State != store.Done {
		return fault.Conflict.Errorf("the photo has no result: %s", cmp.Or(p.Error, "it has not been segmented yet"))
	}
	return nil
}

// Upload is a draft with the names that its files came under, by their names in the draft.
type Upload struct {
	store.Draft
	Names map[string]string
}

// The names in an Upload of a ground-truth mask, and of the further inputs of a CRF.
const (
	Truth         = "truth"
	Features      = "features"
	Compatibility = "compatibility"
)

// Begin returns an empty upload.
func (s *Photos) Begin() Upload { return Upload{s.store.Begin(), map[string]string{}} }

func (u Upload) file(name string) refine.File {
	if u.Names[name] == "" {
		return refine.File{}
	}
	return refine.File{Path: u.Path(name), Name: u.Names[name]}
}

func (u Upload) photo() store.Photo {
	return store.Photo{ID: u.ID, Name: u.Names[store.PhotoFile], State: store.Done}
}

// keep puts an upload in the history.
func (s *Photos) keep(ctx context.Context, u Upload, p *store.Photo) error {
	p.Listed = time.Now()
	return u.Keep(s.store.PhotoPath(p.ID, ""), func() error { return s.store.AddPhoto(ctx, *p) })
}

// Segment segments an uploaded photo, and keeps it in the history.
func (s *Photos) Segment(ctx context.Context, u Upload, modelID string, o engine.Options) (p store.Photo, r export.Result, err error) {
	p = u.photo()
	p.Model = cmp.Or(modelID, model.StreetName)
	_, photoErr := photo.InspectFile(u.Path(store.PhotoFile)) // before any download
	m, err := s.models.Weights(ctx, p.Model)
	if err := cmp.Or(fault.About(p.Name, photoErr), err); err != nil {
		return p, r, err
	}
	if err := s.engine.Ready(ctx, m, nil); err != nil {
		return p, r, err
	}
	if o.Precise {
		if _, err := s.engine.SAM(ctx, nil); err != nil {
			return p, r, err
		}
	}
	err = s.engine.SegmentFile(ctx, m, u.Path(store.PhotoFile), o, func(found *engine.Found) error {
		if err := Record(&p, u.Path(""), found, o.Instances); err != nil {
			return err
		}
		if err := s.keep(ctx, u, &p); err != nil {
			return err
		}
		r = export.NewResult(found.Full)
		s.cache.put(p.ID+analysisKey, found.Analysis, int64(found.Analysis.Bytes()))
		if found.Cut != nil {
			s.cache.put(cutKey(p, found.Cut.Labels), found.Cut, found.Cut.Bytes())
		}
		return nil
	})
	return p, r, fault.About(p.Name, err)
}

// Record makes what was found a photo's first step, and writes its files in a folder.
func Record(p *store.Photo, dir string, found *engine.Found, k int) error {
	state := found.State
	p.State, p.Meta, p.Classes, p.Issued = store.Done, found.Meta, state.Classes, state.Issued
	p.Width, p.Height, p.Kernels = found.Full.Labels.W, found.Full.Labels.H, found.Analysis.Kernels()
	p.Steps = []store.Step{{File: store.NewID() + result.Suffix, Instances: len(state.Counted()), K: k}}
	if p.Task != "" {
		p.SetFigures(found.Full)
	}
	var writing errgroup.Group
	writing.Go(func() error {
		return disk.Write(filepath.Join(dir, p.Step().File), func(w io.Writer) error { return result.Write(w, state, found.Full) })
	})
	return cmp.Or(writePictures(*p, dir, found.Analysis.Photo), writing.Wait())
}

// writePictures leaves out the preview of a task's photo, as few of those are ever opened.
func writePictures(p store.Photo, dir string, working *image.RGBA) error {
	var writing errgroup.Group
	for _, name := range []string{store.Thumbnail, store.Preview} {
		if name == store.Thumbnail || p.Task == "" {
			writing.Go(func() error {
				return disk.Write(filepath.Join(dir, name), func(w io.Writer) error { return writePicture(w, name, working) })
			})
		}
	}
	return writing.Wait()
}

func writePicture(w io.Writer, name string, working *image.RGBA) error {
	if name == store.Thumbnail {
		const side = 400
		size := working.Rect.Size()
		longest := max(size.X, size.Y, side)
		working = resample.Photo(working, max(1, size.X*side/longest), max(1, size.Y*side/longest))
	}
	return export.JPEG(w, working)
}

// Card is a photo in the history.
type Card struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Created   time.Time `json:"created"`
	Width     int       `json:"width"`
	Height    int       `json:"height"`
	Own       bool      `json:"ownUnaries"`
	Instances int       `json:"instances"`
	Corrected bool      `json:"corrected"`
	Error     string    `json:"error,omitempty"` // why it cannot be opened
}

// History is one page of it.
type History struct {
	Photos []Card `json:"photos"`
	Page   int    `json:"page"`
	Pages  int    `json:"pages"`
	Total  int    `json:"total"`
}

// History returns a page, counted from 1, newest first.
func (s *Photos) History(ctx context.Context, page, perPage int) (History, error) {
	h := History{Photos: []Card{}, Page: max(page, 1)}
	listed, total, err := s.store.History(ctx, (h.Page-1)*perPage, perPage)
	for _, p := range listed {
		h.Photos = append(h.Photos, Card{p.ID, Name(p), p.Listed, p.Width, p.Height, p.Unary != nil, p.Step().Instances, p.Step().Corrected, p.Error})
	}
	h.Total, h.Pages = total, (total+perPage-1)/perPage
	return h, err
}

// Name returns a photo's name without its folders.
func Name(p store.Photo) string { return path.Base(p.Name) }

// Delete takes a photo, even a damaged one, out of the history. A batch keeps its own, with their corrections.
func (s *Photos) Delete(ctx context.Context, id string) error {
	p, err := s.store.Photo(ctx, id)
	if err != nil {
		return err
	}
	if p.Listed.IsZero() {
		return store.NotFound("photo", id)
	}
	defer s.cache.forget(p.ID)
	return s.store.Unlist(ctx, p.ID)
}

// AddToDataset adds the photo and its result, at the working size, to the data set of a name.
func (s *Photos) AddToDataset(ctx context.Context, p store.Photo, name string) (store.Task, error) {
	state, err := s.State(ctx, p)
	if err != nil {
		return store.Task{}, err
	}
	both, err := s.pictures(ctx, p)
	if err != nil {
		return store.Task{}, err
	}
	return s.datasets.AddCorrection(ctx, name, Name(p), both.working, state.Shown())
}
