package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"streetcut/data/store"
	"streetcut/pipeline/fault"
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
	From     string       `json:"from"` // the starting model's id, or Random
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
	if spec, err = q.withDefaults(ctx, spec); err != nil {
		return t, err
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
	spec.Datasets = ids
	runs, err := q.Store.Tasks(ctx, KindRun)
	if err != nil {
		return t, err
	}
	if name, err = nameOr(name, fmt.Sprintf("Run %d: %s", nextNumber(runs), strings.Join(names, " + "))); err != nil {
		return t, err
	}
	return q.create(ctx, store.NewID(), KindRun, name, spec)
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

// FineTuningSteps is the default length of a run that starts from a trained model.
const FineTuningSteps = 1500

// withDefaults checks all of a spec but its data sets. A run starts from the street model unless its
// preset is another.
func (q *Queue) withDefaults(ctx context.Context, spec RunSpec) (RunSpec, error) {
	if spec.From == "" {
		if spec.From = model.StreetName; cmp.Or(spec.Preset, model.Default) != model.Default {
			spec.From = Random
		}
	}
	if spec.From != Random {
		from, err := q.Model(ctx, spec.From)
		if err != nil {
			return spec, asInput(err)
		}
		if spec.Preset = cmp.Or(spec.Preset, from.Preset); spec.Preset != from.Preset {
			return spec, fault.Malformed.Errorf("the starting model has the preset %s, not %s", from.Preset, spec.Preset)
		}
		spec.Steps = cmp.Or(spec.Steps, FineTuningSteps)
	}
	// The trainer's defaults depend on the preset, and not on the classes.
	m, err := model.New(cmp.Or(spec.Preset, model.Default), scene.Cityscapes(), 0)
	if err != nil {
		return spec, fault.Malformed.Errorf("%w", err)
	}
	state, err := train.NewState(spec.Settings, m)
	if err != nil {
		return spec, fault.Malformed.Errorf("%w", err)
	}
	spec.Preset, spec.Settings = m.Preset, state.Settings
	return spec, nil
}
