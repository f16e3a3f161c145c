package budget

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"streetcut/pipeline/fault"
)

// piece is work that holds its lease until it is told to end.
type piece struct {
	running atomic.Bool
	end     chan struct{}
	err     error
}

type runner func(context.Context, int64, func(*Lease) error) error

func begin(ctx context.Context, run runner, bytes int64) *piece {
	p := &piece{end: make(chan struct{})}
	go func() {
		p.err = run(ctx, bytes, func(*Lease) error {
			p.running.Store(true)
			defer p.running.Store(false)
			select {
			case <-p.end:
			case <-ctx.Done():
			}
			return nil
		})
	}()
	synctest.Wait()
	return p
}

func (p *piece) finish() {
	close(p.end)
	synctest.Wait()
}

// expect takes a 1 for each piece that runs, and a 0 for each that does not.
func expect(t *testing.T, want string, pieces ...*piece) {
	t.Helper()
	got := ""
	for _, p := range pieces {
		got += map[bool]string{true: "1", false: "0"}[p.running.Load()]
	}
	if got != want {
		t.Errorf("the pieces run as %s, want %s", got, want)
	}
}

func TestWorkIsAdmittedByItsMemoryAndItsPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := New(100), t.Context()
		first := begin(InBackground(ctx), b.Run, 60)
		background, large, small := begin(InBackground(ctx), b.Run, 50), begin(ctx, b.Run, 50), begin(ctx, b.Run, 10)
		expect(t, "1000", first, background, large, small)
		first.finish()
		expect(t, "011", background, large, small)
		large.finish()
		expect(t, "0", background)
		small.finish()
		expect(t, "1", background)
		if tooLarge := begin(ctx, b.Run, 101); fault.KindOf(tooLarge.err) != fault.TooLarge {
			t.Errorf("got %v", tooLarge.err)
		}
	})
}

func TestLongWorkLeavesCoresAndMemoryToTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := New(100), t.Context()
		var solves []*piece
		for range 6 {
			solves = append(solves, begin(ctx, b.RunLong, 15))
		}
		time.Sleep(3 * urgentFor)
		expect(t, "111110", solves...)
		stuck := begin(ctx, b.Run, 90)
		photo, stroke := begin(InBackground(ctx), b.Run, 10), begin(ctx, b.Run, 10)
		expect(t, "011", stuck, photo, stroke)
		time.Sleep(longestWait + time.Second)
		synctest.Wait()
		if fault.KindOf(stuck.err) != fault.Unavailable {
			t.Errorf("work that long work leaves no room for gets %v", stuck.err)
		}
	})
}

func TestAPauseLastsWhileUrgentWorkRunsButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := New(100), t.Context()
		_ = b.RunLong(InBackground(ctx), 1, func(l *Lease) error {
			paused := func() time.Duration {
				start := time.Now()
				l.Pause(ctx)
				return time.Since(start)
			}
			idle, urgent := paused(), begin(ctx, b.Run, 1)
			whole := paused()
			time.AfterFunc(time.Millisecond, func() { close(urgent.end) })
			if brief := paused(); idle != 0 || whole != longestPause || brief != time.Millisecond {
				t.Errorf("the pauses took %v, %v and %v", idle, whole, brief)
			}
			return nil
		})
	})
}

func TestWorkThatNeedsMoreGetsItOrStartsAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := New(100), t.Context()
		other, starts := begin(ctx, b.Run, 50), 0
		need := func(bytes int64) error {
			starts = 0
			return b.Run(ctx, 10, func(l *Lease) error { starts++; return l.Need(bytes) })
		}
		if err := need(50); err != nil || starts != 1 {
			t.Errorf("memory that is free: %v after %d starts", err, starts)
		}
		if err := need(101); fault.KindOf(err) != fault.TooLarge {
			t.Errorf("more than there is: %v", err)
		}
		time.AfterFunc(time.Second, func() { close(other.end) })
		if err := need(60); err != nil || starts != 2 || !b.Idle() {
			t.Errorf("memory that is in use: %v after %d starts", err, starts)
		}
	})
}

func TestWorkPastTheQueueIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(100)
		for range MaxWaiting {
			begin(t.Context(), b.Run, 1)
		}
		if one := begin(t.Context(), b.Run, 1); fault.KindOf(one.err) != fault.Unavailable {
			t.Errorf("got %v", one.err)
		}
	})
}

func TestLightWorkWaitsForNoOtherBackgroundWorkAndIsNeverRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, ctx := New(100), t.Context()
		var photos, thumbnails []*piece
		for range BackgroundAtOnce + 1 {
			photos = append(photos, begin(InBackground(ctx), b.Run, 10))
		}
		for range 2 * MaxWaiting {
			thumbnails = append(thumbnails, begin(Light(ctx), b.Run, 1))
		}
		expect(t, "1110", photos...)
		for _, thumbnail := range thumbnails {
			expect(t, "1", thumbnail)
			thumbnail.finish()
		}
	})
}
