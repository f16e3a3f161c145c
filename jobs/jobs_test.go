package jobs

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"strings"
	"testing"
	"time"

	"streetcut/data/home"
	"streetcut/data/store"
)

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must returns a call's value, and panics if it has failed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func refusedWith(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func queueIn(t *testing.T, dir string) *Queue {
	t.Helper()
	q, err := Open(t.Context(), &home.Home{Dir: dir, CacheBytes: 1 << 30}, "", slog.New(slog.DiscardHandler))
	noError(t, err)
	t.Cleanup(func() { noError(t, q.Close()) })
	return q
}

// working has a queue work until the test ends.
func working(t *testing.T, q *Queue) {
	ended := make(chan error)
	go func() { ended <- q.Work(t.Context()) }()
	t.Cleanup(func() { noError(t, <-ended) })
}

// reaches waits until a task has a state.
func reaches(t *testing.T, q *Queue, task store.Task, state store.State) store.Task {
	t.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if task = must(q.Store.Task(t.Context(), task.ID)); task.State == state {
			return task
		}
		if task.State.Ended() || time.Since(start) > time.Minute {
			t.Fatalf("%s is %s (%s), not %s", task.Name, task.State, task.Error, state)
		}
	}
}

// pretend replaces the work of evaluations, and returns a function that starts one.
func pretend(t *testing.T, q *Queue, work func(context.Context, *turn) error) func(name string) store.Task {
	q.kinds[KindEvaluation] = kind{work, 1}
	return func(name string) store.Task {
		return must(q.create(t.Context(), store.NewID(), KindEvaluation, name, EvaluationSpec{}))
	}
}

// kittiZip returns a zip of tiny photos of a car on a road, and one photo that is cut short.
func kittiZip(t *testing.T, photos int) []byte {
	t.Helper()
	var photo, labels, zipped bytes.Buffer
	bounds := image.Rect(0, 0, 2, 1)
	noError(t, png.Encode(&photo, image.NewRGBA(bounds)))
	noError(t, png.Encode(&labels, &image.Gray{Pix: []uint8{7, 26}, Stride: 2, Rect: bounds}))
	w := zip.NewWriter(&zipped)
	for i := range photos + 1 {
		if i == photos {
			photo.Truncate(photo.Len() - 20)
		}
		must(must(w.Create(fmt.Sprintf("training/image_2/%d.png", i))).Write(photo.Bytes()))
		must(must(w.Create(fmt.Sprintf("training/semantic/%d.png", i))).Write(labels.Bytes()))
	}
	noError(t, w.Close())
	return zipped.Bytes()
}
