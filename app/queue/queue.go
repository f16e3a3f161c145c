// Package queue does long work as River jobs.
//
// Each piece of work is a task in the store. Queuing it starts a new attempt, which one worker takes.
// That worker writes files only in the attempt's own folder, and changes the task only while the attempt
// is still the current one, so a worker that was given up for dead can spoil nothing. A task whose
// workers all fall silent is queued again, and goes on from what it last saved.
package queue

import (
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"streetcut/app/budget"
	"streetcut/data/store"
)

// Kind says how tasks are worked on. Its functions return the context's error when they are interrupted.
type Kind struct {
	Name      store.Kind
	AtOnce    int // in one process
	Work      func(context.Context, *Attempt) error
	SavesWork bool // a task that is paused or stopped waits until Work has returned
	// Part, if set, works on one of the jobs that Attempt.AddParts has queued, in any process. The task
	// then goes on after Work, until a part ends it.
	Part func(ctx context.Context, a *Attempt, part string) error
}

// DefaultPatience outlasts the stalls of a busy laptop, and still has a killed run go on within seconds.
const DefaultPatience = 12 * time.Second

// Queue starts, steers and works on tasks.
type Queue struct {
	Store *store.Store
	// Patience is how long a worker may be silent before its task is given to another. Set it before Work.
	Patience time.Duration

	log   *slog.Logger
	river *river.Client[*sql.Tx]
	kinds map[store.Kind]Kind
}

// job is the River job of an attempt, or of one part of it.
type job struct {
	Task    string `json:"task"`
	Attempt int64  `json:"turn"` // the name is stored
	Part    string `json:"part,omitempty"`
}

func (job) Kind() string { return "task" }

// partsQueue is River's queue of the parts. Each kind has another, of its own name.
const partsQueue = "parts"

// New returns the queue of a store.
func New(s *store.Store, log *slog.Logger) (q *Queue, err error) {
	q = &Queue{Store: s, Patience: DefaultPatience, log: log, kinds: map[store.Kind]Kind{}}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, j *river.Job[job]) error { return q.take(ctx, j.Args) }))
	q.river, err = river.NewClient(s.Driver, &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{partsQueue: {MaxWorkers: budget.BackgroundAtOnce}},
		JobTimeout: -1, MaxAttempts: 1, FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 300 * time.Millisecond,
		Logger: slog.New(warnings{log.Handler()}),
	})
	return q, err
}

// Register adds a kind of task, before Work.
func (q *Queue) Register(k Kind) {
	q.kinds[k.Name] = k
	if err := q.river.Queues().Add(string(k.Name), river.QueueConfig{MaxWorkers: k.AtOnce}); err != nil {
		panic(err) // the kind has been registered before
	}
}

// saveWithin is how long tasks get to save their work when the process is told to end.
const saveWithin = 4 * time.Second

// Work takes tasks until the context ends. They then save their work and go back in the queue.
func (q *Queue) Work(ctx context.Context) {
	// River writes when it starts. On a full disk the server must answer all the same, so that things can be deleted.
	for err := q.river.Start(ctx); err != nil; err = q.river.Start(ctx) {
		q.log.Warn("no tasks can be taken yet", "error", err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(q.Patience / 4):
		}
	}
	q.watch(ctx)
	select {
	case <-q.river.Stopped():
	case <-time.After(saveWithin):
		q.log.Warn("a task did not stop in time; it will go on from what it last saved")
	}
}

// Enqueue starts a new attempt, which ends the one before it.
func (q *Queue) Enqueue(ctx context.Context, c *store.Change) error {
	supersede(c, store.Queued, "")
	priority := 2
	if c.Attempt > 1 {
		priority = 1 // interrupted work goes before new work
	}
	return q.insert(ctx, c, "", &river.InsertOpts{Queue: string(c.Kind), Priority: priority})
}

func (q *Queue) insert(ctx context.Context, c *store.Change, part string, options *river.InsertOpts) error {
	inserted, err := q.river.InsertTx(ctx, c.Tx, job{c.ID, c.Attempt, part}, options)
	if err == nil {
		c.Job = inserted.Job.ID
	}
	return store.Failure(err)
}

// warnings leaves out River's account of its routine.
type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
