package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

var errStale = errors.New("the task has passed to another worker")

// turn is one worker's hold on a task.
type turn struct {
	*Queue
	task store.Task // as it was when the turn began

	mu       sync.Mutex
	stage    Stage
	reported time.Time
}

// take works on a task unless its turn has passed or has been taken.
func (q *Queue) take(ctx context.Context, ticket ticket) error {
	task, err := q.Store.Update(context.WithoutCancel(ctx), ticket.Task, func(c *store.Change) error {
		if c.Turn != ticket.Turn || c.State != store.Queued {
			return errStale
		}
		c.State, c.Beat = store.Running, c.Beat+1
		return nil
	})
	if err == nil {
		err = (&turn{Queue: q, task: task}).run(ctx)
	}
	if errors.Is(err, errStale) || errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

func (t *turn) run(ctx context.Context) error {
	log := t.log.With("kind", t.task.Kind, "id", t.task.ID, "name", t.task.Name)
	log.Info("task started")
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	stopBeating := t.beat(ctx, interrupt)
	failure := t.guard(func() error { return t.kinds[t.task.Kind].work(ctx, t) })
	stopBeating()

	interrupted := ctx.Err() != nil && errors.Is(failure, context.Canceled) || errors.Is(failure, store.ErrDatabase)
	var state store.State
	err := t.update(ctx, func(c *store.Change) error {
		defer func() { state = c.State }()
		switch {
		case failure == nil:
			c.State = store.Done
		case interrupted:
			return t.release(context.WithoutCancel(ctx), c)
		default:
			c.State, c.Error = store.Failed, disk.Explain(failure).Error()
		}
		return nil
	})
	switch {
	case errors.Is(err, store.ErrNotFound): // deleted meanwhile, and this turn may have written since
		return os.RemoveAll(t.Store.Dir(t.task.ID))
	case err != nil:
		log.Warn("task lost", "error", err)
	case state == store.Failed:
		log.Error("task failed", "error", failure)
	default:
		log.Info("task " + string(state))
	}
	return err
}

// release gives a task whose worker has left the state that was asked for, or else queues it again.
func (q *Queue) release(ctx context.Context, c *store.Change) error {
	switch c.State {
	case store.Pausing:
		c.State, c.Turn = store.Paused, c.Turn+1
	case store.Stopping:
		c.State, c.Turn = store.Stopped, c.Turn+1
	default:
		return q.enqueue(ctx, c)
	}
	return nil
}

// guard turns a panic into an error, so that it fails one task alone.
func (t *turn) guard(work func() error) error {
	err := fault.Guard(work)
	if p, panicked := errors.AsType[*fault.Panic](err); panicked {
		t.log.Error("panic", "id", t.task.ID, "value", p.Value, "stack", p.Stack)
	}
	return err
}

// beat shows that the worker lives until stop is called, and interrupts it when it is no longer wanted.
func (t *turn) beat(ctx context.Context, interrupt func()) (stop func()) {
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for tick := time.Tick(min(t.Patience/8, 500*time.Millisecond)); ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			err := t.update(ctx, func(c *store.Change) error {
				if c.Beat++; c.State != store.Running {
					interrupt()
				}
				return nil
			})
			if err != nil && !errors.Is(err, store.ErrDatabase) {
				interrupt()
			}
		}
	})
	return func() { close(stopped); beating.Wait() }
}

// update changes the task if this is still its turn. It outlasts the context, so that interrupted
// work can be saved.
func (t *turn) update(ctx context.Context, change func(*store.Change) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	_, err := t.Store.Update(ctx, t.task.ID, func(c *store.Change) error {
		if c.Turn != t.task.Turn {
			return errStale
		}
		return change(c)
	})
	return err
}

// summarise replaces the task's summary.
func (t *turn) summarise(ctx context.Context, summary any) error {
	return t.update(ctx, func(c *store.Change) (err error) {
		c.Summary, err = json.Marshal(summary)
		return err
	})
}

// Stage is the event of type "stage": how far a part of the work is.
type Stage struct {
	Stage     string `json:"stage"`
	Completed int64  `json:"completed"`
	Total     int64  `json:"total"` // not above 0 if unknown
	Bytes     bool   `json:"bytes,omitempty"`
}

// report emits a stage, but not more often than an eye can follow, or about 500 times in all. It is
// safe for concurrent use. A report that fails is dropped, and the heartbeat finds the cause.
func (t *turn) report(ctx context.Context, s Stage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	small := time.Since(t.reported) < 300*time.Millisecond || 500*(s.Completed-t.stage.Completed) < s.Total
	if s == t.stage || s.Stage == t.stage.Stage && s.Completed != s.Total && small {
		return
	}
	t.stage, t.reported = s, time.Now()
	_ = t.update(ctx, func(c *store.Change) error {
		c.Emit("stage", 0, s)
		return nil
	})
}

// transfer returns a function that reports a stage that is counted in bytes.
func (t *turn) transfer(ctx context.Context, stage string) func(done, total int64) {
	return func(done, total int64) { t.report(ctx, Stage{stage, done, total, true}) }
}

// own returns the name, within the task's folder, of a file that only this turn writes.
func (t *turn) own(name string) string { return path.Join(strconv.FormatInt(t.task.Turn, 10), name) }

func (t *turn) path(name string) string { return t.File(t.task.ID, name) }

// File returns the path of a file that a task's summary or events name.
func (q *Queue) File(id, name string) string {
	return filepath.Join(q.Store.Dir(id), filepath.FromSlash(name))
}

// write makes one of the turn's files, and returns its name.
func (t *turn) write(name string, write func(io.Writer) error) (string, error) {
	return t.own(name), disk.Write(t.path(t.own(name)), write)
}

func (t *turn) writeJSON(name string, value any) (string, error) {
	return t.write(name, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

// discardEarlier removes what earlier turns left under names that match a pattern, but for some files.
// It frees space and no more, so it may fail.
func (t *turn) discardEarlier(pattern string, keep ...string) {
	for earlier := range t.task.Turn {
		dir := strconv.FormatInt(earlier, 10)
		entries, _ := os.ReadDir(t.path(dir))
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if matches, _ := path.Match(pattern, entry.Name()); matches && !slices.Contains(keep, name) {
				_ = os.RemoveAll(t.path(name))
			}
		}
	}
}
