package handlers

import (
	"context"
	"net/http"
	"runtime"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	maxQueued = 32      // pieces of work that run or wait
	workBytes = 2 << 30 // the memory that running work may ask for
	maxAtOnce = 4       // each piece uses all cores, so more would only delay the first
)

// queue admits interactive work in order, by the memory that it will need.
type queue struct {
	memory *semaphore.Weighted

	mu     sync.Mutex
	queued int
	idle   chan struct{} // closed while nothing is queued
}

func newQueue() *queue {
	q := &queue{memory: semaphore.NewWeighted(workBytes), idle: make(chan struct{})}
	close(q.idle)
	return q
}

// run waits for its turn and does the work, or refuses if too much is waiting. The work must not
// call run.
func (q *queue) run(ctx context.Context, bytes int64, work func() error) error {
	if !q.join() {
		return Refuse(http.StatusServiceUnavailable, "the server is busy with %d other requests; try again in a few seconds", maxQueued)
	}
	defer q.leave()
	bytes = min(max(bytes, workBytes/maxAtOnce), workBytes)
	if err := q.memory.Acquire(ctx, bytes); err != nil {
		return err
	}
	defer q.memory.Release(bytes)
	if bytes > workBytes/2 {
		defer runtime.GC() // or its garbage would still be there when the next takes as much
	}
	return work()
}

func (q *queue) join() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queued == maxQueued {
		return false
	}
	if q.queued++; q.queued == 1 {
		q.idle = make(chan struct{})
	}
	return true
}

func (q *queue) leave() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queued--; q.queued == 0 {
		close(q.idle)
	}
}

// wait blocks until nothing is queued.
func (q *queue) wait(ctx context.Context) error {
	q.mu.Lock()
	idle := q.idle
	q.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// queued is queue.run for work that has a value.
func queued[V any](ctx context.Context, q *queue, bytes int64, work func() (V, error)) (value V, err error) {
	err = q.run(ctx, bytes, func() (err error) {
		value, err = work()
		return err
	})
	return value, err
}
