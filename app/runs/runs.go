// Package runs trains models: as tasks with curves and checkpoints in the store, or straight to a file.
package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/models"
	"streetcut/app/queue"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// Runs is safe for concurrent use.
type Runs struct {
	queue.Tasks[Spec, Summary]
	store    *store.Store
	engine   *engine.Engine
	models   *models.Models
	datasets *datasets.Datasets
}

// New registers runs with a queue.
func New(q *queue.Queue, e *engine.Engine, m *models.Models, d *datasets.Datasets) *Runs {
	s := &Runs{queue.Tasks[Spec, Summary]{Queue: q, Kind: store.Run}, q.Store, e, m, d}
	q.Register(queue.Kind{Name: s.Kind, AtOnce: 1, Work: s.work, SavesWork: true})
	return s
}

// Run is a training run.
type Run = queue.Record[Spec, Summary]

// Spec is what a run trains on, and how. A zero field takes its default.
type Spec struct {
	Datasets []string     `json:"datasets"` // ids; a request may also give names
	Preset   model.Preset `json:"preset"`
	From     string       `json:"from"` // the starting model's id, or Random
	Classes  Classes      `json:"classes,omitempty"`
	// Propose keeps the finished model, and has it propose labels in the first data set.
	Propose bool `json:"propose,omitempty"`
	train.Settings
}

// Summary is how far a run is, and names its files.
type Summary struct {
	Progress   Progress   `json:"progress,omitzero"` // the latest event of each type
	Validation Validation `json:"validation,omitzero"`
	// Best holds the weights of the best validation, and Last a checkpoint or the finished model.
	Best     Weights             `json:"best,omitzero"`
	Last     Weights             `json:"last,omitzero"`
	Finished bool                `json:"finished,omitempty"`
	Samples  []datasets.Pictures `json:"samples,omitempty"` // the photos of the previews
}

// Weights names a file of a run.
type Weights struct {
	File string `json:"file"`
	Step int    `json:"step"`
}

// MaxDatasets is the most data sets of one run.
const MaxDatasets = 32

// Start checks a spec and queues its run. If name is empty, the run is named after its data.
func (s *Runs) Start(ctx context.Context, name string, spec Spec) (t store.Task, err error) {
	if spec, err = s.withDefaults(ctx, spec); err != nil {
		return t, err
	}
	if len(spec.Datasets) == 0 || len(spec.Datasets) > MaxDatasets {
		return t, fault.Malformed.Errorf("choose 1 to %d data sets", MaxDatasets)
	}
	var ids, names []string
	for _, given := range spec.Datasets {
		d, err := s.datasets.Find(ctx, given)
		if err != nil {
			return t, err
		}
		if err := s.datasets.Trainable(ctx, d); err != nil {
			return t, err
		}
		if spec.Propose && len(ids) == 0 && !d.Spec.Labelling {
			return t, datasets.ErrImported
		}
		if !slices.Contains(ids, d.ID) {
			ids, names = append(ids, d.ID), append(names, d.Name)
		}
	}
	spec.Datasets = ids
	runs, err := s.store.Tasks(ctx, s.Kind)
	if err != nil {
		return t, err
	}
	return s.Create(ctx, name, fmt.Sprintf("Run %d: %s", nextNumber(runs), strings.Join(names, " + ")), spec, nil)
}

// nextNumber returns one that no run is named by, whichever have been deleted.
func nextNumber(runs []store.Task) int {
	highest := len(runs)
	for _, run := range runs {
		var n int
		_, _ = fmt.Sscanf(run.Name, "Run %d:", &n) // 0 for any other name
		highest = max(highest, n)
	}
	return highest + 1
}

// Random is the starting model of a run from random weights.
const Random = "random"

// withDefaults checks all of a spec but its data sets. A run starts from the street model unless its
// preset is another.
func (s *Runs) withDefaults(ctx context.Context, spec Spec) (_ Spec, err error) {
	var from *model.Card
	if spec.From != Random {
		m, err := s.models.Choose(ctx, spec.From)
		switch {
		case err != nil:
			return spec, err
		case spec.From == "" && cmp.Or(spec.Preset, m.Preset) != m.Preset:
			spec.From = Random
		default:
			spec.From, from = m.ID, &m.Card
		}
	}
	spec.Preset, spec.Settings, err = withDefaults(from, spec.Preset, spec.Settings)
	return spec, cmp.Or(err, spec.Classes.check())
}

// Keep adds a run's "best" or "last" weights to the models, at any time after they were first saved. By
// default it takes the best, if there has been a validation, and names it after the run.
func (s *Runs) Keep(ctx context.Context, id, which, name string) (store.Model, error) {
	var m *model.Model
	var chosen Weights
	// The worker removes a file only after it has updated the task, so none goes during this update.
	task, err := s.store.Update(ctx, id, func(c *store.Change) error {
		run, err := s.Decode(c.Task)
		if err != nil {
			return err
		}
		chosen = run.Summary.Best
		switch {
		case which == "last", which == "" && chosen.File == "":
			chosen = run.Summary.Last
		case which != "best" && which != "":
			return fault.Malformed.Errorf(`the checkpoint is %q; it must be "best" or "last"`, which)
		}
		if chosen.Step == 0 {
			return fault.Conflict.Errorf("the run has not saved such a checkpoint yet")
		}
		m, err = s.weights(run, chosen)
		return err
	})
	if err != nil {
		return store.Model{}, err
	}
	name, nameErr := queue.NameOr(name, task.Name)
	file, err := m.Bytes()
	if err := cmp.Or(nameErr, err); err != nil {
		return store.Model{}, err
	}
	return s.store.AddModel(ctx, name, file, store.About{Card: m.Card, Run: id, Step: chosen.Step})
}

func (s *Runs) weights(run Run, chosen Weights) (*model.Model, error) {
	if chosen == run.Summary.Last && !run.Summary.Finished {
		state, err := readCheckpoint(s.store.TaskPath(run.ID, chosen.File))
		if err != nil {
			return nil, err
		}
		return state.Result(), nil
	}
	m, err := home.Model(s.store.TaskPath(run.ID, chosen.File))
	if err != nil || !run.Summary.Finished {
		return m, err
	}
	finished, err := home.Model(s.store.TaskPath(run.ID, run.Summary.Last.File))
	if err != nil {
		return nil, err
	}
	m.Parts()[0].Kernels = finished.Kernels // they are tuned once, at the end
	return model.Stack(m.Parts()...)
}
