// Package batches segments many photos: as a task whose photos are in the store, or into a folder.
//
// A task first lists its photos. Each is then a job of its own, which any process can take. A few dozen are
// queued at a time, and each that ends queues the next, so a pause costs nothing and batches take turns.
package batches

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"streetcut/app/engine"
	"streetcut/app/models"
	"streetcut/app/photos"
	"streetcut/app/queue"
	"streetcut/data/batch"
	"streetcut/data/hub"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// Batch is many photos and their segmentation.
type Batch = queue.Record[Spec, Summary]

// Spec says how the photos are segmented.
type Spec struct {
	Model string `json:"model"` // an id; the embedded model by default
	engine.Options
	Survey
	// Classes are the model's, which may be deleted before the batch is.
	Classes scene.Classes `json:"classes"`
}

// Summary is how far a batch is.
type Summary struct {
	Photos      int          `json:"photos"` // 0 until they have been listed
	Done        int          `json:"done"`
	Failed      int          `json:"failed"`
	SecondsLeft float64      `json:"secondsLeft,omitempty"`
	Pace        Pace         `json:"pace,omitzero"`
	Unread      batch.Unread `json:"unread,omitempty"`
	Notes       []string     `json:"notes,omitempty"` // about their places
}

// Pace is where the estimate of the time left counts from.
type Pace struct {
	Since time.Time `json:"since"`
	Ended int       `json:"ended"`
}

// Batches is safe for concurrent use.
type Batches struct {
	queue.Tasks[Spec, Summary]
	BaseMap BaseMap

	store  *store.Store
	engine *engine.Engine
	models *models.Models
	photos *photos.Photos
	alone  sync.RWMutex // locked for a photo that was being worked on when a process died
}

// New registers batches with a queue.
func New(q *queue.Queue, e *engine.Engine, m *models.Models, p *photos.Photos) *Batches {
	s := &Batches{store: q.Store, engine: e, models: m, photos: p}
	s.Queue, s.Kind = q, store.Batch
	q.Register(queue.Kind{Name: s.Kind, AtOnce: 1, Work: s.work, Part: s.workOnPhoto})
	return s
}

const (
	queuedAtOnce = 48
	// mostStarts is how many processes may die on a photo before it fails. All but the first had no other photo.
	mostStarts = 3
)

// update changes a batch's summary, and ends the batch with its last photo.
func (s *Batches) update(ctx context.Context, a *queue.Attempt, change func(*store.Change, *Summary) error) error {
	return a.Update(ctx, func(c *store.Change) error {
		b, err := s.Decode(c.Task)
		if err != nil {
			return err
		}
		if err := change(c, &b.Summary); err != nil {
			return err
		}
		if b.Summary.Photos > 0 && b.Summary.Done+b.Summary.Failed == b.Summary.Photos {
			c.State, b.Summary.SecondsLeft, b.Summary.Pace = store.Done, 0, Pace{}
		}
		return c.SetSummary(b.Summary)
	})
}

// queueNext reports the progress, and queues the jobs of n more photos.
func queueNext(ctx context.Context, a *queue.Attempt, c *store.Change, summary *Summary, n int) error {
	const mostEvents = 500
	ended := summary.Done + summary.Failed
	if n > 1 || ended%(summary.Photos/mostEvents+1) == 0 || ended == summary.Photos {
		c.Emit("stage", 0, queue.Stage{Stage: "Segmenting", Completed: int64(ended), Total: int64(summary.Photos)})
	}
	ids, err := c.NextPhotos(ctx, n)
	return cmp.Or(err, a.AddParts(ctx, c, ids))
}

func (s *Batches) weights(ctx context.Context, a *queue.Attempt, b Batch) (*model.Model, error) {
	m, err := s.models.Weights(ctx, b.Spec.Model)
	if err != nil {
		return nil, err
	}
	if err := s.engine.Ready(ctx, m, a.Downloading(ctx, hub.Backbone)); err != nil || !b.Spec.Precise {
		return m, err
	}
	_, err = s.engine.SAM(ctx, a.Downloading(ctx, hub.SAM))
	return m, err
}

func (s *Batches) work(ctx context.Context, a *queue.Attempt) error {
	b, err := s.Decode(a.Task)
	if err == nil && b.Summary.Photos == 0 {
		err = s.list(ctx, a, b.Spec)
	}
	if err == nil {
		_, err = s.weights(ctx, a, b)
	}
	if err != nil {
		return err
	}
	// Whoever still works on a photo of an earlier attempt cannot save it, so all of them are queued again.
	return s.update(ctx, a, func(c *store.Change, summary *Summary) error {
		summary.SecondsLeft, summary.Pace = 0, Pace{time.Now(), summary.Done + summary.Failed}
		return cmp.Or(c.RequeuePhotos(ctx), queueNext(ctx, a, c, summary, queuedAtOnce))
	})
}

func (s *Batches) workOnPhoto(ctx context.Context, a *queue.Attempt, id string) error {
	b, batchErr := s.Decode(a.Task)
	p, err := s.store.Photo(ctx, id)
	if err := cmp.Or(batchErr, err); err != nil {
		return err
	}
	err = s.segment(ctx, a, b, &p)
	ctx = context.WithoutCancel(ctx)
	if errors.As(err, new(engine.BadPhoto)) {
		p.State, p.Error, err = store.Failed, err.Error(), nil
	}
	if err == nil {
		err = s.update(ctx, a, func(c *store.Change, summary *Summary) error {
			summary.count(p.State)
			c.Crashes = 0
			return cmp.Or(c.SavePhoto(ctx, p), queueNext(ctx, a, c, summary, 1))
		})
	}
	if err != nil {
		s.abandon(ctx, p)
	}
	return err
}

// segment counts its start in the photo's row, so that a photo on which processes die is known.
func (s *Batches) segment(ctx context.Context, a *queue.Attempt, b Batch, p *store.Photo) error {
	switch {
	case p.State == store.Failed:
		return engine.Blame(errors.New(p.Error))
	case p.Problem != "":
		return engine.Blame(errors.New(p.Problem))
	case p.Starts >= mostStarts:
		return engine.Blame(fmt.Errorf("streetcut died %d times on this photo; check that the machine has enough memory", mostStarts))
	case p.Starts > 0:
		s.alone.Lock()
		defer s.alone.Unlock()
	default:
		s.alone.RLock()
		defer s.alone.RUnlock()
	}
	m, err := s.weights(ctx, a, b)
	if err != nil {
		return err
	}
	file := s.store.PhotoPath(p.ID, store.PhotoFile)
	if p.Frame != nil {
		err = saveFrame(ctx, *p.Frame, a.Path(p.Source), file)
	} else {
		err = s.store.MoveSource(*p)
	}
	if err == nil {
		err = s.store.CountStart(ctx, p.ID, 1)
	}
	if err != nil {
		return err
	}
	defer func() { _ = s.store.CountStart(context.WithoutCancel(ctx), p.ID, -1) }() // if it fails, the photo is only taken alone
	return s.engine.SegmentFile(ctx, m, file, b.Spec.Knowing(p.Projection), func(found *engine.Found) error {
		defer found.Analysis.Release()
		if p.Meta != (photo.Meta{}) { // it was located when it was listed
			found.Meta = found.OverruledBy(&p.Meta)
		}
		return photos.Record(p, s.store.PhotoPath(p.ID, ""), found, b.Spec.Instances)
	})
}

// abandon removes the result of a photo that was not saved, or all its files if it has been deleted meanwhile.
func (s *Batches) abandon(ctx context.Context, p store.Photo) {
	now, err := s.store.Photo(ctx, p.ID)
	if fault.KindOf(err) == fault.NotFound {
		_ = os.RemoveAll(s.store.PhotoPath(p.ID, ""))
	} else if err == nil && len(p.Steps) > 0 && !slices.Contains(now.Steps, p.Step()) {
		_ = os.Remove(s.store.PhotoPath(p.ID, p.Step().File))
	}
}

// count adds a photo that has ended in a state.
func (s *Summary) count(state store.State) {
	if state == store.Done {
		s.Done++
	} else {
		s.Failed++
	}
	ended := s.Done + s.Failed
	s.SecondsLeft = max(0, time.Since(s.Pace.Since).Seconds()*float64(s.Photos-ended)/float64(ended-s.Pace.Ended))
}
