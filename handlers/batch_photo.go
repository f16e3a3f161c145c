package handlers

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path"
	"strconv"

	"github.com/go-chi/chi/v5"

	"streetcut/data/album"
	"streetcut/data/batch"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/jobs"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
)

// batchPhoto adapts a handler of the photo that the path names, if that has a result.
func (p *Photos) batchPhoto(serve func(http.ResponseWriter, *http.Request, jobs.Batch, store.BatchPhoto) error) http.HandlerFunc {
	return stored(func(w http.ResponseWriter, r *http.Request) error {
		b, err := p.studio.jobs.Batch(r.Context(), pathID(r))
		if err != nil {
			return err
		}
		number, _ := strconv.Atoi(chi.URLParam(r, "number")) // no photo has the number 0
		row, err := p.studio.jobs.Store.BatchPhoto(r.Context(), b.ID, number)
		if err != nil {
			return err
		}
		if row.State != store.Done {
			return jobs.Conflict("the photo has no result: its state is " + row.State)
		}
		return serve(w, r, b, row)
	})
}

func (p *Photos) batchThumbnail(w http.ResponseWriter, _ *http.Request, b jobs.Batch, row store.BatchPhoto) error {
	data, err := batch.Thumbnail(p.studio.jobs.File(b.ID, row.Result))
	if err == nil {
		w.Header().Set("Cache-Control", "private, max-age=3600") // the page asks with the result's version
		writeBytes(w, "image/jpeg", data)
	}
	return err
}

// openBatchPhoto puts a photo in the history, unless it is there, so that it can be looked at and corrected.
func (p *Photos) openBatchPhoto(w http.ResponseWriter, r *http.Request, b jobs.Batch, row store.BatchPhoto) error {
	e, err := p.album.Entry(row.Entry)
	if err != nil {
		if e, err = p.adopt(r.Context(), b, row); err == nil {
			err = p.studio.jobs.LinkPhoto(r.Context(), b.ID, row.Number, e)
		}
	}
	return reply(w, http.StatusOK)(map[string]string{"id": e.ID}, err)
}

// adopt makes an entry of the album from a batch's photo and result.
func (p *Photos) adopt(ctx context.Context, b jobs.Batch, row store.BatchPhoto) (e album.Entry, err error) {
	m, err := p.studio.Load(ctx, b.Spec.Model)
	if err != nil {
		return e, fmt.Errorf("the viewer needs the model that segmented the batch: %w", err)
	}
	file, err := os.Open(p.studio.jobs.File(b.ID, row.File))
	if err != nil {
		return e, err
	}
	defer func() { _ = file.Close() }()
	draft, err := p.album.Begin()
	if err != nil {
		return e, err
	}
	defer draft.Discard()
	if err := draft.Receive(album.Photo, file); err != nil {
		return e, err
	}
	header, err := photo.InspectFile(draft.Path(album.Photo))
	if err != nil {
		return e, err
	}
	e = album.Entry{
		Name: path.Base(row.Name), Width: header.Width, Height: header.Height, Batch: b.ID, Model: b.Spec.Model, Classes: b.Spec.Classes,
	}
	return queued(ctx, p.queue, decodeBytes(e), func() (album.Entry, error) {
		full, err := readPhoto(draft.Path(album.Photo))
		if err != nil {
			return e, err
		}
		s, err := batch.Unpack(p.studio.jobs.File(b.ID, row.Result), e.Classes)
		if err != nil {
			return e, err
		}
		working := pipeline.Working(full)
		size, scores := working.Rect.Size(), make([]float64, len(s.Instances))
		for i, instance := range s.Instances {
			scores[i] = instance.Score
		}
		s = pipeline.Collect(e.Classes, s.Labels.Resize(size.X, size.Y), s.Owners.Resize(size.X, size.Y), scores)
		e.Kernels = m.KernelsFor(size)
		return draft.Keep(e, working, edit.New(s.Labels, s))
	})
}

// handBack lets the batch that a photo was opened from take its corrections, before the photo is deleted.
// A photo that cannot be read has none to give.
func (p *Photos) handBack(ctx context.Context, id string) error {
	e, err := p.album.Entry(id)
	if err == nil && e.Batch != "" && e.Revision > 0 {
		if _, err = p.album.State(e); err == nil {
			return p.studio.jobs.TakeCorrections(ctx, e.Batch, p.album)
		}
	}
	return nil
}
