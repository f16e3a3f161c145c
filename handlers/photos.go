package handlers

import (
	"context"

	"github.com/go-chi/chi/v5"

	"streetcut/data/home"
	"streetcut/pipeline/model"
)

// ModelChoice is a model that photos can be segmented with.
type ModelChoice struct {
	ID    string // what the option "model" names; it always stands for the same weights
	Name  string
	Terms string // of use; may be empty
}

// Models are the models to choose from.
type Models interface {
	// Choices lists them. The first is the default.
	Choices(ctx context.Context) ([]ModelChoice, error)
	// Load returns one of those that Choices lists.
	Load(ctx context.Context, id string) (*model.Model, error)
}

// Photos serves the pages and calls that work on one photo: segmenting it, and the dense CRF.
type Photos struct {
	home   *home.Home
	models Models
	queue  *queue
}

// NewPhotos keeps uploads in the home folder.
func NewPhotos(h *home.Home, models Models) *Photos {
	return &Photos{home: h, models: models, queue: newQueue()}
}

// Yield blocks while somebody is waiting for a photo's result. Long work calls it between steps.
// It returns the context's error.
func (p *Photos) Yield(ctx context.Context) error { return p.queue.wait(ctx) }

// Routes adds the pages and calls to a router.
func (p *Photos) Routes(r chi.Router) {
}
