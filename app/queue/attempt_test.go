package queue

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

func queueIn(t *testing.T, dir string) *Queue {
	t.Helper()
	s := sure.Get(store.Open(t.Context(), dir, ""))
	t.Cleanup(func() { sure.OK(t, s.Close()) })
	return sure.Get(New(s, slog.New(slog.DiscardHandler)))
}

// working has a queue work until the test ends.
func working(t *testing.T, q *Queue) {
	var worker sync.WaitGroup
	worker.Go(func() { q.Work(t.Context()) })
	t.Cleanup(worker.Wait)
}

// reaches waits until a task has a state.
func reaches(t *testing.T, q *Queue, task store.Task, state store.State) store.Task {
	t.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if task = sure.Get(q.Store.Task(t.Context(), task.ID)); task.State == state {
			return task
		}
		if task.State.Ended() || time.Since(start) > time.Minute {
			t.Fatalf("%s is %s (%s), not %s", task.Name, task.State, task.Error, state)
		}
	}
}

// pretend registers a kind of work, and returns a function that starts one.
func pretend(t *testing.T, q *Queue, work func(context.Context, *Attempt) error) func(name string) store.Task {
	q.Register(Kind{Name: store.Run, AtOnce: 1, Work: work, SavesWork: true})
	return func(name string) store.Task {
		return sure.Get(Tasks[any, any]{q, store.Run}.Create(t.Context(), name, "", nil, nil))
	}
}

func TestAPanicFailsOneTaskAlone(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	start := pretend(t, q, func(_ context.Context, a *Attempt) error {
		if a.Task.Name == "faulty" {
			panic("a bug")
		}
		return nil
	})
	faulty, sound := start("faulty"), start("sound")
	working(t, q)
	if faulty = reaches(t, q, faulty, store.Failed); faulty.Error != "internal error: a bug" {
		t.Errorf("it failed with %q", faulty.Error)
	}
	reaches(t, q, sound, store.Done)
}

// untilInterrupted is work that saves a file when it is interrupted.
func untilInterrupted(ctx context.Context, a *Attempt) error {
	<-ctx.Done()
	name, err := a.Write("saved", func(io.Writer) error { return nil })
	return errors.Join(ctx.Err(), err, a.Summarise(ctx, name))
}

func TestPauseResumeAndStop(t *testing.T) {
	t.Parallel()
	q, ctx := queueIn(t, t.TempDir()), t.Context()
	start := pretend(t, q, untilInterrupted)
	first := start("first")
	working(t, q)
	reaches(t, q, first, store.Running)
	waiting := start("waiting")
	if state := sure.Get(q.Stop(ctx, waiting.ID)).State; state != store.Stopped {
		t.Errorf("a task that was waiting is %s", state)
	}

	sure.Get(q.Pause(ctx, first.ID))
	if saved := string(reaches(t, q, first, store.Paused).Summary); saved != `"1/saved"` {
		t.Errorf("the pause saved %s", saved)
	}
	sure.Get(q.Resume(ctx, first.ID))
	reaches(t, q, first, store.Running)
	sure.Get(q.Stop(ctx, first.ID))
	reaches(t, q, first, store.Stopped)
	_, err := q.Resume(ctx, first.ID)
	sure.Refused(t, err, "cannot be resumed: its state is stopped")
}

func TestDeletingARunningTaskLeavesNoFiles(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	task := pretend(t, q, untilInterrupted)("doomed")
	taken := make(chan error)
	go func() { taken <- q.take(t.Context(), job{Task: task.ID, Attempt: task.Attempt}) }()
	reaches(t, q, task, store.Running)
	sure.OK(t, errors.Join(q.Delete(t.Context(), task.ID), <-taken))
	if _, err := os.Stat(q.Store.TaskPath(task.ID, "")); err == nil {
		t.Error("its folder is still there")
	}
}

func TestAWorkerThatWasGivenUpChangesNothing(t *testing.T) {
	t.Parallel()
	q, ctx := queueIn(t, t.TempDir()), t.Context()
	task := pretend(t, q, nil)("slow")
	for crashes := 1; crashes <= mostCrashes; crashes++ {
		task = sure.Get(q.Store.Update(ctx, task.ID, func(c *store.Change) error { c.State = store.Running; return nil }))
		late := &Attempt{queue: q, Task: task}
		sure.OK(t, q.rescue(ctx, task))
		if err := late.Summarise(ctx, "late"); !errors.Is(err, errSuperseded) {
			t.Errorf("its write gave %v", err)
		}
		if task = sure.Get(q.Store.Task(ctx, task.ID)); crashes < mostCrashes && task.State != store.Queued {
			t.Errorf("after %d crashes it is %s", crashes, task.State)
		}
	}
	if task.State != store.Failed || !strings.Contains(task.Error, "enough memory") {
		t.Errorf("in the end it is %s: %s", task.State, task.Error)
	}
}

func TestATaskThatWaitsIsNotRescued(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	task := pretend(t, q, nil)("waiting")
	sure.OK(t, q.rescue(t.Context(), task))
	if after := sure.Get(q.Store.Task(t.Context(), task.ID)); after.Attempt != task.Attempt || after.Crashes != 0 {
		t.Errorf("got %+v", after)
	}
}

func TestTheQueueIsBounded(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	for range MaxUnfinished {
		sure.Get(q.Store.Create(t.Context(), store.NewID(), store.Run, nil, func(c *store.Change) error { c.State = store.Paused; return nil }))
	}
	_, err := Tasks[any, any]{q, store.Run}.Create(t.Context(), "one more", "", nil, nil)
	sure.Refused(t, err, "limit of 200 tasks")
}

func TestWorkIsTriedAgainAfterAnOutageButNotForEver(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	start := pretend(t, q, func(_ context.Context, a *Attempt) error {
		if a.Task.Name == "passing" && a.Task.Attempt > 2 {
			return nil
		}
		return store.Failure(errors.New("no answer"))
	})
	passing, lasting := start("passing"), start("lasting")
	working(t, q)
	reaches(t, q, passing, store.Done)
	if lasting = reaches(t, q, lasting, store.Failed); !strings.Contains(lasting.Error, "no answer") {
		t.Errorf("it failed with %q", lasting.Error)
	}
}
