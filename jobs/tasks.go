package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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

// Conflict is the error of a request that the present state of things does not allow.
type Conflict string

func (c Conflict) Error() string { return string(c) }

// Record is a task with its spec and its summary decoded.
type Record[Spec, Summary any] struct {
	store.Task
	Spec    Spec    `json:"spec"`
	Summary Summary `json:"summary"`
}

func decode[Spec, Summary any](t store.Task) (r Record[Spec, Summary], err error) {
	r.Task = t
	return r, errors.Join(json.Unmarshal(t.Spec, &r.Spec), json.Unmarshal(t.Summary, &r.Summary))
}

// Task returns a task if it is of the given kind.
func (q *Queue) Task(ctx context.Context, kind store.Kind, id string) (store.Task, error) {
	t, err := q.Store.Task(ctx, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && t.Kind != kind {
		return t, fmt.Errorf("the %s %q %w", noun(kind), id, store.ErrNotFound)
	}
	return t, err
}

func noun(kind store.Kind) string { return strings.Replace(string(kind), "dataset", "data set", 1) }

func get[Spec, Summary any](ctx context.Context, q *Queue, kind store.Kind, id string) (r Record[Spec, Summary], err error) {
	t, err := q.Task(ctx, kind, id)
	if err != nil {
		return r, err
	}
	return decode[Spec, Summary](t)
}

func list[Spec, Summary any](ctx context.Context, q *Queue, kind store.Kind) ([]Record[Spec, Summary], error) {
	tasks, err := q.Store.Tasks(ctx, kind)
	records := make([]Record[Spec, Summary], len(tasks))
	for i := 0; i < len(tasks) && err == nil; i++ {
		records[i], err = decode[Spec, Summary](tasks[i])
	}
	return records, err
}

func (q *Queue) readJSON(id, name string, into any) error {
	data, err := os.ReadFile(q.File(id, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// nameOr checks a name that a user gave, and takes the other one if it is blank.
func nameOr(given, otherwise string) (string, error) {
	given = strings.TrimSpace(given)
	if given == "" && otherwise == "" || utf8.RuneCountInString(given) > MaxName {
		return "", fault.Malformed.Errorf("a name has 1 to %d characters", MaxName)
	}
	return cmp.Or(given, fmt.Sprintf("%.*s", MaxName, otherwise)), nil
}

// create adds a task and its job in one transaction.
func (q *Queue) create(ctx context.Context, id string, kind store.Kind, name string, spec any) (store.Task, error) {
	unfinished, err := q.Store.Unfinished(ctx)
	if err != nil {
		return store.Task{}, err
	}
	if len(unfinished) >= MaxUnfinished {
		return store.Task{}, Conflict(fmt.Sprintf("the queue is at its limit of %d tasks; wait for some, or delete them", MaxUnfinished))
	}
	return q.Store.Create(ctx, id, kind, spec, func(c *store.Change) error {
		c.Name = name
		return q.enqueue(ctx, c)
	})
}

// Rename changes a task's name.
func (q *Queue) Rename(ctx context.Context, id, name string) (store.Task, error) {
	return q.Store.Update(ctx, id, func(c *store.Change) (err error) {
		c.Name, err = nameOr(name, "")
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
		idle := c.State == store.Queued || c.State == store.Paused
		if c.State = wish; idle {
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
			return q.enqueue(ctx, c)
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
	return Conflict(fmt.Sprintf("the %s cannot be %s: its state is %s", noun(t.Kind), verb, t.State))
}

// Delete removes a task and its files, unless another still needs it.
func (q *Queue) Delete(ctx context.Context, id string) error {
	if err := q.unneeded(ctx, id); err != nil {
		return err
	}
	return q.Store.Delete(ctx, id)
}

// unneeded returns a Conflict if an unfinished task works with a data set or a model.
func (q *Queue) unneeded(ctx context.Context, id string) error {
	tasks, err := q.Store.Unfinished(ctx)
	for _, t := range tasks {
		var uses struct {
			Datasets             []string
			Dataset, From, Model string
		}
		if err := json.Unmarshal(t.Spec, &uses); err != nil {
			return err
		}
		if slices.Contains(append(uses.Datasets, uses.Dataset, uses.From, uses.Model), id) {
			return Conflict(fmt.Sprintf("the %s %q still needs it; stop or delete that first", noun(t.Kind), t.Name))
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
		if err := q.take(ctx, ticket{task.ID, task.Turn}); err != nil {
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
	if <-worked; err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if ended.State != store.Done {
		return errors.New(cmp.Or(ended.Error, "it was stopped"))
	}
	return nil
}
