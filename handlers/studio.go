package handlers

import (
	"errors"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/jobs"
)

// Studio serves data sets, runs, evaluations and models.
type Studio struct{ jobs *jobs.Queue }

// NewStudio returns the studio of a queue.
func NewStudio(q *jobs.Queue) *Studio { return &Studio{q} }

// Routes adds the pages and calls to a router.
func (s *Studio) Routes(r chi.Router) {
	r.Get("/datasets", stored(s.datasetsPage))
	r.Get("/datasets/{id}", stored(s.datasetPage))
	r.Get("/train", stored(s.trainPage))
	r.Get("/runs/{id}", stored(s.runPage))
	r.Get("/models", stored(s.modelsPage))
	r.Get("/evaluations/{id}", stored(s.evaluationPage))

	compressed := r.With(middleware.Compress(1, "application/json", "text/csv"))
	s.taskRoutes(r, "/api/v1/datasets", jobs.KindDataset)
	r.Post("/api/v1/datasets", stored(s.uploadDataset))
	r.Post("/api/v1/datasets/kitti", stored(s.fetchKITTI))
	r.Post("/api/v1/datasets/{id}/check", s.task(jobs.KindDataset, steer(s.jobs.Recheck)))
	r.Get("/api/v1/datasets/{id}/report", stored(s.report))

	s.taskRoutes(r, "/api/v1/runs", jobs.KindRun)
	r.Post("/api/v1/runs", stored(s.startRun))
	r.Post("/api/v1/runs/{id}/pause", s.task(jobs.KindRun, steer(s.jobs.Pause)))
	r.Post("/api/v1/runs/{id}/stop", s.task(jobs.KindRun, steer(s.jobs.Stop)))
	r.Post("/api/v1/runs/{id}/model", s.task(jobs.KindRun, s.keepModel))
	compressed.Get("/api/v1/runs/{id}/curves", s.task(jobs.KindRun, s.curves))
	compressed.Get("/api/v1/runs/{id}/curves.csv", stored(s.curvesCSV))

	s.taskRoutes(r, "/api/v1/evaluations", jobs.KindEvaluation)
	r.Post("/api/v1/evaluations", stored(s.startEvaluation))
	compressed.Get("/api/v1/evaluations/{id}/findings", stored(s.findings))

	r.Get("/api/v1/models", stored(s.listModels))
	r.Post("/api/v1/models", stored(s.uploadModel))
	r.Get("/api/v1/models/{id}/file", stored(s.downloadModel))
	r.Delete("/api/v1/models/{id}", stored(s.deleteModel))
}

// stored is handle for a handler whose errors may come from the store or the jobs.
func stored(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return handle(func(w http.ResponseWriter, r *http.Request) error { return withStatus(serve(w, r)) })
}

func withStatus(err error) error {
	switch _, conflict := errors.AsType[jobs.Conflict](err); {
	case conflict:
		return refusal{err, http.StatusConflict}
	case errors.Is(err, store.ErrNotFound):
		return refusal{err, http.StatusNotFound}
	case errors.Is(err, disk.ErrFull):
		return refusal{err, http.StatusInsufficientStorage}
	case errors.Is(err, store.ErrDatabase):
		return refusal{err, http.StatusServiceUnavailable}
	}
	return err
}

// reply returns a function that answers with a call's value, or passes its error on.
func reply(w http.ResponseWriter, status int) func(any, error) error {
	return func(value any, err error) error {
		if err != nil {
			return err
		}
		return writeJSON(w, status, value)
	}
}

func pathID(r *http.Request) string { return chi.URLParam(r, "id") }
