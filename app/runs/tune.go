package runs

import (
	"context"
	"slices"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/evaluations"
	"streetcut/data/dataset"
	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// Tune is train.Tune on the photos that an evaluation would score. Of a model with added classes it tunes the base.
// secondLook replaces the model's, unless it is nil.
func Tune(ctx context.Context, e *engine.Engine, m *model.Model, sets []*dataset.Set, secondLook *int, observe train.Observer) (*model.Model, error) {
	parts, p := slices.Clone(m.Parts()), train.Problem{}
	if secondLook != nil {
		parts[0] = parts[0].Clone()
		parts[0].SecondLook = *secondLook
	}
	if err := parts[0].CheckTokens(); err != nil {
		return nil, err
	}
	for _, set := range sets {
		if err := set.Compatible(parts[0].Classes); err != nil {
			return nil, err
		}
		items, _ := evaluations.Choose(set, m.Card, evaluations.Usual)
		p.Validation = append(p.Validation, set.Examples(items, parts[0].Classes))
	}
	var err error
	if p.Backbone, err = e.Home.Backbone(ctx, m.Tuning, nil); err != nil {
		return nil, err
	}
	err = runLong(ctx, e, sets, func(*budget.Lease) (err error) {
		parts[0], err = train.Tune(ctx, p, parts[0], observe)
		return err
	})
	if err != nil {
		return nil, err
	}
	return model.Stack(parts...)
}
