package queue

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"streetcut/app/budget"
	"streetcut/data/disk"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

var errSuperseded = errors.New("the task has been halted or deleted, or has passed to another worker")

// Attempt is one worker's hold on a task.
type Attempt struct {
	Task store.Task // as it was when the worker took it

	queue    *Queue
	mu       sync.Mutex
	stage    Stage
	reported time.Time
}

// take works on a job, unless its attempt has been superseded or taken.
func (q *Queue) take(ctx context.Context, j job) error {
	a := &Attempt{queue: q, Task: store.Task{ID: j.Task, Attempt: j.Attempt}}
	err := a.Update(ctx, func(c *store.Change) error {
		if j.Part == "" && c.State != store.Queued || j.Part != "" && c.State != store.Running {
			return errSuperseded
		}
		c.State, c.Heartbeat = store.Running, c.Heartbeat+1
		a.Task = c.Task
		return nil
	})
	if err == nil {
		err = a.run(budget.InBackground(ctx), j.Part)
	}
	if !errors.Is(err, errSuperseded) {
		return err
	}
	if _, err := q.Store.Task(context.WithoutCancel(ctx), j.Task); fault.KindOf(err) == fault.NotFound {
		return os.RemoveAll(a.Path("")) // the worker may have written since it was deleted
	}
	return nil
}

func (a *Attempt) run(ctx context.Context, part string) error {
	kind, log := a.queue.kinds[a.Task.Kind], a.queue.log.With("kind", a.Task.Kind, "id", a.Task.ID, "name", a.Task.Name)
	work := kind.Work
	if part == "" {
		log.Info("task started")
	} else {
		work = func(ctx context.Context, a *Attempt) error { return kind.Part(ctx, a, part) }
	}
	ctx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	stopHeartbeat := a.heartbeat(ctx, interrupt)
	failure := disk.Explain(fault.Guard(func() error { return work(ctx, a) }))
	stopHeartbeat()
	if p, panicked := errors.AsType[*fault.Panic](failure); panicked {
		log.Error("panic", "value", p.Value, "stack", p.Stack)
	}
	if failure == nil && kind.Part != nil {
		return nil
	}

	interrupted := ctx.Err() != nil && errors.Is(failure, context.Canceled)
	var state store.State
	end := func(c *store.Change) (err error) {
		switch {
		case failure == nil:
			c.State = store.Done
		case interrupted:
			err = a.queue.release(context.WithoutCancel(ctx), c)
		case fault.KindOf(failure) == fault.Unavailable && c.Crashes < mostCrashes:
			c.Crashes++
			err = a.queue.release(context.WithoutCancel(ctx), c)
		default:
			supersede(c, store.Failed, failure.Error())
			return c.SetFinal(errors.As(failure, new(final)))
		}
		state = c.State
		return err
	}
	err := a.queue.Store.Insist(func() error { return a.Update(ctx, end) })
	switch {
	case errors.Is(err, errSuperseded):
	case err != nil:
		log.Warn("task lost", "error", err)
	case state == store.Failed:
		log.Error("task failed", "error", failure)
	default:
		log.Info("task " + string(state))
	}
	return err
}

// supersede gives a task a state, and why it has failed if it has. Its workers can then write no more.
func supersede(c *store.Change, state store.State, failure string) {
	c.State, c.Error, c.Attempt = state, failure, c.Attempt+1
}

// release gives a task whose worker has left the state that was asked for, or else queues it again.
func (q *Queue) release(ctx context.Context, c *store.Change) error {
	switch c.State {
	case store.Pausing:
		supersede(c, store.Paused, "")
	case store.Stopping:
		supersede(c, store.Stopped, "")
	default:
		return q.Enqueue(ctx, c)
	}
	return nil
}

// heartbeat shows that the worker lives until stop is called, and interrupts it when it is no longer wanted.
func (a *Attempt) heartbeat(ctx context.Context, interrupt func()) (stop func()) {
	stopped := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() {
		for tick := time.Tick(min(a.queue.Patience/8, 500*time.Millisecond)); ; {
			select {
			case <-stopped:
				return
			case <-tick:
			}
			err := a.Update(ctx, func(c *store.Change) error {
				c.Heartbeat++
				if c.State != store.Running {
					interrupt()
				}
				return nil
			})
			if errors.Is(err, errSuperseded) {
				interrupt()
			}
		}
	})
	return func() { close(stopped); beating.Wait() }
}

// Update changes the task if this is still its attempt. It outlasts the context, so that interrupted
// work can be saved.
func (a *Attempt) Update(ctx context.Context, change func(*store.Change) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	_, err := a.queue.Store.Update(ctx, a.Task.ID, func(c *store.Change) error {
		if c.Attempt != a.Task.Attempt {
			return errSuperseded
		}
		return change(c)
	})
	if fault.KindOf(err) == fault.NotFound {
		return errSuperseded
	}
	return err
}

// AddParts queues a job for each, within an Update.
func (a *Attempt) AddParts(ctx context.Context, c *store.Change, parts []string) (err error) {
	for _, part := range parts {
		err = cmp.Or(err, a.queue.insert(ctx, c, part, &river.InsertOpts{Queue: partsQueue}))
	}
	return err
}

// Summarise replaces the task's summary.
func (a *Attempt) Summarise(ctx context.Context, summary any) error {
	return a.Update(ctx, func(c *store.Change) error { return c.SetSummary(summary) })
}

// Stage is the event of type "stage": how far a part of the work is.
type Stage struct {
	Stage     string `json:"stage"`
	Completed int64  `json:"completed"`
	Total     int64  `json:"total"` // not above 0 if unknown
	Bytes     bool   `json:"bytes,omitempty"`
}

// Count reports a stage of so many items. A total of 0 is unknown.
func (a *Attempt) Count(ctx context.Context, stage string, done, total int) {
	a.report(ctx, Stage{stage, int64(done), int64(total), false})
}

// Transfer returns a function that reports a stage that is counted in bytes.
func (a *Attempt) Transfer(ctx context.Context, stage string) func(done, total int64) {
	return func(done, total int64) { a.report(ctx, Stage{stage, done, total, true}) }
}

// Downloading is Transfer for a network.
func (a *Attempt) Downloading(ctx context.Context, w hub.Weights) func(done, total int64) {
	return a.Transfer(ctx, "Downloading "+w.Title)
}

// report emits a stage, but not more often than an eye can follow, or about 500 times in all. It is
// safe for concurrent use. A report that fails is dropped, and the heartbeat finds the cause.
func (a *Attempt) report(ctx context.Context, s Stage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	small := time.Since(a.reported) < 300*time.Millisecond || 500*(s.Completed-a.stage.Completed) < s.Total
	if s == a.stage || s.Stage == a.stage.Stage && s.Completed != s.Total && small {
		return
	}
	a.stage, a.reported = s, time.Now()
	_ = a.Update(ctx, func(c *store.Change) error {
		c.Emit("stage", 0, s)
		return nil
	})
}

// Own returns the name, within the task's folder, of a file that only this attempt writes.
func (a *Attempt) Own(name string) string {
	return path.Join(strconv.FormatInt(a.Task.Attempt, 10), name)
}

// Path returns that of a file in the task's folder.
func (a *Attempt) Path(name string) string { return a.queue.Store.TaskPath(a.Task.ID, name) }

// Write makes one of the attempt's own files, and returns its name.
func (a *Attempt) Write(name string, write func(io.Writer) error) (string, error) {
	return a.Own(name), disk.Write(a.Path(a.Own(name)), write)
}

// DiscardEarlier removes what earlier attempts left under names that match a pattern, but for some files.
// It frees space and no more, so it may fail.
func (a *Attempt) DiscardEarlier(pattern string, keep ...string) {
	for earlier := range a.Task.Attempt {
		dir := strconv.FormatInt(earlier, 10)
		entries, _ := os.ReadDir(a.Path(dir))
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if matches, _ := path.Match(pattern, entry.Name()); matches && !slices.Contains(keep, name) {
				_ = os.RemoveAll(a.Path(name))
			}
		}
	}
}
