package handlers

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"streetcut/app"
	"streetcut/app/datasets"
	"streetcut/data/store"
	"streetcut/pipeline/synth"
)

// server has the handlers as its methods.
type server struct{ *app.App }

// Routes returns what adds an application's pages and calls to a router.
func Routes(a *app.App) func(chi.Router) {
	s := server{a}
	return func(r chi.Router) {
		r.Get("/api/v1/openapi.json", handle(describeAPI))
		s.photoRoutes(r)
		s.batchRoutes(r)
		s.labellingRoutes(r)
		s.trainingRoutes(r)
	}
}

func (s server) photoRoutes(r chi.Router) {
	photo := func(serve handlerOf[store.Photo]) http.HandlerFunc { return with(s.Photos.Get, serve) }
	r.Get("/", handle(s.uploadPage))
	r.Get("/example.png", handle(generated(synth.Scene)))
	r.Get("/quiet.png", handle(generated(synth.Quiet)))
	r.Get("/crf", handle(unariesPage))
	r.Get("/photos", handle(s.historyPage))
	r.Get("/photos/{id}", photo(s.resultPage))
	r.Get("/photos/{id}/compare", photo(s.comparePage))

	r.Post("/api/v1/segment", handle(s.segment))
	r.Post("/api/v1/crf", handle(s.refine))
	r.Post("/api/v1/mask", handle(s.mask))
	r.Get("/api/v1/backbone", handle(s.downloadProgress))
	r.Get("/api/v1/photos", handle(s.listPhotos))
	r.Get("/api/v1/photos/{id}", photo(s.result))
	r.Delete("/api/v1/photos/{id}", handle(s.deletePhoto))
	r.Get("/api/v1/photos/{id}/files/{file}", photo(s.photoFile))
	r.Get("/api/v1/photos/{id}/instances/{instance}", photo(s.cutout))
	r.Get("/api/v1/photos/{id}/solve", handle(s.solveSocket))
	r.Get("/api/v1/photos/{id}/crf", photo(s.solveAgain))
	r.Put("/api/v1/photos/{id}/truth", photo(s.putTruth))
	r.Delete("/api/v1/photos/{id}/truth", photo(s.deleteTruth))
	r.Post("/api/v1/photos/{id}/tune", photo(s.tuneKernels))
	r.Post("/api/v1/photos/{id}/edits", photo(s.editPhoto))
	r.Post("/api/v1/photos/{id}/prepare", photo(s.preparePhoto))
	r.Post("/api/v1/photos/{id}/dataset", photo(s.addToDataset))
	r.Get("/api/v1/photos/{id}/view/{part}", photo(s.viewPart))
}

func (s server) batchRoutes(r chi.Router) {
	r.Get("/batches", handle(s.batchesPage))
	r.Get("/batches/{id}", with(s.Batches.Get, s.batchPage))

	s.taskRoutes(r, "/api/v1/batches", store.Batch)
	r.Post("/api/v1/batches", handle(s.startBatch))
	r.Post("/api/v1/batches/{id}/pause", s.task(store.Batch, steer(s.Queue.Pause)))
	r.Post("/api/v1/batches/{id}/cancel", s.task(store.Batch, steer(s.Queue.Stop)))
	r.Get("/api/v1/batches/{id}/files/{file}", with(s.Batches.Get, s.batchFile))
	compressed := r.With(middleware.Compress(1, "application/json", "application/geo+json"))
	compressed.Get("/api/v1/batches/{id}/map", with(s.Batches.Get, s.batchMap))
	compressed.Get("/api/v1/batches/{id}/hexagons.geojson", with(s.Batches.Get, s.batchHexagons))
	r.Get("/api/v1/batches/{id}/photos", with(s.Batches.Get, s.listBatchPhotos))
	r.Get("/api/v1/batches/{id}/photos/{number}/thumbnail.jpg", s.batchPhoto(s.batchThumbnail))
	r.Post("/api/v1/batches/{id}/photos/{number}/open", s.batchPhoto(s.openBatchPhoto))
}

func (s server) labellingRoutes(r chi.Router) {
	set := func(serve handlerOf[datasets.Dataset]) http.HandlerFunc { return with(s.Labelling.Get, serve) }
	r.Get("/datasets/{id}/label", set(s.goToWork))

	r.Post("/api/v1/datasets/unlabelled", handle(s.startLabelling))
	r.Post("/api/v1/batches/{id}/dataset", with(s.Batches.Get, s.labelBatch))
	r.Get("/api/v1/datasets/{id}/photos", set(s.listSetPhotos))
	r.Post("/api/v1/datasets/{id}/photos", set(s.addPhotos))
	r.Post("/api/v1/datasets/{id}/classes", set(s.addClass))
	r.Patch("/api/v1/datasets/{id}/classes/{class}", set(s.changeClass))
	r.Delete("/api/v1/datasets/{id}/classes/{class}", set(s.deleteClass))
	r.Post("/api/v1/datasets/{id}/proposals", set(s.propose))
	r.Get("/api/v1/datasets/{id}/files/{file}", set(s.downloadSet))
}

func (s server) trainingRoutes(r chi.Router) {
	r.Get("/datasets", handle(s.datasetsPage))
	r.Get("/datasets/{id}", with(s.Datasets.Get, s.datasetPage))
	r.Get("/train", handle(s.trainPage))
	r.Get("/runs/{id}", with(s.Runs.Get, s.runPage))
	r.Get("/models", handle(s.modelsPage))
	r.Get("/evaluations/{id}", with(s.Evaluations.Get, s.evaluationPage))

	compressed := r.With(middleware.Compress(1, "application/json", "text/csv"))
	s.taskRoutes(r, "/api/v1/datasets", store.Dataset)
	r.Post("/api/v1/datasets", handle(s.uploadDataset))
	r.Post("/api/v1/datasets/kitti", handle(s.fetchKITTI))
	r.Post("/api/v1/datasets/{id}/check", s.task(store.Dataset, steer(s.Datasets.Recheck)))
	r.Post("/api/v1/datasets/{id}/label", with(s.Datasets.Get, s.makeMasks))
	r.Get("/api/v1/datasets/{id}/report", with(s.Datasets.Get, s.report))

	s.taskRoutes(r, "/api/v1/runs", store.Run)
	r.Post("/api/v1/runs", handle(s.startRun))
	r.Post("/api/v1/runs/{id}/pause", s.task(store.Run, steer(s.Queue.Pause)))
	r.Post("/api/v1/runs/{id}/stop", s.task(store.Run, steer(s.Queue.Stop)))
	r.Post("/api/v1/runs/{id}/model", s.task(store.Run, s.keepModel))
	compressed.Get("/api/v1/runs/{id}/curves", s.task(store.Run, s.curves))
	compressed.Get("/api/v1/runs/{id}/curves.csv", with(s.Runs.Get, s.curvesCSV))

	s.taskRoutes(r, "/api/v1/evaluations", store.Evaluation)
	r.Post("/api/v1/evaluations", handle(s.startEvaluation))
	compressed.Get("/api/v1/evaluations/{id}/findings", with(s.Evaluations.Get, s.findings))

	r.Get("/api/v1/models", handle(s.listModels))
	r.Post("/api/v1/models", handle(s.uploadModel))
	r.Get("/api/v1/models/{id}/file", with(s.Models.Get, s.downloadModel))
	r.Delete("/api/v1/models/{id}", handle(s.deleteModel))
}

// handle adapts a handler that returns its error instead of answering with it.
func handle(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := checkOptions(r, r.URL.Query())
		if err == nil {
			err = serve(w, r)
		}
		if err != nil {
			f := failureOf(r, err)
			Refuse(w, r, f.Status, f.Error)
		}
	}
}

type handlerOf[T any] func(http.ResponseWriter, *http.Request, T) error

// with adapts a handler of the thing that the path names.
func with[T any](get func(ctx context.Context, id string) (T, error), serve handlerOf[T]) http.HandlerFunc {
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		thing, err := get(r.Context(), pathID(r))
		if err != nil {
			return err
		}
		return serve(w, r, thing)
	})
}

func pathID(r *http.Request) string { return chi.URLParam(r, "id") }
