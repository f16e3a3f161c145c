package handlers

import (
	"context"
	"fmt"
	"net/http"
	"os"

	"streetcut/data/album"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// refine answers POST /api/v1/crf. It keeps the upload only if the answer has links to it.
func (p *Photos) refine(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	form, err := p.receive(w, r, []string{album.Photo, album.Unary}, truthField)
	if err != nil {
		return err
	}
	defer form.Discard()
	q, err := parseCRF(form.values, filter.Usual())
	if err != nil {
		return err
	}
	e, err := form.entry()
	if err != nil {
		return err
	}
	e.Unary, e.Kernels = &q.Unary, q.Kernels
	u, err := p.readUnaries(ctx, e, form.Path)
	if err != nil {
		if u.photo == nil {
			return form.about(album.Photo, err)
		}
		return form.about(album.Unary, err)
	}
	if q.output != "" {
		defer p.filters.forget(e.ID)
		return p.answerSolve(w, r, e, u, q)
	}
	for label, value := range u.Values {
		e.Classes = append(e.Classes, scene.Class{Name: fmt.Sprint("label ", value), Color: u.Colors[label]})
	}
	if form.names[truthField] != "" {
		truth, err := p.readTruth(ctx, e, u, form)
		if err != nil {
			return err
		}
		if err := form.SetTruth(truth); err != nil {
			return err
		}
	}
	e, err = queued(ctx, p.queue, 0, func() (album.Entry, error) { return form.Keep(e, pipeline.Working(u.photo), nil) })
	if err != nil {
		return err
	}
	p.scores.put(unariesKey(e.ID), u, u.bytes())
	if err = p.answerSolve(w, r, e, u, q); err != nil {
		_ = p.discard(e.ID) // at worst it stays in the history
	}
	return err
}

// readUnaries reads a photo and its own unaries. If it fails, the photo is nil unless that was read.
func (p *Photos) readUnaries(ctx context.Context, e album.Entry, path func(file string) string) (u unaries, err error) {
	file, err := os.Open(path(album.Unary))
	if err != nil {
		return u, err
	}
	defer func() { _ = file.Close() }()
	// How many labels there are is known only afterwards, so this is admitted as if there were most.
	err = p.queue.run(ctx, decodeBytes(e)+4*scene.MaxClasses*pixelsOf(e), func() (err error) {
		if u.photo, err = readPhoto(path(album.Photo)); err != nil {
			return err
		}
		read, err := unary.Read(file, u.photo.Rect.Size(), *e.Unary)
		if err == nil {
			u.Unary = *read
		}
		return err
	})
	return u, err
}
