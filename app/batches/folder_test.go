package batches

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"streetcut/app/engine"
	"streetcut/data/batch"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

// put writes a photo of 4×2 pixels, in which byShade finds this many cars.
func put(t testing.TB, file string, cars uint8) {
	t.Helper()
	picture := image.NewGray(image.Rect(0, 0, 4, 2))
	picture.SetGray(0, 0, color.Gray{cars})
	var b bytes.Buffer
	sure.OK(t, errors.Join(png.Encode(&b, picture), os.MkdirAll(filepath.Dir(file), 0o755)))
	sure.OK(t, os.WriteFile(file, b.Bytes(), 0o644))
}

func byShade(_ context.Context, file string, _ scene.Projection, use func(*engine.Found) error) error {
	picture, err := photo.DecodeFile(file)
	if err != nil {
		return engine.Blame(err)
	}
	size, cars := picture.Rect.Size(), int(picture.Pix[0])
	labels, owners := scene.NewMap[uint8](size.X, size.Y), scene.NewMap[uint16](size.X, size.Y)
	for i := range cars {
		labels.Pix[i], owners.Pix[i] = uint8(scene.Cityscapes().Index("car")), uint16(i+1)
	}
	full := pipeline.Collect(scene.Cityscapes(), labels, owners, slices.Repeat([]float64{0.5}, cars))
	return use(&engine.Found{Photo: picture, Full: full})
}

const journalName = ".streetcut-journal"

// workplace changes to a folder whose subfolder "in" has the photos, and returns its folder of results.
func workplace(t *testing.T, names ...string) Folder {
	t.Chdir(t.TempDir())
	for _, name := range names {
		put(t, filepath.Join("in", name), 2)
	}
	return Folder{batch.Folder{Dir: "out", Format: export.FilesFormat, Classes: scene.Cityscapes()}, byShade}
}

func (f Folder) runIn(ctx context.Context) (engine.Tally, error) {
	photos, _ := batch.Find([]string{"in"}, f.Dir, f.Format)
	return f.Run(ctx, photos, func(batch.Photo, error) {})
}

func (f Folder) expect(t *testing.T, want engine.Tally) {
	t.Helper()
	if got, err := f.runIn(t.Context()); got != want || err != nil {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func TestFindTakesEachPhotoOnce(t *testing.T) {
	workplace(t, "a.JPG", "b.dat", "sub/c.png", ".hidden/d.png", "__MACOSX/._a.JPG", "results/e.png", "../other/a.JPG")
	sure.OK(t, errors.Join(os.WriteFile("in/notes.txt", []byte("BMW"), 0o644), os.Symlink("..", "in/sub/loop")))
	var got []string
	photos, _ := batch.Find([]string{"in", "in/sub/c.png", "other", "./in"}, "in/results", export.FilesFormat)
	for _, p := range photos {
		got = append(got, p.Stem)
	}
	if want := []string{"in/a", "b", "sub/c", "other/a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResultsAreNeverReadAndPhotosNeverOverwritten(t *testing.T) {
	f := workplace(t, "a.jpg", "a.overlay.jpg", "sub/b.png")
	before, _ := os.ReadFile("in/a.overlay.jpg")
	f.Dir, f.Format = "in/benchmark", export.CityscapesFormat
	f.expect(t, engine.Tally{Done: 3})
	f.Dir = "in"
	if _, err := f.runIn(t.Context()); err == nil || !strings.Contains(err.Error(), "holds photos") {
		t.Errorf("Cityscapes results among the photos: %v", err)
	}
	f.Format = export.FilesFormat
	f.expect(t, engine.Tally{Done: 3})
	f.expect(t, engine.Tally{Kept: 3})
	sure.OK(t, os.Remove(filepath.Join("in", journalName)))
	f.expect(t, engine.Tally{Done: 3})
	if after, _ := os.ReadFile("in/a.overlay.jpg"); !bytes.Equal(before, after) || !exists("in/a.jpg.overlay.jpg") {
		t.Error("a photo gave way to a result")
	}
}

func TestALaterRunLeavesAnotherPhotosResults(t *testing.T) {
	f := workplace(t, "a.jpg")
	f.expect(t, engine.Tally{Done: 1})
	sure.OK(t, os.Rename("in/a.jpg", "in/a.png"))
	f.expect(t, engine.Tally{Done: 1})
	f.expect(t, engine.Tally{Kept: 1})
	sure.OK(t, os.Truncate("in/a.png", 0))
	f.expect(t, engine.Tally{Failed: 1})
	if summary, _ := os.ReadFile("out/summary.csv"); !exists("out/a.json") || !exists("out/a.png.json") || !bytes.Contains(summary, []byte("a.png")) {
		t.Errorf("a result or a row is gone:\n%s", summary)
	}
}

func TestWhatChangedIsDoneAgain(t *testing.T) {
	f := workplace(t, "a.png", "b.png", "c.png")
	f.expect(t, engine.Tally{Done: 3})
	f.expect(t, engine.Tally{Kept: 3})

	was, _ := os.Stat("in/a.png")
	put(t, "in/a.png", 3)
	sure.OK(t, errors.Join(os.Chtimes("in/a.png", was.ModTime(), was.ModTime()), os.Remove("out/b.overlay.jpg"), os.Remove("out/summary.csv")))
	f.expect(t, engine.Tally{Done: 2, Kept: 1})
	if summary, _ := os.ReadFile("out/summary.csv"); bytes.Count(summary, []byte("\n")) != 4 || bytes.Count(summary, []byte(",3,")) != 1 {
		t.Errorf("summary:\n%s", summary)
	}
	sure.OK(t, os.Truncate("out/c.classes.png", 10))
	f.expect(t, engine.Tally{Done: 1, Kept: 2})

	f.SummaryOnly = true
	f.expect(t, engine.Tally{Kept: 3})
	f.Settings = "other"
	f.expect(t, engine.Tally{Done: 3})
	f.SummaryOnly = false
	f.expect(t, engine.Tally{Done: 3})
	f.Format = export.COCOFormat
	f.expect(t, engine.Tally{Done: 3})
	f.expect(t, engine.Tally{Kept: 3})

	f.Format = export.CityscapesFormat
	f.expect(t, engine.Tally{Done: 3})
	put(t, "in/a.png", 1)
	f.expect(t, engine.Tally{Done: 1, Kept: 2})
	if !exists("out/a.masks/1.png") || exists("out/a.masks/2.png") {
		t.Error("the masks are not those of the new result")
	}
}

func TestAnInterruptedRunGoesOn(t *testing.T) {
	f := workplace(t, "1.png", "2.png", "3.png", "4.png", "5.png", "6.png", "7.png", "8.png")
	ctx, interrupt := context.WithCancel(t.Context())
	var started atomic.Int64
	first := f
	first.Segment = func(ctx context.Context, file string, known scene.Projection, use func(*engine.Found) error) error {
		if started.Add(1) > 3 {
			interrupt()
			return ctx.Err()
		}
		return byShade(ctx, file, known, use)
	}
	if got, err := first.runIn(ctx); got != (engine.Tally{Done: 3}) || !errors.Is(err, context.Canceled) {
		t.Fatalf("got %+v, %v", got, err)
	}
	f.expect(t, engine.Tally{Done: 5, Kept: 3})

	// A kill leaves half a line, and a temporary file.
	lines, _ := os.ReadFile("out/" + journalName)
	last := bytes.Split(lines[bytes.LastIndex(lines, []byte(`{"stem":"`)):], []byte(`"`))[3]
	temporary := fmt.Sprintf("out/%s.classes.png12345", last)
	sure.OK(t, errors.Join(os.Truncate("out/"+journalName, int64(len(lines)-20)), os.WriteFile(temporary, nil, 0o644)))
	f.expect(t, engine.Tally{Done: 1, Kept: 7})
	f.expect(t, engine.Tally{Kept: 8})
	if exists(temporary) {
		t.Error("the temporary file is still there")
	}
}

func TestOnePhotoFailsAlone(t *testing.T) {
	f := workplace(t, "good.png", strings.Repeat("n", 245)+".png")
	sure.OK(t, errors.Join(os.WriteFile("in/empty.jpg", nil, 0o644), os.Symlink("nowhere", "in/link.jpg")))
	f.expect(t, engine.Tally{Done: 1, Failed: 3})
}

func TestAFolderThatCannotBeWrittenEndsTheRun(t *testing.T) {
	f := workplace(t, "sub/a.png")
	sure.OK(t, errors.Join(os.Mkdir("out", 0o755), os.WriteFile("out/sub", nil, 0o644)))
	if _, err := f.runIn(t.Context()); !errors.As(err, new(*fs.PathError)) {
		t.Errorf("got %v", err)
	}
}

func TestTwoRunsDoNotShareAFolder(t *testing.T) {
	f := workplace(t, "a.png")
	other := f
	sure.OK(t, other.Open(nil))
	if _, err := f.runIn(t.Context()); err == nil || !strings.Contains(err.Error(), "another streetcut") {
		t.Errorf("got %v", err)
	}
	sure.OK(t, other.Close())
}

func TestMemoryIsFlatOverTenThousandPhotos(t *testing.T) {
	const n = 10_000
	f := workplace(t, "a.png")
	f.SummaryOnly = true
	photos := make([]batch.Photo, n)
	for i := range photos {
		photos[i] = batch.Photo{Path: "in/a.png", Name: fmt.Sprint(i, ".png"), Stem: fmt.Sprint(i)}
	}
	var done, early, late atomic.Int64
	tally, err := f.Run(t.Context(), photos, func(batch.Photo, error) {
		if mark := map[int64]*atomic.Int64{100: &early, n: &late}[done.Add(1)]; mark != nil {
			var m runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&m)
			mark.Store(int64(m.HeapAlloc))
		}
	})
	if each := (late.Load() - early.Load()) / n; tally.Done != n || err != nil || each > 250 {
		t.Errorf("%+v, %v, and %d bytes kept for each photo", tally, err, each)
	}
}
