package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"streetcut/data/dataset"
	"streetcut/data/experiment"
	"streetcut/data/fault"
	"streetcut/data/store"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/train"
)

// Run is a training run.
type Run = Record[RunSpec, RunSummary]

// RunSpec is what a run trains on, and how. A zero field takes its default.
type RunSpec struct {
	Datasets []string     `json:"datasets"` // ids; a request may also give names
	Preset   model.Preset `json:"preset"`
	From     string       `json:"from"` // the starting model's id, or empty for random weights
	train.Settings
}

// RunSummary is how far a run is, and names its files.
type RunSummary struct {
	Progress   Progress   `json:"progress,omitzero"` // the latest event of each type
	Validation Validation `json:"validation,omitzero"`
	// Best holds the weights of the best validation, and Last a checkpoint or the finished model.
	Best     Weights    `json:"best,omitzero"`
	Last     Weights    `json:"last,omitzero"`
	Finished bool       `json:"finished,omitempty"`
	Samples  []Pictures `json:"samples,omitempty"` // the photos of the previews
}

// Weights names a file of a run.
type Weights struct {
	File string `json:"file"`
	Step int    `json:"step"`
}

// Run returns one run.
func (q *Queue) Run(ctx context.Context, id string) (Run, error) {
	return get[RunSpec, RunSummary](ctx, q, KindRun, id)
}

// Runs returns all of them, newest first.
func (q *Queue) Runs(ctx context.Context) ([]Run, error) {
	return list[RunSpec, RunSummary](ctx, q, KindRun)
}

// MaxDatasets is the most data sets of one run.
const MaxDatasets = 32

// StartRun checks a spec and queues its run. If name is empty, the run is named after its data.
func (q *Queue) StartRun(ctx context.Context, name string, spec RunSpec) (t store.Task, err error) {
	if spec.Settings, err = spec.WithDefaults(); err != nil {
		return t, fault.Malformed.Errorf("%w", err)
	}
	if len(spec.Datasets) == 0 || len(spec.Datasets) > MaxDatasets {
		return t, fault.Malformed.Errorf("choose 1 to %d data sets", MaxDatasets)
	}
	var ids, names []string
	for _, given := range spec.Datasets {
		d, err := q.findDataset(ctx, given)
		if err != nil {
			return t, err
		}
		if d.State == store.Done && d.Summary.Training == 0 {
			return t, fault.Malformed.Errorf("%q holds only validation or test photos, which are never trained on", d.Name)
		}
		if !slices.Contains(ids, d.ID) {
			ids, names = append(ids, d.ID), append(names, d.Name)
		}
	}
	// Any classes will do to check the preset against the starting model.
	m, err := q.startingModel(ctx, spec, experiment.Data{Sets: []*dataset.Set{{Layout: dataset.Synthetic, Classes: scene.Cityscapes()}}})
	if err != nil {
		return t, err
	}
	spec.Datasets, spec.Preset = ids, m.Preset
	runs, err := q.Store.Tasks(ctx, KindRun)
	if err != nil {
		return t, err
	}
	if name, err = nameOr(name, fmt.Sprintf("Run %d: %s", len(runs)+1, strings.Join(names, " + "))); err != nil {
		return t, err
	}
	return q.create(ctx, store.NewID(), KindRun, name, spec)
}

// startingModel returns the model that a run begins with.
func (q *Queue) startingModel(ctx context.Context, spec RunSpec, data experiment.Data) (from *model.Model, err error) {
	if spec.From != "" {
		if from, err = q.Weights(ctx, spec.From); err != nil {
			return nil, asInput(err)
		}
	}
	return data.Start(from, spec.Preset, spec.Seed)
}
