package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"streetcut/data/store"
	"streetcut/pipeline/scene"
)

// KindBatch is the task of segmenting many photos. Its turn lists them and watches; shifts, one in
// each process, do the work.
const KindBatch store.Kind = "batch"

// Batch is many photos and their segmentation.
type Batch = Record[BatchSpec, BatchSummary]

// BatchSpec says how the photos are segmented.
type BatchSpec struct {
	Model     string `json:"model"`     // an id; the embedded model by default
	Instances int    `json:"instances"` // for each photo; 0 for as many as it has
	// Classes are the model's, which may be deleted before the batch is.
	Classes scene.Classes `json:"classes"`
}

// BatchSummary is how far a batch is.
type BatchSummary struct {
	Photos      int     `json:"photos"` // 0 until they have been listed
	Done        int     `json:"done"`
	Failed      int     `json:"failed"`
	SecondsLeft float64 `json:"secondsLeft,omitempty"`
	// Problem is what a shift met that is no photo's fault, such as a full disk. It fails the batch.
	Problem string `json:"problem,omitempty"`
}

func (q *Queue) addBatches(config *river.Config) {
	q.kinds[KindBatch] = kind{leadBatch, 1}
	config.Queues[string(KindBatch)] = river.QueueConfig{MaxWorkers: 1}
	config.Queues[shift{}.Kind()] = river.QueueConfig{MaxWorkers: 1}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[shift]) error {
		return q.workShift(ctx, job.Args)
	}))
}

// Batch returns one batch.
func (q *Queue) Batch(ctx context.Context, id string) (Batch, error) {
	return get[BatchSpec, BatchSummary](ctx, q, KindBatch, id)
}

// Batches returns all of them, newest first.
func (q *Queue) Batches(ctx context.Context) ([]Batch, error) {
	return list[BatchSpec, BatchSummary](ctx, q, KindBatch)
}

// updateBatch is update with the summary at hand.
func (t *turn) updateBatch(ctx context.Context, change func(*store.Change, *BatchSummary) error) error {
	return t.update(ctx, func(c *store.Change) (err error) {
		var s BatchSummary
		if err := json.Unmarshal(c.Summary, &s); err != nil {
			return err
		}
		if err := change(c, &s); err != nil {
			return err
		}
		c.Summary, err = json.Marshal(s)
		return err
	})
}

func leadBatch(ctx context.Context, t *turn) error {
	b, err := decode[BatchSpec, BatchSummary](t.task)
	if err == nil && b.Summary.Photos == 0 {
		err = t.listPhotos(ctx)
	}
	if err == nil {
		_, err = t.backbone(ctx)
	}
	if err != nil {
		return err
	}
	// Whoever still works on a photo of an earlier turn cannot save it, so all of them are queued again.
	err = t.updateBatch(ctx, func(c *store.Change, s *BatchSummary) error {
		s.Problem, s.SecondsLeft = "", 0
		return errors.Join(c.DoubtPhotos(ctx), c.DoubtPhotos(ctx))
	})
	if err != nil {
		return err
	}
	return t.watchBatch(ctx)
}

// watchBatch reports progress until every photo has ended. It keeps a shift on offer, and queues
// again the photos whose shift has fallen silent.
func (t *turn) watchBatch(ctx context.Context) error {
	var offered int64
	look, doubt := time.Tick(150*time.Millisecond), time.Tick(t.Patience)
	for {
		b, err := t.Batch(ctx, t.task.ID)
		if err != nil {
			return err
		}
		s := b.Summary
		t.report(ctx, Stage{Stage: "Segmenting", Completed: int64(s.Done + s.Failed), Total: int64(s.Photos)})
		if s.Problem != "" {
			return errors.New(s.Problem)
		} else if s.Done+s.Failed == s.Photos {
			return nil
		}
		if offered, err = t.offerShift(ctx, offered); err != nil {
			return err
		}
		select {
		case <-look:
		case <-doubt:
			err = t.update(ctx, func(c *store.Change) error { return c.DoubtPhotos(ctx) })
		case <-ctx.Done():
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
	}
}
