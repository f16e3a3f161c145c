package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-chi/chi/v5"

	"streetcut/app/batches"
	"streetcut/app/datasets"
	"streetcut/app/labelling"
	"streetcut/data/store"
	"streetcut/templates"
)

func (s server) startLabelling(w http.ResponseWriter, r *http.Request) error {
	draft, values := s.Labelling.Begin(), r.URL.Query()
	defer draft.Discard()
	if err := receivePhotos(w, r, draft, values, "name"); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.Labelling.FromUpload(r.Context(), values.Get("name"), draft))
}

func (s server) labelBatch(w http.ResponseWriter, r *http.Request, b batches.Batch) error {
	var body struct{ Results bool }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.Labelling.FromBatch(r.Context(), b, body.Results))
}

func (s server) addPhotos(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	draft := s.Labelling.Begin()
	defer draft.Discard()
	if err := receivePhotos(w, r, draft, url.Values{}); err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Labelling.AddUpload(r.Context(), d.ID, draft))
}

func (s server) listSetPhotos(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	return reply(w, http.StatusOK)(s.Labelling.Entries(r.Context(), d))
}

func (s server) addClass(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	var change labelling.ClassChange
	if err := readJSON(r, &change); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.Labelling.AddClass(r.Context(), d.ID, change))
}

func classID(r *http.Request) int {
	id, _ := strconv.Atoi(chi.URLParam(r, "class")) // the background, which has 0, cannot be changed
	return id
}

func (s server) changeClass(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	var change labelling.ClassChange
	if err := readJSON(r, &change); err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Labelling.ChangeClass(r.Context(), d.ID, classID(r), change))
}

func (s server) deleteClass(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	return noContent(w, s.Labelling.DeleteClass(r.Context(), d.ID, classID(r)))
}

func (s server) propose(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	var body struct{ Model string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Labelling.Propose(r.Context(), d, body.Model))
}

func (s server) downloadSet(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	name := chi.URLParam(r, "file")
	write, err := s.Labelling.Download(r.Context(), d, name)
	if err != nil {
		return err
	}
	return stream(w, r, d.Name+"."+name, write)
}

// goToWork leads to the first photo that is not done.
func (s server) goToWork(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	entries, err := s.Labelling.Entries(r.Context(), d)
	if err != nil {
		return err
	}
	target := "/datasets/" + d.ID
	if len(entries) > 0 {
		target = "/photos/" + cmp.Or(entries.NextToDo(-1), entries[0].ID)
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
	return nil
}

func (s server) labellingSetPage(w http.ResponseWriter, r *http.Request, d datasets.Dataset) error {
	entries, entriesErr := s.Labelling.Entries(r.Context(), d)
	report, reportErr := s.Labelling.Report(r.Context(), d)
	models, err := s.Models.List(r.Context())
	if err := cmp.Or(entriesErr, reportErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.LabellingSet(d, entries, report, models))
}

func (s server) labelPage(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	d, err := s.Labelling.Get(r.Context(), p.Task)
	if err != nil {
		return err
	}
	entries, err := s.Labelling.Entries(r.Context(), d)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Label(s.photoSetup(r, p), templates.NewWork(d, entries, p.ID)))
}
