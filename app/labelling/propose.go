package labelling

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Propose has a model propose labels for a set's photos that nobody has worked on.
func (s *Labelling) Propose(ctx context.Context, d datasets.Dataset, modelID string) (store.Task, error) {
	m, err := s.models.Choose(ctx, modelID)
	if err != nil {
		return store.Task{}, err
	}
	classes, _ := d.Summary.Labelling.All()
	if !slices.ContainsFunc(m.Classes, func(c scene.Class) bool { return dataset.Match(classes, c.Name) > 0 }) {
		return store.Task{}, fault.Malformed.Errorf("the model %q has none of the data set's classes", m.Name)
	}
	return s.datasets.Propose(ctx, d.ID, m.ID)
}

func (s *Labelling) propose(ctx context.Context, a *queue.Attempt, d datasets.Dataset) error {
	finish := func() error {
		return a.Update(ctx, func(c *store.Change) error {
			return s.recount(ctx, c, func(l *datasets.Labelling) { l.Proposing = false })
		})
	}
	m, err := s.models.Weights(ctx, d.Summary.Labelling.Proposer)
	if fault.KindOf(err) == fault.NotFound {
		return cmp.Or(finish(), errors.New("the model was deleted before it had proposed labels for all photos"))
	} else if err != nil {
		return err
	}
	all, allErr := s.all(ctx, d)
	report, err := s.Report(ctx, d)
	if err := cmp.Or(allErr, err, s.engine.Ready(ctx, m, a.Downloading(ctx, hub.Backbone))); err != nil {
		return err
	}
	precise := report.Origins[dataset.FromClicks] > 0 // someone who only paints is spared the download
	if precise {
		if _, err := s.engine.SAM(ctx, a.Downloading(ctx, hub.SAM)); err != nil {
			return err
		}
	}
	var done atomic.Int64
	err = engine.Each(ctx, len(all), func(ctx context.Context, i int) error {
		err := s.photos.Propose(ctx, all[i].ID, m, d.Summary.Labelling.Round, precise)
		a.Count(ctx, "Proposing labels", int(done.Add(1)), len(all))
		// A photo that has been edited or deleted meanwhile, or that the model fails on, stays as it is.
		if errors.Is(err, store.ErrChanged) || fault.KindOf(err) == fault.NotFound || errors.As(err, new(engine.BadPhoto)) {
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return finish()
}
