package app

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"strings"
	"testing"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/queue"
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

func openIn(t *testing.T, dir string) *App {
	t.Helper()
	e := &engine.Engine{Home: &home.Home{Dir: dir, CacheBytes: 1 << 30}, Budget: budget.New(4 << 30)}
	a := must(Open(t.Context(), e, "", slog.New(slog.DiscardHandler)))
	t.Cleanup(func() { noError(t, a.Close()) })
	return a
}

func (a *App) await(t *testing.T, task store.Task) error {
	return a.Queue.Await(t.Context(), task, func(queue.Stage) {})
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
