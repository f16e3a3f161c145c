package jobs

import (
	"context"
	"errors"
	"image"
	"os"
	"time"

	"github.com/riverqueue/river"

	"streetcut/data/batch"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// shift is the River job of one process's share of a batch: it takes photos until none is left. Each
// shift that finds work queues another, so there is always one for the next process that is free.
type shift ticket

func (shift) Kind() string { return "shift" }

func (t *turn) callShift(ctx context.Context, c *store.Change) error {
	s := shift{t.task.ID, t.task.Turn}
	_, err := t.river.InsertTx(context.WithoutCancel(ctx), c.Tx, s, &river.InsertOpts{Queue: s.Kind(), MaxAttempts: 1})
	return err
}

func (q *Queue) workShift(ctx context.Context, s shift) error {
	b, err := q.Batch(ctx, s.Task)
	if err != nil || b.Turn != s.Turn || b.State != store.Running {
		return nil // if the batch still wants one, its turn calls another
	}
	t := &turn{Queue: q, task: b.Task}
	failure := t.guard(func() error { return t.segmentPhotos(ctx, b) })
	if failure == nil || ctx.Err() != nil || errors.Is(failure, store.ErrDatabase) {
		return nil
	}
	err = t.updateBatch(ctx, func(_ *store.Change, s *BatchSummary) error {
		s.Problem = failure.Error()
		return nil
	})
	switch {
	case errors.Is(err, store.ErrNotFound): // deleted meanwhile, and this shift may have written since
		return os.RemoveAll(q.Store.Dir(b.ID))
	case errors.Is(err, errStale):
		return nil
	}
	return err
}

func (t *turn) segmentPhotos(ctx context.Context, b Batch) (err error) {
	var s pipeline.Segmenter
	if s.Model, err = t.Weights(ctx, b.Spec.Model); err != nil {
		return err
	}
	if s.Backbone, err = t.backbone(ctx); err != nil {
		return err
	}
	segment := func(ctx context.Context, photo *image.RGBA) (*scene.Segmentation, error) {
		t.Yield(ctx)
		return s.Segment(ctx, photo, b.Spec.Instances)
	}

	var claimErr error
	claims := func(yield func(*batchResult) bool) {
		for first := true; ; first = false {
			var claimed []store.BatchPhoto
			claimErr = t.update(ctx, func(c *store.Change) (err error) {
				if claimed, err = c.ClaimPhoto(ctx); len(claimed) > 0 && first {
					t.log.Info("taking photos of a batch", "id", b.ID, "name", b.Name)
					return t.callShift(ctx, c)
				}
				return err
			})
			if claimErr != nil || len(claimed) == 0 || !yield(&batchResult{BatchPhoto: claimed[0]}) {
				return
			}
		}
	}
	start, endedBefore := time.Now(), b.Summary.Done+b.Summary.Failed
	err = batch.Each(ctx, claims, func(ctx context.Context, r *batchResult) error {
		return t.makeResult(ctx, b.ID, r, segment)
	}, func(r *batchResult, failure error) error {
		if failure != nil {
			r.State, r.Error = store.Failed, failure.Error()
		}
		return t.endPhoto(ctx, r, func(s *BatchSummary) {
			ended := s.Done + s.Failed
			s.SecondsLeft = time.Since(start).Seconds() * float64(s.Photos-ended) / float64(ended-endedBefore)
		})
	})
	return errors.Join(err, claimErr)
}

// endPhoto saves a photo's outcome, unless another shift was first.
func (t *turn) endPhoto(ctx context.Context, r *batchResult, estimate func(*BatchSummary)) error {
	ctx, second := context.WithoutCancel(ctx), false
	err := t.updateBatch(ctx, func(c *store.Change, s *BatchSummary) error {
		now, err := c.Photo(ctx, r.Number)
		if second = now.State.Ended(); err != nil || second {
			return err
		}
		if c.Crashes = 0; r.State == store.Done {
			s.Done++
		} else {
			s.Failed++
		}
		estimate(s)
		return c.SavePhoto(ctx, r.BatchPhoto, r.ranks)
	})
	if r.Result != "" && (second || errors.Is(err, errStale)) {
		_ = os.Remove(t.path(r.Result)) // at worst it stays until the batch is deleted
	}
	return err
}
