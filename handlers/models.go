package handlers

import (
	"cmp"
	"errors"
	"io"
	"net/http"

	"streetcut/app/models"
	"streetcut/app/photos"
	"streetcut/data/store"
	"streetcut/templates"
)

func (s server) listModels(w http.ResponseWriter, r *http.Request) error {
	list, err := s.Models.List(r.Context())
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Models.WithPhotos(r.Context(), list))
}

func (s server) keepModel(w http.ResponseWriter, r *http.Request, run store.Task) error {
	var body struct{ Checkpoint, Name string }
	if err := readJSON(r, &body); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return reply(w, http.StatusCreated)(s.Runs.Keep(r.Context(), run.ID, body.Checkpoint, body.Name))
}

func (s server) uploadModel(w http.ResponseWriter, r *http.Request) error {
	return addFile(w, r, "model", models.MaxBytes, s.Models.Add)
}

func (s server) downloadModel(w http.ResponseWriter, _ *http.Request, m store.Model) error {
	file, err := s.Models.File(m)
	return download(w)(photos.Download{Name: m.Name + ".safetensors", Data: file}, err)
}

// deleteModel says what has stopped working, if anything has.
func (s server) deleteModel(w http.ResponseWriter, r *http.Request) error {
	m, err := s.Models.Delete(r.Context(), pathID(r))
	if m.Warning() == "" {
		return noContent(w, err)
	}
	return reply(w, http.StatusOK)(map[string]any{"photos": m.Photos, "warning": m.Warning()}, err)
}

func (s server) modelsPage(w http.ResponseWriter, r *http.Request) error {
	c, catalogueErr := s.catalogue(r)
	listed, countErr := s.Models.WithPhotos(r.Context(), c.Models)
	evaluations, err := s.Evaluations.List(r.Context())
	if err := cmp.Or(catalogueErr, countErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Models(c, listed, evaluations))
}
