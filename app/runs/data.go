package runs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/evaluations"
	"streetcut/data/dataset"
	"streetcut/data/home"
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/train"
)

// checkpointEvery bounds the work that a crash costs a run.
const checkpointEvery = 20 * time.Second

// FineTuningSteps is the default length of a run that starts from a trained model.
const FineTuningSteps = 1500

// withDefaults checks the preset and the settings of a run that starts from a model, or from random
// weights if that is nil, and fills in what is not given.
func withDefaults(from *model.Card, preset model.Preset, s train.Settings) (model.Preset, train.Settings, error) {
	card := model.Card{Preset: cmp.Or(preset, model.Default)}
	if from != nil {
		if preset != "" && preset != from.Preset {
			return "", s, fault.Malformed.Errorf("the starting model has the preset %s, not %s", from.Preset, preset)
		}
		card, s.Steps = *from, cmp.Or(s.Steps, FineTuningSteps)
	}
	if card.Architecture() == nil {
		return "", s, fault.Malformed.Errorf("the architecture %q is unknown", preset)
	}
	s.Optimiser = cmp.Or(s.Optimiser, card.Architecture().Optimiser)
	s, err := s.WithDefaults()
	if err != nil {
		err = fault.Malformed.Errorf("%w", err)
	}
	return card.Preset, s, err
}

// Data is what a run trains and validates on.
type Data struct {
	Sets    []*dataset.Set
	Weights []float64 // each set's share of the steps; may be empty
	// Val is validated on in place of the sets' own validation photos, if it is not nil. Without it, a
	// set that has none holds some out.
	Val *dataset.Set
	// Terms are the terms of use that the data adds to those of the starting model.
	Terms   string
	Classes Classes
}

// Classes says which classes a run's model gets.
type Classes string

// The choices.
const (
	AllClasses    Classes = "all"    // those of the data sets, and any of the starting model's that they leave to their background
	OwnClasses    Classes = "own"    // only those of the data sets
	StreetClasses Classes = "street" // only those of scene.Street
)

func (c Classes) check() error {
	if !slices.Contains([]Classes{"", AllClasses, OwnClasses, StreetClasses}, c) {
		return fault.Malformed.Errorf("the classes are %q; they must be all, own or street", c)
	}
	return nil
}

// split holds photos out, and refuses data that cannot be trained on.
func (d Data) split(h *home.Home) error {
	if len(d.Weights) > 0 && (len(d.Weights) != len(d.Sets) || !(slices.Min(d.Weights) > 0 && slices.Max(d.Weights) < 1e9)) {
		return fault.Malformed.Errorf("give one weight above 0 for each of the %d data sets", len(d.Sets))
	}
	for _, set := range d.Sets {
		if err := set.Trainable(); err != nil {
			return err
		}
		if d.Val != nil {
			continue
		}
		if err := h.HoldOut(set); err != nil {
			return err
		}
	}
	return nil
}

// begin returns the state of a new run: with a copy of from for the data's classes, or, if from is nil,
// with random weights of the preset.
func (d Data) begin(on backbone.Spec, from *model.Model, preset model.Preset, s train.Settings) (_ *train.State, err error) {
	var known scene.Classes
	if from != nil {
		known = from.Classes
	}
	classes := dataset.Classes(known, d.Sets...)
	if d.Classes == StreetClasses {
		classes = scene.Street()
	}
	parts, trained := make([]*model.Model, 1), 0
	switch {
	case from == nil:
		parts[0], err = model.New(preset, classes, on, s.Seed)
	case from.Backbone.Width != on.Width:
		err = from.RunsOn(on)
	case d.Classes == OwnClasses, d.Classes == StreetClasses:
		parts[0], err = from.Nearest(classes).Adapt(classes)
	default:
		parts, trained, err = from.Extend(classes)
	}
	if len(parts) > 1 { // the parts that stay as they are need their own backbone
		err = cmp.Or(err, from.RunsOn(on))
	}
	if err != nil {
		return nil, fault.Malformed.Errorf("%w", err)
	}
	m := parts[trained]
	m.Backbone, m.SeatRiders = on, false // riders are learned
	m.AddTerms(d.Terms)
	const fingerprintsEach = 4 // so that a set is still known when a few photos have left it
	for _, set := range d.Sets {
		for i := 0; set.HeldOut && i < min(len(set.Val), fingerprintsEach); i++ {
			m.HeldOut = append(slices.Clip(m.HeldOut), set.Val[i].Fingerprint())
		}
	}
	m.HeldOut = slices.Compact(slices.Sorted(slices.Values(m.HeldOut)))
	return train.NewStateInStack(s, parts, trained)
}

// problem maps the data to a model's classes.
func (d Data) problem(classes scene.Classes) (p train.Problem, err error) {
	for i, set := range d.Sets {
		if d.Val == nil && len(set.Val) > 0 {
			p.Validation = append(p.Validation, set.Examples(set.Val, classes))
		}
		p.Train = append(p.Train, train.Source{Examples: set.Examples(set.Train, classes)})
		if len(d.Weights) > 0 {
			p.Train[i].Weight = d.Weights[i]
		}
		err = cmp.Or(err, set.Compatible(classes))
	}
	if d.Val != nil {
		items, _ := evaluations.Choose(d.Val, model.Card{}, evaluations.Usual)
		p.Validation, err = append(p.Validation, d.Val.Examples(items, classes)), cmp.Or(err, d.Val.Compatible(classes))
	}
	return p, err
}

// train runs the steps that are left, within the budget. It calls save now and then, and when it is interrupted.
func (d Data) train(ctx context.Context, e *engine.Engine, state *train.State, observe train.Observer, save func() error) (m *model.Model, err error) {
	p, err := d.problem(state.Model.Classes)
	if err != nil {
		return nil, err
	}
	if state.Part > 0 {
		p.Train = withStreets(p.Train, state.Model.Classes)
	}
	p.Cache = e.Home.Features()
	if p.Backbone, err = e.Home.Backbone(ctx, state.Model.Tuning, nil); err != nil {
		return nil, err
	}
	var observing error
	saved := time.Now()
	err = runLong(ctx, e, d.Sets, func(lease *budget.Lease) (err error) {
		m, err = train.Run(ctx, p, state, func(event train.Event) error {
			lease.Pause(ctx)
			observing = cmp.Or(observing, observe(event))
			_, stepped := event.(train.Progress)
			_, validated := event.(train.Validation)
			if observing == nil && (validated || stepped && time.Since(saved) > checkpointEvery) {
				saved, observing = time.Now(), save()
			}
			return observing
		})
		return err
	})
	// After an observer's error the state may be ahead of what it has recorded.
	if err != nil && observing == nil && !errors.Is(err, nn.ErrNotFinite) {
		err = cmp.Or(save(), err)
	}
	return m, err
}

// runLong does some work under the lease that training on the sets takes.
func runLong(ctx context.Context, e *engine.Engine, sets []*dataset.Set, work func(*budget.Lease) error) error {
	var bytes int64
	for _, set := range sets {
		bytes = max(bytes, budget.Training(set.Largest()))
	}
	return e.Budget.RunLong(budget.InBackground(ctx), min(bytes, e.Budget.LongShare()), work)
}
