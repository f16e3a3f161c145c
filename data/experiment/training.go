// Package experiment joins data sets to training and scoring, for the command line and the jobs alike.
package experiment

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"streetcut/data/dataset"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/train"
)

// CheckpointEvery bounds the work that a crash costs a run.
const CheckpointEvery = 20 * time.Second

// Data is what a run trains and validates on.
type Data struct {
	Sets    []*dataset.Set
	Weights []float64 // each set's share of the steps; may be empty
	// Val is validated on in place of the sets' own validation photos, if it is not nil.
	Val *dataset.Set
	// Terms are the terms of use that the data adds to those of the starting model.
	Terms string
}

// Start returns the model that a new run begins with: a copy of from for the data's classes, or,
// if from is nil, random weights of the preset.
func (d Data) Start(from *model.Model, preset model.Preset, seed uint64) (m *model.Model, err error) {
	classes := dataset.Classes(d.Sets...)
	switch {
	case from == nil:
		m, err = model.New(cmp.Or(preset, model.Default), classes, seed)
	case preset != "" && preset != from.Preset:
		return nil, fault.Malformed.Errorf("the starting model has the preset %s, not %s", from.Preset, preset)
	default:
		m, err = from.Adapt(classes)
	}
	if err != nil {
		return nil, fault.Malformed.Errorf("%w", err)
	}
	if !strings.Contains(m.Terms, d.Terms) {
		m.Terms = strings.TrimSpace(m.Terms + " " + d.Terms)
	}
	return m, nil
}

// Problem maps the data to a model's classes. A set without validation photos holds some back, unless
// Val is given. The caller adds the backbone and the cache.
func (d Data) Problem(classes scene.Classes) (p train.Problem, err error) {
	if len(d.Weights) > 0 && (len(d.Weights) != len(d.Sets) || !(slices.Min(d.Weights) > 0 && slices.Max(d.Weights) < 1e9)) {
		return p, fault.Malformed.Errorf("give one weight above 0 for each of the %d data sets", len(d.Sets))
	}
	for i, set := range d.Sets {
		if err := cmp.Or(set.Trainable(), set.Compatible(classes)); err != nil {
			return p, err
		}
		if d.Val == nil {
			if set.HoldOut(); len(set.Val) > 0 {
				p.Validation = append(p.Validation, set.Examples(set.Val, classes))
			}
		}
		p.Train = append(p.Train, train.Source{Examples: set.Examples(set.Train, classes)})
		if len(d.Weights) > 0 {
			p.Train[i].Weight = d.Weights[i]
		}
	}
	if d.Val != nil {
		examples, err := ToScore(d.Val, classes)
		p.Validation = append(p.Validation, examples)
		return p, err
	}
	return p, nil
}
