package jobs

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"streetcut/data/store"
)

func TestAPanicFailsOneTaskAlone(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	start := pretend(t, q, func(_ context.Context, turn *turn) error {
		if turn.task.Name == "faulty" {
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
func untilInterrupted(ctx context.Context, turn *turn) error {
	<-ctx.Done()
	name, err := turn.write("saved", func(io.Writer) error { return nil })
	return errors.Join(ctx.Err(), err, turn.summarise(ctx, name))
}

func TestPauseResumeAndStop(t *testing.T) {
	t.Parallel()
	q, ctx := queueIn(t, t.TempDir()), t.Context()
	start := pretend(t, q, untilInterrupted)
	first := start("first")
	working(t, q)
	reaches(t, q, first, store.Running)
	waiting := start("waiting")
	if state := must(q.Stop(ctx, waiting.ID)).State; state != store.Stopped {
		t.Errorf("a task that was waiting is %s", state)
	}

	must(q.Pause(ctx, first.ID))
	if saved := string(reaches(t, q, first, store.Paused).Summary); saved != `"1/saved"` {
		t.Errorf("the pause saved %s", saved)
	}
	must(q.Resume(ctx, first.ID))
	reaches(t, q, first, store.Running)
	must(q.Stop(ctx, first.ID))
	reaches(t, q, first, store.Stopped)
	_, err := q.Resume(ctx, first.ID)
	refusedWith(t, err, "cannot be resumed: its state is stopped")
}

func TestDeletingARunningTaskLeavesNoFiles(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	task := pretend(t, q, untilInterrupted)("doomed")
	taken := make(chan error)
	go func() { taken <- q.take(t.Context(), ticket{task.ID, task.Turn}) }()
	reaches(t, q, task, store.Running)
	noError(t, errors.Join(q.Delete(t.Context(), task.ID), <-taken))
	if _, err := os.Stat(q.Store.Dir(task.ID)); err == nil {
		t.Error("its folder is still there")
	}
}

func TestAWorkerThatWasGivenUpChangesNothing(t *testing.T) {
	t.Parallel()
	q, ctx := queueIn(t, t.TempDir()), t.Context()
	task := pretend(t, q, nil)("slow")
	for crashes := 1; crashes <= mostCrashes; crashes++ {
		task = must(q.Store.Update(ctx, task.ID, func(c *store.Change) error { c.State = store.Running; return nil }))
		late := &turn{Queue: q, task: task}
		noError(t, q.rescue(ctx, task))
		if err := late.summarise(ctx, "late"); !errors.Is(err, errStale) {
			t.Errorf("its write gave %v", err)
		}
		if task = must(q.Store.Task(ctx, task.ID)); crashes < mostCrashes && task.State != store.Queued {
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
	noError(t, q.rescue(t.Context(), task))
	if after := must(q.Store.Task(t.Context(), task.ID)); after.Turn != task.Turn || after.Crashes != 0 {
		t.Errorf("got %+v", after)
	}
}

func TestTheQueueIsBounded(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	for range MaxUnfinished {
		must(q.Store.Create(t.Context(), store.NewID(), KindRun, RunSpec{}, func(c *store.Change) error { c.State = store.Paused; return nil }))
	}
	_, err := q.StartEvaluation(t.Context(), EvaluationSpec{Dataset: Synthetic})
	refusedWith(t, err, "limit of 200 tasks")
}
