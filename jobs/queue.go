// Package jobs does long work as River jobs: importing data sets, training and evaluating.
//
// Each piece of work is a task in the store. Queuing it starts a new turn, which one worker takes.
// That worker writes files only in the turn's own folder, and changes the task only while the turn
// is still the current one, so a worker that was given up for dead can spoil nothing. A task whose
// worker falls silent is queued again, and goes on from what it last saved.
//
// A kind of task is an entry in Queue.kinds, a call that starts one with create or createFromZip,
// and a function that works on a turn. That function returns the context's error when it is
// interrupted, tells its progress with report, and saves with write and then summarise.
package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/data/store"
)

// The kinds of task. Each has a River queue of its name.
const (
	KindDataset    store.Kind = "dataset"
	KindRun        store.Kind = "run"
	KindEvaluation store.Kind = "evaluation"
)

// A kind says how tasks are worked on, and how many at once in one process.
type kind struct {
	work    func(context.Context, *turn) error
	workers int
}

// DefaultPatience outlasts the stalls of a busy laptop, and still has a killed run go on within seconds.
const DefaultPatience = 12 * time.Second

// Queue starts, steers and works on tasks. Set its fields before Work.
type Queue struct {
	Store *store.Store
	// Yield is called between small pieces of work, and may block to let other work go first.
	Yield func(context.Context)
	// KITTI is where KITTI's semantics set is fetched from.
	KITTI hub.File
	// Patience is how long a worker may be silent before its task is given to another.
	Patience time.Duration

	home  *home.Home
	log   *slog.Logger
	river *river.Client[*sql.Tx]
	kinds map[store.Kind]kind
	// correcting lets one correction be added at a time.
	correcting sync.Mutex
}

// Open opens the store, in the home folder or at a Postgres URL, and returns its queue.
func Open(ctx context.Context, h *home.Home, databaseURL string, log *slog.Logger) (*Queue, error) {
	s, err := store.Open(ctx, h.Dir, databaseURL)
	if err != nil {
		return nil, err
	}
	q := &Queue{
		Store: s, Yield: func(context.Context) {}, KITTI: hub.File{URL: KITTIAddress}, Patience: DefaultPatience,
		home: h, log: log,
		kinds: map[store.Kind]kind{
			KindDataset:    {importDataset, 2},
			KindRun:        {trainRun, 1},
			KindEvaluation: {evaluate, 1},
		},
	}
	config := &river.Config{
		Workers: river.NewWorkers(), Queues: map[string]river.QueueConfig{},
		JobTimeout: -1, FetchPollInterval: 300 * time.Millisecond, Logger: slog.New(warnings{log.Handler()}),
	}
	for name, k := range q.kinds {
		config.Queues[string(name)] = river.QueueConfig{MaxWorkers: k.workers}
	}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[ticket]) error {
		return q.take(ctx, job.Args)
	}))
	q.addBatches(config)
	if q.river, err = river.NewClient(s.Driver, config); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return q, nil
}

// Close closes the store. Work must have returned.
func (q *Queue) Close() error { return q.Store.Close() }

// saveWithin is how long tasks get to save their work when the process is told to end.
const saveWithin = 4 * time.Second

// Work takes tasks until the context ends. They then save their work and go back in the queue.
func (q *Queue) Work(ctx context.Context) error {
	if err := q.river.Start(ctx); err != nil {
		return err
	}
	q.discardAbandoned()
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { q.watch(ctx) })
	<-ctx.Done()
	select {
	case <-q.river.Stopped():
	case <-time.After(saveWithin):
		q.log.Warn("a task did not stop in time; it will go on from what it last saved")
	}
	return nil
}

// ticket is the River job of one turn.
type ticket struct {
	Task string `json:"task"`
	Turn int64  `json:"turn"`
}

func (ticket) Kind() string { return "task" }

// enqueue starts a new turn, which ends the one before it.
func (q *Queue) enqueue(ctx context.Context, c *store.Change) error {
	c.State, c.Error, c.Turn = store.Queued, "", c.Turn+1
	priority := 2
	if c.Turn > 1 {
		priority = 1 // interrupted work goes before new work
	}
	inserted, err := q.river.InsertTx(ctx, c.Tx, ticket{c.ID, c.Turn}, &river.InsertOpts{Queue: string(c.Kind), Priority: priority})
	if err == nil {
		c.Job = inserted.Job.ID
	}
	return store.Failure(err)
}

// warnings leaves out River's account of its routine.
type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
