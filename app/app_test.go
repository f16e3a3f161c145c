package app

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"log/slog"
	"testing"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/queue"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

func openIn(t *testing.T, dir string) *App {
	t.Helper()
	e := &engine.Engine{Home: &home.Home{Dir: dir, CacheBytes: 1 << 30}, Budget: budget.New(4 << 30)}
	a := sure.Get(Open(t.Context(), e, "", slog.New(slog.DiscardHandler)))
	t.Cleanup(func() { sure.OK(t, a.Close()) })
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
	sure.OK(t, png.Encode(&photo, image.NewRGBA(bounds)))
	sure.OK(t, png.Encode(&labels, &image.Gray{Pix: []uint8{7, 26}, Stride: 2, Rect: bounds}))
	w := zip.NewWriter(&zipped)
	for i := range photos + 1 {
		if i == photos {
			photo.Truncate(photo.Len() - 20)
		}
		sure.Get(sure.Get(w.Create(fmt.Sprintf("training/image_2/%d.png", i))).Write(photo.Bytes()))
		sure.Get(sure.Get(w.Create(fmt.Sprintf("training/semantic/%d.png", i))).Write(labels.Bytes()))
	}
	sure.OK(t, w.Close())
	return zipped.Bytes()
}
