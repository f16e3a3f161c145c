package handlers

import (
	"bytes"
	"cmp"
	"net/http"
	"sync"

	"streetcut/app/photos"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/synth"
	"streetcut/templates"
)

func (s server) uploadPage(w http.ResponseWriter, r *http.Request) error {
	const recent = 5
	models, modelsErr := s.Models.List(r.Context())
	history, err := s.Photos.History(r.Context(), 1, recent)
	if err := cmp.Or(modelsErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Upload(models, history.Photos))
}

// generated serves a drawn street.
func generated(draw func(seed uint64) *scene.Example) func(http.ResponseWriter, *http.Request) error {
	encode := sync.OnceValues(func() ([]byte, error) {
		var file bytes.Buffer
		err := export.PNG(&file, draw(synth.ExampleSeed).Photo)
		return file.Bytes(), err
	})
	return func(w http.ResponseWriter, _ *http.Request) error {
		data, err := encode()
		return show(w)(photos.Download{Name: "example.png", Data: data}, err)
	}
}

func unariesPage(w http.ResponseWriter, r *http.Request) error {
	return writePage(w, r, templates.Unaries())
}

func (s server) history(r *http.Request) (photos.History, error) {
	const perPage = 48
	page, err := wholeNumber(r, "page", 1)
	if err != nil {
		return photos.History{}, err
	}
	return s.Photos.History(r.Context(), page, perPage)
}

func (s server) historyPage(w http.ResponseWriter, r *http.Request) error {
	h, historyErr := s.history(r)
	sets, err := s.Datasets.CorrectionSets(r.Context())
	if err := cmp.Or(historyErr, err); err != nil {
		return err
	}
	if h.Page > max(h.Pages, 1) { // its last photos were deleted
		http.Redirect(w, r, templates.HistoryURL(h.Pages), http.StatusSeeOther)
		return nil
	}
	return writePage(w, r, templates.History(h, sets))
}

func (s server) photoSetup(r *http.Request, p store.Photo) templates.PhotoSetup {
	solved := pipeline.WorkingSize(p.Size())
	if p.Unary != nil {
		p.Classes, solved = render.Distinct(p.Classes), p.Size()
	}
	return templates.PhotoSetup{
		ID: p.ID, API: photoAPI(p.ID), Name: photos.Name(p), Width: p.Width, Height: p.Height, Own: p.Unary != nil, Labelling: p.Labelling != nil, Panorama: p.Projection.IsPanorama(),
		Classes: p.Classes, Kernels: s.Photos.Kernels(r.Context(), p), Model: s.Models.Name(r.Context(), p.Model), Scale: filter.Scale(solved), Truth: s.Photos.TruthName(p),
	}
}

func (s server) resultPage(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	if p.Unary != nil {
		return s.comparePage(w, r, p)
	}
	if p.Labelling != nil {
		return s.labelPage(w, r, p)
	}
	sets, err := s.Datasets.CorrectionSets(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Result(s.photoSetup(r, p), sets))
}

func (s server) comparePage(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	return writePage(w, r, templates.Compare(s.photoSetup(r, p)))
}
