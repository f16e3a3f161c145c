package train

import (
	"cmp"
	"context"
	"slices"

	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
)

// candidates are the kernels that a finished model tries, for a photo of model.ReferencePixels.
// The class scores are already smooth, so the spatial kernel stays off. Narrower kernels score no
// better, and their lattices make a photo take half as long again.
var candidates = []filter.Bilateral{
	{Weight: 0.5, XY: 20, RGB: 12}, {Weight: 1, XY: 20, RGB: 12}, {Weight: 2, XY: 20, RGB: 12},
	{Weight: 1, XY: 40, RGB: 16}, {Weight: 2, XY: 40, RGB: 16},
}

// Tune returns a plain model with the CRF's settings, the calibration and the threshold that suit the
// problem's validation photos, as a run's end does. It trains nothing.
func Tune(ctx context.Context, p Problem, m *model.Model, observe Observer) (*model.Model, error) {
	l := &library{Problem: p, card: m.Card}
	const mostPhotos = 200
	l.addValidation(mostPhotos)
	m = m.Clone()
	return m, l.tune(ctx, m, true, observe)
}

// tune calibrates a model on the validation photos. With kernels, it first gives it the candidate with the best mIoU + mAP.
func (l *library) tune(ctx context.Context, m *model.Model, kernels bool, observe Observer) error {
	if len(l.validation) == 0 {
		return nil
	}
	cards := []model.Card{m.Card}
	if kernels {
		cards = slices.Repeat(cards, len(candidates))
		for i, candidate := range candidates {
			cards[i].Kernels.Bilateral = candidate
		}
	}
	scores, outcomes := make([]*metrics.Accumulator, len(cards)), make([][]outcome, len(cards))
	for i := range cards {
		scores[i] = newScores(m.Card)
	}
	score := func(t recipe) error {
		e, err := loadSmall(t, 2*model.ReferencePixels) // which leaves a second look some detail
		if err != nil {
			return err
		}
		a, err := pipeline.Segmenter{Backbone: l.Backbone, Model: m}.Analyse(ctx, e.Photo)
		if err != nil {
			return err
		}
		defer a.Release()
		for i, card := range cards {
			cut, err := a.Solve(ctx, card.KernelsFor(a.Photo.Rect.Size()))
			if err != nil {
				return err
			}
			result, evidence := cut.Evidence()
			for _, verdict := range scores[i].Add(result, &e.Truth).Verdicts {
				outcomes[i] = append(outcomes[i], outcome{evidence[verdict.Score], verdict.Right})
			}
		}
		return nil
	}
	for done, t := range l.validation {
		if err := cmp.Or(score(t), observe(Tuning{done + 1, len(l.validation)})); err != nil {
			return err
		}
	}
	best, most := 0, -1.0
	for i := range cards {
		if s := scores[i].Scores(); s.MIoU+s.MAP > most {
			best, most = i, s.MIoU+s.MAP
		}
	}
	m.Card = cards[best]
	if m.Architecture().Calibrates {
		m.Calibration = calibrate(m.CalibrationOf(0), outcomes[best], scores[best].Objects())
	}
	return nil
}
