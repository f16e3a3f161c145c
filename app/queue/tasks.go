package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// The limits on requests.
const (
	MaxName       = 200 // characters
	MaxUnfinished = 200 // tasks
)

// Record is a task with its spec and its summary decoded.
type Record[Spec, Summary any] struct {
	store.Task
	Spec    Spec    `json:"spec"`
	Summary Summary `json:"summary"`
}

// Tasks are those of one kind.
type Tasks[Spec, Summary any] struct {
	Queue *Queue
	Kind  store.Kind
}

// Decode reads a task's spec and summary.
func (Tasks[Spec, Summary]) Decode(t store.Task) (r Record[Spec, Summary], err error) {
	r.Task = t
	err = errors.Join(json.Unmarshal(t.Spec, &r.Spec), json.Unmarshal(t.Summary, &r.Summary))
	return r, err
}

// Get returns one.
func (ts Tasks[Spec, Summary]) Get(ctx context.Context, id string) (r Record[Spec, Summary], err error) {
	t, err := ts.Queue.Task(ctx, ts.Kind, id)
	if err != nil {
		return r, err
	}
	return ts.Decode(t)
}

// List returns all of them, newest first.
func (ts Tasks[Spec, Summary]) List(ctx context.Context) ([]Record[Spec, Summary], error) {
	tasks, err := ts.Queue.Store.Tasks(ctx, ts.Kind)
	records := make([]Record[Spec, Summary], len(tasks))
	for i := 0; i < len(tasks) && err == nil; i++ {
		records[i], err = ts.Decode(tasks[i])
	}
	return records, err
}

// Create adds a task and its job in one transaction. It is named as by NameOr. A draft, if there is
// one, becomes its folder.
func (ts Tasks[Spec, Summary]) Create(ctx context.Context, name, otherwise string, spec Spec, draft *store.Draft) (t store.Task, err error) {
	q := ts.Queue
	name, nameErr := NameOr(name, otherwise)
	unfinished, err := q.Store.Unfinished(ctx)
	if err := cmp.Or(nameErr, err); err != nil {
		return t, err
	}
	if len(unfinished) >= MaxUnfinished {
		return t, fault.Conflict.Errorf("the queue is at its limit of %d tasks; wait for some, or delete them", MaxUnfinished)
	}
	if draft == nil {
		draft = new(q.Store.Begin())
	}
	err = draft.Keep(q.Store.TaskPath(draft.ID, ""), func() (err error) {
		t, err = q.Store.Create(ctx, draft.ID, ts.Kind, spec, func(c *store.Change) error {
			c.Name = name
			return q.Enqueue(ctx, c)
		})
		return err
	})
	return t, err
}

// Task returns a task if it is of the given kind.
func (q *Queue) Task(ctx context.Context, kind store.Kind, id string) (store.Task, error) {
	t, err := q.Store.Task(ctx, id)
	if fault.KindOf(err) == fault.NotFound || err == nil && t.Kind != kind {
		return t, store.NotFound(kind.Noun(), id)
	}
	return t, err
}

// NameOr checks a name that a user gave, and takes the other one if it is blank.
func NameOr(given, otherwise string) (string, error) {
	given = strings.TrimSpace(given)
	if given == "" && otherwise == "" || utf8.RuneCountInString(given) > MaxName {
		return "", fault.Malformed.Errorf("a name has 1 to %d characters", MaxName)
	}
	return cmp.Or(given, fmt.Sprintf("%.*s", MaxName, otherwise)), nil
}

// Rename changes a task's name.
func (q *Queue) Rename(ctx context.Context, id, name string) (store.Task, error) {
	return q.Store.Update(ctx, id, func(c *store.Change) (err error) {
		c.Name, err = NameOr(name, "")
		return err
	})
}

// Pause has a task save its work and wait for Resume.
func (q *Queue) Pause(ctx context.Context, id string) (store.Task, error) {
	return q.halt(ctx, id, store.Pausing, "paused")
}

// Stop has a task save its work and end for good.
func (q *Queue) Stop(ctx context.Context, id string) (store.Task, error) {
	return q.halt(ctx, id, store.Stopping, "stopped")
}

func (q *Queue) halt(ctx context.Context, id string, wish store.State, verb string) (store.Task, error) {
	return q.Store.Update(ctx, id, func(c *store.Change) error {
		if c.State.Ended() || c.State == store.Stopping && wish != store.Stopping {
			return cannot(c.Task, verb)
		}
		atOnce := c.State == store.Queued || c.State == store.Paused || !q.kinds[c.Kind].SavesWork
		c.State = wish
		if atOnce {
			return q.release(ctx, c)
		}
		return nil
	})
}

// Resume queues a task that is paused or has failed.
func (q *Queue) Resume(ctx context.Context, id string) (store.Task, error) {
	return q.Store.Update(ctx, id, func(c *store.Change) error {
		switch c.State {
		case store.Paused, store.Failed:
			c.Crashes = 0
			return q.Enqueue(ctx, c)
		case store.Pausing: // a worker that has already been interrupted queues it again
			c.State = store.Running
		case store.Queued, store.Running:
		default:
			return cannot(c.Task, "resumed")
		}
		return nil
	})
}

func cannot(t store.Task, verb string) error {
	return fault.Conflict.Errorf("the %s cannot be %s: its state is %s", t.Kind.Noun(), verb, t.State)
}

// Delete removes a task and its files, unless another still needs it.
func (q *Queue) Delete(ctx context.Context, id string) error {
	if err := q.Unneeded(ctx, id); err != nil {
		return err
	}
	// Its workers must not find its photos gone. On a full disk this fails, and they stop by themselves.
	_, _ = q.Store.Update(ctx, id, func(c *store.Change) error {
		if !c.State.Ended() {
			supersede(c, store.Stopped, "")
		}
		return nil
	})
	return q.Store.DeleteTask(ctx, id)
}

// Unneeded returns a Conflict if an unfinished task works with a data set, a batch or a model.
func (q *Queue) Unneeded(ctx context.Context, id string) error {
	tasks, err := q.Store.Unfinished(ctx)
	for _, t := range tasks {
		var uses struct {
			Datasets                     []string
			Dataset, From, Model, Source string
		}
		if err := json.Unmarshal(t.Spec, &uses); err != nil {
			return err
		}
		if slices.Contains(append(uses.Datasets, uses.Dataset, uses.From, uses.Model, uses.Source), id) {
			return fault.Conflict.Errorf("the %s %q still needs it; stop or delete that first", t.Kind.Noun(), t.Name)
		}
	}
	return err
}

// Await works on a queued task here and now, unless a worker is first, and shows its stages until it
// has ended. A task that fails gives its error.
func (q *Queue) Await(ctx context.Context, task store.Task, show func(Stage)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	worked := make(chan struct{})
	go func() {
		defer close(worked)
		if err := q.take(ctx, job{Task: task.ID, Attempt: task.Attempt}); err != nil {
			cancel(err)
		}
	}()
	ended, err := q.Store.Follow(ctx, task.ID, 0, func(e store.Event) (err error) {
		if e.Type == "stage" {
			var s Stage
			err = json.Unmarshal(e.Body, &s)
			show(s)
		}
		return err
	})
	<-worked
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if ended.State != store.Done {
		return errors.New(cmp.Or(ended.Error, "it was stopped"))
	}
	return nil
}
