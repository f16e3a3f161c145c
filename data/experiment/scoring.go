package experiment

import (
	"context"

	"golang.org/x/sync/errgroup"

	"streetcut/data/dataset"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

// ToScore returns the photos that a set is scored on: its validation photos, or all if it has none.
func ToScore(set *dataset.Set, classes scene.Classes) (scene.Examples, error) {
	items := set.Val
	if len(items) == 0 {
		items = set.Items
	}
	return set.Examples(items, classes), set.Compatible(classes)
}

// InFlight is how many photos of a batch are worked on at once, so that one's decoding and encoding
// overlap the others' networks.
const InFlight = 3

// Each calls visit for every example, InFlight at a time, and returns the first error or panic.
func Each(ctx context.Context, examples scene.Examples, visit func(ctx context.Context, i int, e *scene.Example) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(InFlight)
	for i := range examples.Len() {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return fault.Guard(func() error {
				e, err := examples.Load(i)
				if err != nil {
					return err
				}
				return visit(ctx, i, e)
			})
		})
	}
	return group.Wait()
}

// Scored is one photo of an evaluation.
type Scored struct {
	Index   int
	Example *scene.Example
	Result  *scene.Segmentation
	Score   metrics.PhotoScore
}

// Evaluate segments every example and scores it. It calls each from several goroutines.
func Evaluate(ctx context.Context, s pipeline.Segmenter, examples scene.Examples, each func(Scored) error) (*metrics.Accumulator, error) {
	scores := metrics.New(s.Model.Classes)
	return scores, Each(ctx, examples, func(ctx context.Context, i int, e *scene.Example) error {
		result, err := s.Segment(ctx, e.Photo, 0)
		if err != nil {
			return err
		}
		return each(Scored{i, e, result, scores.Add(result, &e.Truth)})
	})
}
