package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"iter"
	"os"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"streetcut/data/batch"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// shift is the River job of one process's share of a batch: it takes photos until none is left.
type shift ticket

func (shift) Kind() string { return "shift" }

// offerShift queues a shift if photos wait and the last one has been taken, so that there is always one
// for the next process that is free. It returns the id of the latest.
func (t *turn) offerShift(ctx context.Context, last int64) (int64, error) {
	waiting, err := t.Store.BatchPhotos(ctx, t.task.ID, store.PhotoQuery{State: store.Queued, Limit: 1})
	if err != nil || len(waiting) == 0 {
		return last, err
	}
	job, err := t.river.JobGet(ctx, last)
	if errors.Is(err, rivertype.ErrNotFound) || err == nil && job.State != rivertype.JobStateAvailable {
		var inserted *rivertype.JobInsertResult
		s := shift{t.task.ID, t.task.Turn}
		if inserted, err = t.river.Insert(ctx, s, &river.InsertOpts{Queue: s.Kind(), MaxAttempts: 1}); err == nil {
			last = inserted.Job.ID
		}
	}
	if err != nil {
		return last, fmt.Errorf("%w: %w", store.ErrDatabase, err)
	}
	return last, nil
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

	t.log.Info("taking photos of a batch", "id", b.ID, "name", b.Name)
	held := &claims{turn: t}
	ctx, end := context.WithCancel(ctx)
	defer end()
	go held.renew(ctx)
	start, endedBefore := time.Now(), b.Summary.Done+b.Summary.Failed
	err = batch.Each(ctx, held.all(ctx), func(ctx context.Context, r *batchResult) error {
		return t.makeResult(ctx, b.ID, r, segment)
	}, func(r *batchResult, failure error) error {
		defer held.numbers.Delete(r.Number)
		if failure != nil {
			r.State, r.Error = store.Failed, failure.Error()
		}
		return t.endPhoto(ctx, r, func(s *BatchSummary) {
			ended := s.Done + s.Failed
			s.SecondsLeft = time.Since(start).Seconds() * float64(s.Photos-ended) / float64(ended-endedBefore)
		})
	})
	return cmp.Or(err, held.err)
}

// claims are the photos that a shift works on.
type claims struct {
	*turn
	numbers sync.Map
	err     error // that ended all
}

// all claims one photo after the other.
func (h *claims) all(ctx context.Context) iter.Seq[*batchResult] {
	return func(yield func(*batchResult) bool) {
		for {
			var claimed []store.BatchPhoto
			h.err = h.update(ctx, func(c *store.Change) (err error) {
				claimed, err = c.ClaimPhoto(ctx)
				return err
			})
			if h.err != nil || len(claimed) == 0 {
				return
			}
			if _, has := h.numbers.LoadOrStore(claimed[0].Number, true); !has && !yield(&batchResult{BatchPhoto: claimed[0]}) {
				return
			}
		}
	}
}

// renew shows that the shift lives, until the context ends. If it fails to, a photo may be done twice, and is saved once.
func (h *claims) renew(ctx context.Context) {
	for tick := time.Tick(h.Patience / 4); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		_ = h.update(ctx, func(c *store.Change) (err error) {
			for number := range h.numbers.Range {
				err = cmp.Or(err, c.HoldPhoto(ctx, number.(int)))
			}
			return err
		})
	}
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
