package engine

import (
	"context"
	"errors"
	"image"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/app/budget"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
)

func TestAPanicIsOnePhotosFaultAndFreesItsLease(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.png")
	if err := disk.Write(file, func(w io.Writer) error { return export.PNG(w, image.NewGray(image.Rect(0, 0, 8, 8))) }); err != nil {
		t.Fatal(err)
	}
	e := &Engine{Budget: budget.New(1 << 30), Networks: func(context.Context, *image.RGBA) (*pipeline.Analysis, error) { panic("a bug") }}
	m, _ := model.Street()
	err := e.SegmentFile(t.Context(), m, file, Options{}, nil)
	if !errors.As(err, new(BadPhoto)) || err.Error() != "internal error: a bug" || !e.Budget.Idle() {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInEachIsTheErrorOfTheWhole(t *testing.T) {
	err := Each(t.Context(), 10, func(_ context.Context, i int) error {
		if i == 4 {
			panic("a bug")
		}
		return nil
	})
	if p, ok := errors.AsType[*fault.Panic](err); !ok || !strings.Contains(p.Stack, "engine_test.go") {
		t.Errorf("got %v", err)
	}
}
