package jobs

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
)

func TestKITTIIsFetchedAgainAfterAFailure(t *testing.T) {
	t.Parallel()
	zip := kittiZip(t, 5)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1:
			w.Header().Set("Content-Length", strconv.Itoa(len(zip)))
			_, _ = w.Write(zip[:100])
		case 2:
			_, _ = w.Write([]byte("<html>Log in to use this network</html>"))
		default:
			_, _ = w.Write(zip)
		}
	}))
	defer server.Close()
	q := queueIn(t, t.TempDir())
	q.KITTI.URL = server.URL
	task := must(q.AddKITTI(t.Context()))
	for _, says := range []string{"cut off after 100 bytes; try again", "not a zip"} {
		refusedWith(t, q.Await(t.Context(), task, func(Stage) {}), says)
		task = must(q.Resume(t.Context(), task.ID))
	}
	noError(t, q.Await(t.Context(), task, func(Stage) {}))

	d := must(q.Dataset(t.Context(), task.ID))
	if s := d.Summary; s.Layout != dataset.KITTI || s.Training+s.Validation != 5 || !s.HeldOut || len(s.Samples) != 5 {
		t.Errorf("got %+v", s)
	}
	if skipped := must(q.Report(d)).Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "truncated") {
		t.Errorf("skipped %v", skipped)
	}
	if _, err := os.Stat(q.File(d.ID, archive)); err == nil {
		t.Error("the zip is kept beside its files")
	}
}

func TestAFolderIsAddedOnceAndNeverChanged(t *testing.T) {
	t.Parallel()
	q, ctx, dir := queueIn(t, t.TempDir()), t.Context(), t.TempDir()
	zip, folder := filepath.Join(dir, "a.zip"), filepath.Join(dir, "boats")
	noError(t, os.WriteFile(zip, kittiZip(t, 3), 0o644))
	noError(t, dataset.Unpack(ctx, zip, folder, nil))
	noError(t, q.EnsurePath(ctx, folder))
	noError(t, q.EnsurePath(ctx, folder+"/"))
	sets := must(q.Datasets(ctx))
	if len(sets) != 1 || sets[0].Name != "boats" {
		t.Fatalf("got %+v", sets)
	}
	task := sets[0].Task
	noError(t, q.Await(ctx, task, func(Stage) {}))
	noError(t, os.Remove(filepath.Join(folder, "training/image_2/0.png")))
	noError(t, q.Await(ctx, must(q.Recheck(ctx, task.ID)), func(Stage) {}))
	if photos := must(q.Dataset(ctx, task.ID)).Summary.Photos; photos != 2 {
		t.Errorf("it has %d photos after one of 3 has gone", photos)
	}

	run := must(q.StartRun(ctx, "", RunSpec{Datasets: []string{"boats"}}))
	refusedWith(t, q.Delete(ctx, task.ID), `the run "Run 1: boats" still needs it`)
	must(q.Stop(ctx, run.ID))
	noError(t, q.Delete(ctx, task.ID))
	if left := must(filepath.Glob(folder + "/*/*/*")); len(left) != 7 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestCorrectionsMakeADataSetWithTheModelsClasses(t *testing.T) {
	t.Parallel()
	q, ctx, classes := queueIn(t, t.TempDir()), t.Context(), scene.Cityscapes()
	photo, car := image.NewRGBA(image.Rect(0, 0, 4, 1)), uint8(classes.Index("car"))
	add := func(name string, classes scene.Classes, labels ...uint8) (store.Task, error) {
		return q.AddCorrection(ctx, "Mine", name, photo, &scene.Segmentation{
			Classes: classes, Labels: scene.LabelMap{W: 4, H: 1, Pix: labels}, Owners: scene.InstanceMap{W: 4, H: 1, Pix: []uint16{0, 0, 300, 2}},
		})
	}
	must(add("../../val/<b>.jpg", classes, 0, 0, car, car))
	must(add("b.jpg", classes, 0, 0, car, car))
	task := must(add("b.jpg", classes, 1, scene.Void, car, car))
	_, err := add("c.jpg", classes[:15], 0, 0, car, car)
	refusedWith(t, err, "classes of another model")
	noError(t, q.Await(ctx, task, func(Stage) {}))

	sets := must(q.CorrectionSets(ctx))
	set := must(q.openFiles(sets[0]))
	if len(sets) != 1 || len(set.Train) != 2 || !slices.Equal(dataset.Classes(set), classes) {
		t.Fatalf("%d sets; %d photos with the classes %v", len(sets), len(set.Train), set.Classes)
	}
	truth := must(set.Examples(set.Items, classes).Load(1)).Truth
	if got := fmt.Sprintf("%v %v %v", truth.Labels.Pix, truth.Owners.Pix, truth.Objects); got != "[1 255 13 13] [0 0 1 2] [{13 false} {13 false}]" {
		t.Errorf("the second correction of b.jpg reads as %s", got)
	}
}

func TestAbandonedUploadsAreDiscarded(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	noError(t, os.Mkdir(q.uploads(), 0o755))
	for name, age := range map[string]time.Duration{"abandoned": 2 * time.Hour, "arriving": time.Second} {
		path := filepath.Join(q.uploads(), name)
		noError(t, os.WriteFile(path, nil, 0o644))
		noError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	must(q.AddZip(t.Context(), "a.zip", bytes.NewReader(nil)))
	if left := must(os.ReadDir(q.uploads())); len(left) != 1 || left[0].Name() != "arriving" {
		t.Errorf("left %v", left)
	}
}
