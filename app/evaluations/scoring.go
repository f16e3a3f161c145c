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
	Validation Choice = "the validation photos"
	HeldOut    Choice = "the photos that the model's training held out"
	All        Choice = "all photos, also any that the model was trained on"
)

// Choose returns the photos that a model is scored on, unless all are asked for: the set's validation
// photos, or else those that the model's training held out of it, or else all.
func Choose(set *dataset.Set, card model.Card, all bool) ([]dataset.Item, Choice) {
	wasHeldOut := func(item dataset.Item) bool { return slices.Contains(card.HeldOut, item.Fingerprint()) }
	if !all && len(card.HeldOut) > 0 && slices.ContainsFunc(set.Train, wasHeldOut) {
		set.HoldOut()
	}
	switch {
	case all || len(set.Val) == 0:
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
func NewScoring(ctx context.Context, e *engine.Engine, m *model.Model, set *dataset.Set, all bool, download hub.Progress) (Scoring, error) {
	s := Scoring{engine: e, model: m}
	if err := set.Compatible(m.Classes); err != nil {
		return s, err
	}
	s.Items, s.Choice = Choose(set, m.Card, all)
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
