package train

import (
	"context"

	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// candidates are the kernels that a finished model tries, for a photo of model.ReferencePixels.
// The class scores are already smooth, so the spatial kernel stays off. Narrower kernels score no
// better, and their lattices make a photo take half as long again.
var candidates = []filter.Bilateral{
	{Weight: 0.5, XY: 20, RGB: 12}, {Weight: 1, XY: 20, RGB: 12}, {Weight: 2, XY: 20, RGB: 12},
	{Weight: 1, XY: 40, RGB: 16}, {Weight: 2, XY: 40, RGB: 16},
}

// tune returns the result with the candidate that gives the validation photos the best mIoU + mAP.
func (r *run) tune(ctx context.Context) (*model.Model, error) {
	m := r.averaged()
	if len(r.validation) == 0 || r.Part > 0 { // a stack has the kernels of its base
		return r.stacked(m), nil
	}
	cards, scores := make([]model.Card, len(candidates)), make([]*metrics.Accumulator, len(candidates))
	for i, candidate := range candidates {
		cards[i], scores[i] = m.Card, metrics.New(m.Classes)
		cards[i].Kernels.Bilateral = candidate
	}
	err := r.eachValidation(ctx, m, func(done int, e *scene.Example, _ *view, _ model.Prediction, a *pipeline.Analysis) error {
		for i, card := range cards {
			cut, err := a.Solve(ctx, card.KernelsFor(a.Photo.Rect.Size()))
			if err != nil {
				return err
			}
			scores[i].Add(cut.Segmentation(0), &e.Truth)
		}
		return r.observe(Tuning{done + 1, len(r.validation)})
	})
	best := -1.0
	for i, card := range cards {
		if s := scores[i].Scores(); s.MIoU+s.MAP > best {
			best, m.Card = s.MIoU+s.MAP, card
		}
	}
	return r.stacked(m), err
}
