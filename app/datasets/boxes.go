package datasets

import (
	"context"
	"fmt"

	"streetcut/app/outlines"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// outlined is the name in a task's folder of the masks that were made from another set's boxes.
const outlined = "outlined"

// MakeMasks adds a data set with masks in place of another's boxes.
func (s *Datasets) MakeMasks(ctx context.Context, boxes Dataset) (store.Task, error) {
	if boxes.Summary.Boxed == 0 {
		return store.Task{}, fault.Conflict.Errorf("the data set has no boxes to make masks of")
	}
	return s.Create(ctx, "", boxes.Name+" (model-labelled masks)", Spec{Source: boxes.ID}, nil)
}

// outline returns the photos that it could not label.
func (s *Datasets) outline(ctx context.Context, a *queue.Attempt, d Dataset) (skipped []dataset.Skip, _ error) {
	set, _, err := s.Open(ctx, a, d.Spec.Source)
	if err != nil {
		return nil, err
	}
	conversion := outlines.Conversion{Set: set, Source: d.Spec.Source, Out: a.Path(outlined)}
	t, err := conversion.Run(ctx, s.engine, a.Downloading(ctx, hub.SAM), func(name string, done, total int, failure error) {
		a.Count(ctx, "Making masks", done, total)
		if failure != nil {
			skipped = append(skipped, dataset.Skip{Name: name, Reason: failure.Error()})
		}
	})
	if err == nil && t.Failed == t.Total() {
		err = fmt.Errorf("none of the photos can be read (%s: %s)", skipped[0].Name, skipped[0].Reason)
	}
	return skipped, err
}
