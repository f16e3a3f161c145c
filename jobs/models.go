package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// Models returns the embedded model, and then those that were kept from runs.
func (q *Queue) Models(ctx context.Context) ([]store.Model, error) {
	street, err := q.Model(ctx, model.StreetName)
	if err != nil {
		return nil, err
	}
	kept, err := q.Store.Models(ctx)
	return append([]store.Model{street}, kept...), err
}

// Model describes one model. The embedded one has the id model.StreetName.
func (q *Queue) Model(ctx context.Context, id string) (store.Model, error) {
	if id != model.StreetName {
		m, err := q.Store.Model(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			err = fmt.Errorf("the model %w", err)
		}
		return m, err
	}
	street, err := model.Street()
	if err != nil {
		return store.Model{}, err
	}
	return store.Model{ID: id, Name: "Street (built in)", About: store.About{Card: street.Card}}, nil
}

// Weights loads a model. The embedded one is shared, and must not be changed.
func (q *Queue) Weights(ctx context.Context, id string) (*model.Model, error) {
	m, err := q.Model(ctx, id)
	if err != nil {
		return nil, err
	}
	if id == model.StreetName {
		return model.Street()
	}
	return home.Model(q.Store.ModelFile(m))
}

// asInput makes a missing thing the fault of the request whose body names it.
func asInput(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fault.Malformed.Errorf("%v", err)
	}
	return err
}

// KeepModel adds a run's "best" or "last" weights to the models, at any time after they were first
// saved. By default it takes the best, if there has been a validation, and names it after the run.
func (q *Queue) KeepModel(ctx context.Context, id, which, name string) (store.Model, error) {
	var m *model.Model
	var chosen Weights
	// The worker removes a file only after it has updated the task, so none goes during this update.
	task, err := q.Store.Update(ctx, id, func(c *store.Change) error {
		run, err := decode[RunSpec, RunSummary](c.Task)
		if err != nil {
			return err
		}
		switch chosen = run.Summary.Best; {
		case which == "last", which == "" && chosen.File == "":
			chosen = run.Summary.Last
		case which != "best" && which != "":
			return fault.Malformed.Errorf(`the checkpoint is %q; it must be "best" or "last"`, which)
		}
		if chosen.Step == 0 {
			return Conflict("the run has not saved such a checkpoint yet")
		}
		m, err = q.runWeights(run, chosen)
		return err
	})
	if err != nil {
		return store.Model{}, err
	}
	if name, err = nameOr(name, task.Name); err != nil {
		return store.Model{}, err
	}
	return q.Store.AddModel(ctx, name, m, id, chosen.Step)
}

func (q *Queue) runWeights(run Run, chosen Weights) (*model.Model, error) {
	file, err := os.ReadFile(q.File(run.ID, chosen.File))
	if err != nil {
		return nil, err
	}
	if chosen == run.Summary.Last && !run.Summary.Finished {
		state, err := train.ReadState(file)
		if err != nil {
			return nil, err
		}
		return state.Result(), nil
	}
	m, err := model.Read(file)
	if err != nil || !run.Summary.Finished {
		return m, err
	}
	finished, err := home.Model(q.File(run.ID, run.Summary.Last.File))
	if err == nil {
		m.Kernels = finished.Kernels // they are tuned once, at the end
	}
	return m, err
}

// MaxModelBytes is the size of the largest file that AddModel takes.
const MaxModelBytes = 128 << 20

// AddModel keeps a model that was trained elsewhere. The file's name only names it.
func (q *Queue) AddModel(ctx context.Context, fileName string, file io.Reader) (store.Model, error) {
	name, err := nameOr("", cmp.Or(strings.TrimSuffix(fileName, ".safetensors"), "Model"))
	if err != nil {
		return store.Model{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxModelBytes)) // a longer one is not whole
	if err != nil {
		return store.Model{}, fault.Malformed.Errorf("the upload was cut off: %w", err)
	}
	m, err := model.Read(data)
	if err != nil {
		return store.Model{}, fault.Malformed.Errorf("%s: %w", fileName, err)
	}
	return q.Store.AddModel(ctx, name, m, "", 0)
}

// DeleteModel removes a model, unless a task still needs it.
func (q *Queue) DeleteModel(ctx context.Context, id string) error {
	if id == model.StreetName {
		return Conflict("the built-in model cannot be deleted")
	}
	if err := q.unneeded(ctx, id); err != nil {
		return err
	}
	return q.Store.DeleteModel(ctx, id)
}
