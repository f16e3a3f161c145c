package handlers

import (
	"context"
	"image"
	"net/http"
	"path/filepath"
	"sync/atomic"

	"github.com/go-chi/chi/v5"

	"streetcut/data/album"
	"streetcut/data/home"
	"streetcut/pipeline"
	"streetcut/pipeline/model"
)

// Photos serves the pages and calls that work on one photo: segmenting it, the dense CRF, corrections
// and the history.
type Photos struct {
	// Networks returns what runs a model: the backbone, which it may have to download, and the model's modules.
	Networks func(context.Context, *model.Model) (Analyser, error)

	home     *home.Home
	studio   *Studio
	album    *album.Album
	queue    *queue
	download atomic.Pointer[download] // of the backbone, while it lasts

	scores, filters, fullSize *memo
}

// Analyser is pipeline.Segmenter.Analyse.
type Analyser func(context.Context, *image.RGBA) (*pipeline.Analysis, error)

// NewPhotos keeps uploads in the home folder. Models and data sets are the studio's.
func NewPhotos(h *home.Home, studio *Studio) *Photos {
	p := &Photos{
		home: h, studio: studio, album: album.New(filepath.Join(h.Dir, "photos")), queue: newQueue(),
		scores: newMemo(scoresBytes), filters: newMemo(filtersBytes), fullSize: newMemo(fullSizeBytes),
	}
	p.Networks = p.onBackbone
	return p
}

// Yield blocks while somebody is waiting for a photo's result. Long work calls it between steps.
// It returns the context's error.
func (p *Photos) Yield(ctx context.Context) error { return p.queue.wait(ctx) }

// Routes adds the pages and calls to a router.
func (p *Photos) Routes(r chi.Router) {
	r.Get("/", stored(p.uploadPage))
	r.Get("/example.png", handle(examplePhoto))
	r.Get("/crf", handle(unariesPage))
	r.Get("/photos", stored(p.historyPage))
	r.Get("/photos/{id}", p.photo(p.resultPage))
	r.Get("/photos/{id}/compare", p.photo(p.comparePage))

	r.Get("/api/v1/openapi.json", handle(describeAPI))
	r.Post("/api/v1/segment", stored(p.segment))
	r.Post("/api/v1/crf", stored(p.refine))
	r.Get("/api/v1/backbone", handle(p.downloadProgress))
	r.Get("/api/v1/photos", stored(p.listPhotos))
	r.Get("/api/v1/photos/{id}", p.photo(p.result))
	r.Delete("/api/v1/photos/{id}", stored(p.deletePhoto))
	r.Get("/api/v1/photos/{id}/files/{file}", p.photo(p.photoFile))
	r.Get("/api/v1/photos/{id}/instances/{instance}", p.photo(p.cutout))
	r.Get("/api/v1/photos/{id}/solve", handle(p.solveSocket))
	r.Get("/api/v1/photos/{id}/crf", p.photo(p.solveAgain))
	r.Put("/api/v1/photos/{id}/truth", p.photo(p.putTruth))
	r.Post("/api/v1/photos/{id}/edits", p.photo(p.editPhoto))
	r.Post("/api/v1/photos/{id}/dataset", p.photo(p.addToDataset))
	r.Get("/api/v1/photos/{id}/view/{part}", p.photo(p.viewPart))
	p.batchRoutes(r)
}

type photoHandler func(http.ResponseWriter, *http.Request, album.Entry) error

// photo adapts a handler of the photo that the path names.
func (p *Photos) photo(serve photoHandler) http.HandlerFunc {
	return stored(func(w http.ResponseWriter, r *http.Request) error {
		e, err := p.album.Entry(pathID(r))
		if err != nil {
			return err
		}
		return editStatus(serve(w, r, e))
	})
}

func photoAPI(id string) string { return "/api/v1/photos/" + id }
