// Package models keeps the models that photos can be segmented with: the embedded ones, and those that
// were kept from runs or uploaded.
package models

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize/english"

	"streetcut/app/queue"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
)

// Models is safe for concurrent use.
type Models struct {
	queue  *queue.Queue
	latest atomic.Pointer[loaded] // a batch asks for the same one again and again
}

type loaded struct {
	id      string
	weights *model.Model
}

// New returns the models of a queue's store.
func New(q *queue.Queue) *Models { return &Models{queue: q} }

// Listed is a model with the number of photos whose corrections need it.
type Listed struct {
	store.Model
	Photos int `json:"photos"`
}

// Warning says what stops working without the model. It is empty if nothing does.
func (m Listed) Warning() string {
	if m.Photos == 0 {
		return ""
	}
	return fmt.Sprintf("It has segmented %s. Their results, corrections and exports stay, and Merge and Class still work. "+
		"The brush, Split, Delete, the cut and the comparison of solvers stop working for them until the model's file is added again.",
		english.Plural(m.Photos, "photo", "photos"))
}

// titles are what pages call the embedded models.
var titles = map[string]string{model.StreetName: "Street (built in)", model.ThesisName: "The thesis's method, cars only (built in)"}

// List returns the street model, then those that were added, newest first, and then the thesis's.
func (s *Models) List(ctx context.Context) ([]store.Model, error) {
	street, streetErr := s.Get(ctx, model.StreetName)
	thesis, thesisErr := s.Get(ctx, model.ThesisName)
	kept, err := s.queue.Store.Models(ctx)
	return append(slices.Insert(kept, 0, street), thesis), cmp.Or(streetErr, thesisErr, err)
}

// WithPhotos counts the photos of each model, which reads the rows of them all.
func (s *Models) WithPhotos(ctx context.Context, models []store.Model) (list []Listed, err error) {
	for _, m := range models {
		photos, err := s.queue.Store.PhotosOf(ctx, m.ID)
		if err != nil {
			return nil, err
		}
		list = append(list, Listed{m, photos})
	}
	return list, nil
}

// Get describes one model. The id of an embedded one is its name.
func (s *Models) Get(ctx context.Context, id string) (store.Model, error) {
	if model.Embedded[id] == nil {
		return s.queue.Store.Model(ctx, id)
	}
	m, err := model.Embedded[id]()
	if err != nil {
		return store.Model{}, err
	}
	return store.Model{ID: id, Name: titles[id], About: store.About{Card: m.Card}}, nil
}

// Name returns what to call a model that may have been deleted, or "" for no id.
func (s *Models) Name(ctx context.Context, id string) string {
	if id == "" {
		return ""
	}
	m, _ := s.Get(ctx, id)
	return cmp.Or(m.Name, "a deleted model")
}

// Choose is Get for an id in the body of a request, where none means the street model.
func (s *Models) Choose(ctx context.Context, id string) (store.Model, error) {
	m, err := s.Get(ctx, cmp.Or(id, model.StreetName))
	if fault.KindOf(err) == fault.NotFound {
		err = fault.Malformed.Errorf("%w", err)
	}
	return m, err
}

// Weights loads a model, which is shared and must not be changed.
func (s *Models) Weights(ctx context.Context, id string) (*model.Model, error) {
	if embedded := model.Embedded[id]; embedded != nil {
		return embedded()
	}
	if _, err := s.Get(ctx, id); err != nil {
		return nil, err
	}
	if latest := s.latest.Load(); latest != nil && latest.id == id {
		return latest.weights, nil
	}
	weights, err := home.Model(s.queue.Store.ModelFile(id))
	if err == nil {
		s.latest.Store(&loaded{id, weights})
	}
	return weights, err
}

// File returns a model's file as it was added, so that adding it again gives the same id.
func (s *Models) File(m store.Model) ([]byte, error) {
	if model.Embedded[m.ID] == nil {
		return os.ReadFile(s.queue.Store.ModelFile(m.ID))
	}
	weights, err := model.Embedded[m.ID]()
	if err != nil {
		return nil, err
	}
	return weights.Bytes()
}

// MaxBytes is the size of the largest file that Add takes.
const MaxBytes = 128 << 20

// Add keeps a model that was trained elsewhere. The file's name only names it.
func (s *Models) Add(ctx context.Context, fileName string, file io.Reader) (store.Model, error) {
	name, _ := queue.NameOr("", cmp.Or(strings.TrimSuffix(fileName, ".safetensors"), "Model")) // the second is never refused
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes))                                    // a longer one is not whole
	if err != nil {
		return store.Model{}, store.CutOff(err)
	}
	m, err := model.Read(data)
	if err != nil {
		return store.Model{}, fault.Malformed.Errorf("%s: %w", fileName, err)
	}
	return s.queue.Store.AddModel(ctx, name, data, store.About{Card: m.Card})
}

// Delete removes a model, unless a task still needs it, and returns what it was.
func (s *Models) Delete(ctx context.Context, id string) (m Listed, err error) {
	if model.Embedded[id] != nil {
		return m, fault.Conflict.Errorf("a built-in model cannot be deleted")
	}
	if m.Model, err = s.Get(ctx, id); err != nil {
		return m, err
	}
	m.Photos, err = s.queue.Store.PhotosOf(ctx, id)
	if err := cmp.Or(err, s.queue.Unneeded(ctx, id)); err != nil {
		return m, err
	}
	return m, s.queue.Store.DeleteModel(ctx, id)
}
