package evaluations

import (
	"context"
	"slices"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/dataset"
	"streetcut/data/hub"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// Choice says which photos of a data set are scored.
type Choice string

// The choices, as they end the sentence "It scores …".
const (
	Usual      Choice = "" // in a request: the first of the following that the set has
	Validation Choice = "the validation photos"
	HeldOut    Choice = "the photos that the model's training held out"
	Test       Choice = "the test photos"
	All        Choice = "all photos, also any that the model was trained on"
)

// Wanted returns the choice that a request's two switches stand for.
func Wanted(all, test bool) Choice {
	switch {
	case all:
		return All
	case test:
		return Test
	}
	return Usual
}

// Choose returns the photos that a model is scored on.
func Choose(set *dataset.Set, card model.Card, wanted Choice) ([]dataset.Item, Choice) {
	wasHeldOut := func(item dataset.Item) bool { return slices.Contains(card.HeldOut, item.Fingerprint()) }
	if wanted == Usual && len(card.HeldOut) > 0 && slices.ContainsFunc(set.Train, wasHeldOut) {
		set.HoldOut(card.HeldOut)
	}
	switch {
	case wanted == Test, wanted == Usual && len(set.Val) == 0 && len(set.Test) > 0:
		return set.Test, Test
	case wanted == All || len(set.Val) == 0:
		return set.Items, All
	case set.HeldOut:
		return set.Val, HeldOut
	}
	return set.Val, Validation
}

// Scoring is a model, and the photos to score it on.
type Scoring struct {
	Choice  Choice
	Items   []dataset.Item
	Precise bool // as in engine.Options

	engine   *engine.Engine
	model    *model.Model
	examples scene.Examples
}

// NewScoring chooses the photos, and gets the backbone ready.
func NewScoring(ctx context.Context, e *engine.Engine, m *model.Model, set *dataset.Set, wanted Choice, download hub.Progress) (Scoring, error) {
	s := Scoring{engine: e, model: m}
	if err := set.Compatible(m.Classes); err != nil {
		return s, err
	}
	s.Items, s.Choice = Choose(set, m.Card, wanted)
	if len(s.Items) == 0 && wanted == Test {
		return s, fault.Malformed.Errorf("the data set has no test photos")
	}
	s.examples = set.Examples(s.Items, m.Classes)
	return s, e.Ready(ctx, m, download)
}

// each loads every example under a lease of its own, a few at a time.
func (s Scoring) each(ctx context.Context, visit func(ctx context.Context, lease *budget.Lease, i int, e *scene.Example) error) error {
	return engine.Each(ctx, len(s.Items), func(ctx context.Context, i int) error {
		return s.engine.Budget.Run(ctx, budget.Analysis(s.Items[i].Size, len(s.model.Classes)), func(lease *budget.Lease) error {
			e, err := s.examples.Load(i)
			if err != nil {
				return err
			}
			return fault.About(e.Name, visit(ctx, lease, i, e))
		})
	})
}

// Scored is one photo of an evaluation.
type Scored struct {
	Index   int
	Example *scene.Example
	Result  *scene.Segmentation
	Score   metrics.PhotoScore
}

// Evaluate segments every photo and scores it. It calls each from several goroutines.
func (s Scoring) Evaluate(ctx context.Context, each func(Scored) error) (*metrics.Accumulator, error) {
	scores := metrics.New(s.model.Classes)
	return scores, s.each(ctx, func(ctx context.Context, lease *budget.Lease, i int, e *scene.Example) error {
		found, err := s.engine.Segment(ctx, lease, s.model, e.Photo, engine.Options{Precise: s.Precise})
		if err != nil {
			return err
		}
		found.Analysis.Release()
		return each(Scored{i, e, found.Full, scores.Add(found.Full, &e.Truth)})
	})
}
