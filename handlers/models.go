package handlers

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"

	"streetcut/data/store"
	"streetcut/jobs"
	"streetcut/pipeline/model"
	"streetcut/templates"
)

// Load returns the model with an id.
func (s *Studio) Load(ctx context.Context, id string) (*model.Model, error) {
	m, err := s.jobs.Weights(ctx, id)
	return m, withStatus(err)
}

func (s *Studio) listModels(w http.ResponseWriter, r *http.Request) error {
	return reply(w, http.StatusOK)(s.jobs.Models(r.Context()))
}

func (s *Studio) keepModel(w http.ResponseWriter, r *http.Request, run store.Task) error {
	var body struct{ Checkpoint, Name string }
	if err := readJSON(r, &body); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	return reply(w, http.StatusCreated)(s.jobs.KeepModel(r.Context(), run.ID, body.Checkpoint, body.Name))
}

func (s *Studio) uploadModel(w http.ResponseWriter, r *http.Request) error {
	file, err := streamedFile(w, r, "model", jobs.MaxModelBytes)
	if err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.jobs.AddModel(r.Context(), file.FileName(), file))
}

func (s *Studio) downloadModel(w http.ResponseWriter, r *http.Request) error {
	m, err := s.jobs.Model(r.Context(), pathID(r))
	if err != nil {
		return err
	}
	weights, err := s.jobs.Weights(r.Context(), m.ID)
	if err != nil {
		return err
	}
	offerDownload(w, "application/octet-stream", m.Name+".safetensors")
	if weights.Write(w) != nil {
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (s *Studio) deleteModel(w http.ResponseWriter, r *http.Request) error {
	return noContent(w, s.jobs.DeleteModel(r.Context(), pathID(r)))
}

func (s *Studio) modelsPage(w http.ResponseWriter, r *http.Request) error {
	c, catalogueErr := s.catalogue(r)
	evaluations, err := s.jobs.Evaluations(r.Context())
	if err := cmp.Or(catalogueErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Models(c, evaluations))
}
