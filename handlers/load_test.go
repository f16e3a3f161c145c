package handlers_test

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"streetcut/pipeline"
	"streetcut/pipeline/testenv/sure"
)

// eventually waits for a state that must come, however slow the machine is.
func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never: %s", what)
		}
	}
}

func (a *site) waitUntilIdle() {
	a.t.Helper()
	eventually(a.t, "all work ends", a.Engine.Budget.Idle)
}

const endless = "?solver=convex&step=0.0001&iterations=10000&tolerance=0&preview=certainty"

func TestClosingASocketStopsItsSolve(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(6)) // 10,000 iterations would take many minutes
	before := runtime.NumGoroutine()
	for range 6 { // more than run at once
		conn := a.dial(s.Links["solve"] + endless)
		_, _, err := conn.ReadMessage()
		sure.OK(t, err)
		sure.OK(t, conn.Close())
	}
	a.waitUntilIdle()
	eventually(t, "the sockets' goroutines end", func() bool { return runtime.NumGoroutine() <= before })
}

func TestEndlessSolvesHoldUpNoStrokeAndNoBatch(t *testing.T) {
	a := startToy(t).working()
	s := a.segment(toyStreet(4))
	var ended atomic.Int32
	for range 5 {
		conn := a.dial(s.Links["solve"] + endless)
		defer func() { _ = conn.Close() }()
		_, _, err := conn.ReadMessage()
		sure.OK(t, err)
		go func() {
			defer ended.Add(1)
			for err == nil {
				_, _, err = conn.ReadMessage()
			}
		}()
	}
	if v := a.edit(s, pavementStroke, 800, 380, 16); !v.Corrected {
		t.Errorf("%+v", v)
	}
	if b := a.batch(streets(t, 3)...); b.Summary.Done != 3 || ended.Load() > 0 {
		t.Errorf("%+v, after %d of the solves had ended", b.Summary, ended.Load())
	}
}

func TestAClientThatDoesNotReadHoldsNoTurn(t *testing.T) {
	a := startToy(t)
	conn := a.dial(a.segment(toyStreet(1)).Links["solve"] + "?solver=convex&step=0.01&iterations=300&preview=certainty")
	defer func() { _ = conn.Close() }()
	var m message
	sure.OK(t, conn.ReadJSON(&m))
	a.waitUntilIdle()
	if m.Iteration != 0 || m.Objective == 0 {
		t.Errorf("%+v", m)
	}
}

func TestWorkPastTheQueueIsRefusedAndTheRestIsDone(t *testing.T) {
	a, gate := startToy(t), make(chan struct{})
	a.Engine.Networks = func(ctx context.Context, photo *image.RGBA) (*pipeline.Analysis, error) {
		<-gate
		return analyseToy(ctx, photo)
	}
	var done, refused atomic.Int32
	var clients sync.WaitGroup
	dot := greyPNG(t, image.Pt(8, 8))
	for range 50 {
		clients.Go(func() {
			if r := a.upload("dot.png", dot); r.status == http.StatusOK {
				done.Add(1)
			} else if r.status == http.StatusServiceUnavailable && r.header.Get("Retry-After") != "" {
				refused.Add(1)
			}
		})
	}
	eventually(t, "18 are refused", func() bool { return refused.Load() == 18 })
	close(gate)
	clients.Wait()
	if done.Load() != 32 {
		t.Errorf("%d were done", done.Load())
	}
}

func TestSocketsPastTheLimitAreRefused(t *testing.T) {
	a := startToy(t)
	var open []*websocket.Conn
	for range 256 { // each has its answer, and stays open until its client reads that
		open = append(open, a.dial("/api/v1/photos/none/solve"))
	}
	a.get("/api/v1/photos/none/solve").refused(503, "256 open sockets")
	for _, conn := range open {
		sure.OK(t, conn.Close())
	}
	eventually(t, "the sockets are given back", func() bool { return a.get("/api/v1/photos/none/solve").status == http.StatusBadRequest })
}

func TestAPanicFailsOneRequestAndFreesItsTurn(t *testing.T) {
	a := startToy(t)
	a.Engine.Networks = func(context.Context, *image.RGBA) (*pipeline.Analysis, error) { panic("on purpose") }
	a.upload("dot.png", greyPNG(t, image.Pt(8, 8))).refused(500, "bug")
	a.waitUntilIdle()
	if left := a.stored(); len(left) > 0 || len(a.withToy().segment(toyStreet(1)).Instances) != 2 {
		t.Errorf("left %v", left)
	}
}

func liveBytes() int64 {
	runtime.GC()
	runtime.GC() // pools hold on for one more cycle
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The caches may fill up, but once a photo is deleted, nothing of it or of its solves is left.
func TestPhotosAndSliderMovesLeaveNothingBehind(t *testing.T) {
	a := startToy(t)
	small := toyStreet(1).SubImage(image.Rect(60, 60, 124, 92))
	round := func(photos int) {
		for range photos {
			s := a.segment(small)
			for move := range 10 {
				conn := a.dial(fmt.Sprintf("%s?preview=labels&bilateral=%d,20,9", s.Links["solve"], move+1))
				for reading := move%2 == 0; reading; { // the others are cancelled by the next
					_, _, err := conn.ReadMessage()
					reading = err == nil
				}
				sure.OK(t, conn.Close())
			}
			a.solve(s.Links["solve"])
			a.waitUntilIdle()
			a.do(http.MethodDelete, s.api(), "", nil).ok()
		}
	}
	round(2)
	goroutines, bytes := runtime.NumGoroutine(), liveBytes()
	round(100)
	eventually(t, "the goroutines end", func() bool { return runtime.NumGoroutine() <= goroutines })
	if grown := liveBytes() - bytes; grown > 8<<20 {
		t.Errorf("100 photos and 1,000 moves left %d bytes", grown)
	}
}
