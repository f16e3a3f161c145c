package app

import (
	"bytes"
	"errors"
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

	"streetcut/app/runs"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

func TestKITTIIsFetchedAgainAfterAFailure(t *testing.T) {
	t.Parallel()
	zip := kittiZip(t, 5)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch requests.Add(1) {
		case 1, 2: // it is asked once more at once
			w.Header().Set("Content-Length", strconv.Itoa(len(zip)))
			_, _ = w.Write(zip[:100])
		case 3:
			_, _ = w.Write([]byte("<html>Log in to use this network</html>"))
		default:
			_, _ = w.Write(zip)
		}
	}))
	defer server.Close()
	a := openIn(t, t.TempDir())
	a.Datasets.KITTI.URL = server.URL
	task := sure.Get(a.Datasets.AddKITTI(t.Context()))
	for _, says := range []string{"cut off after 100 bytes; try again", "not a zip"} {
		sure.Refused(t, a.await(t, task), says)
		task = sure.Get(a.Queue.Resume(t.Context(), task.ID))
	}
	sure.OK(t, a.await(t, task))

	d := sure.Get(a.Datasets.Get(t.Context(), task.ID))
	if s := d.Summary; s.Layout != dataset.KITTI || s.Training+s.Validation != 5 || !s.HeldOut || len(s.Samples) != 5 {
		t.Errorf("got %+v", s)
	}
	if skipped := sure.Get(a.Datasets.Report(t.Context(), d)).Skipped; len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "truncated") {
		t.Errorf("skipped %v", skipped)
	}
	if _, err := os.Stat(a.Queue.Store.TaskPath(d.ID, "archive.zip")); err == nil {
		t.Error("the zip is kept beside its files")
	}
}

func TestAFolderIsAddedOnceAndNeverChanged(t *testing.T) {
	t.Parallel()
	a, ctx, dir := openIn(t, t.TempDir()), t.Context(), t.TempDir()
	zip, folder := filepath.Join(dir, "a.zip"), filepath.Join(dir, "boats")
	sure.OK(t, os.WriteFile(zip, kittiZip(t, 3), 0o644))
	sure.OK(t, dataset.Unpack(ctx, zip, folder, nil))
	sure.OK(t, a.Datasets.EnsurePath(ctx, folder))
	sure.OK(t, a.Datasets.EnsurePath(ctx, folder+"/"))
	sets := sure.Get(a.Datasets.List(ctx))
	if len(sets) != 1 || sets[0].Name != "boats" {
		t.Fatalf("got %+v", sets)
	}
	task := sets[0].Task
	sure.OK(t, a.await(t, task))
	sure.OK(t, os.Remove(filepath.Join(folder, "training/image_2/0.png")))
	sure.OK(t, a.await(t, sure.Get(a.Datasets.Recheck(ctx, task.ID))))
	if photos := sure.Get(a.Datasets.Get(ctx, task.ID)).Summary.Photos; photos != 2 {
		t.Errorf("it has %d photos after one of 3 has gone", photos)
	}

	run := sure.Get(a.Runs.Start(ctx, "", runs.Spec{Datasets: []string{"boats"}}))
	sure.Refused(t, a.Queue.Delete(ctx, task.ID), `the run "Run 1: boats" still needs it`)
	sure.Get(a.Queue.Stop(ctx, run.ID))
	sure.OK(t, a.Queue.Delete(ctx, task.ID))
	if left := sure.Get(filepath.Glob(folder + "/*/*/*")); len(left) != 7 {
		t.Errorf("the folder holds %v", left)
	}
}

func TestCorrectionsMakeADataSetWithTheModelsClasses(t *testing.T) {
	t.Parallel()
	a, ctx, classes := openIn(t, t.TempDir()), t.Context(), scene.Cityscapes()
	photo, car := image.NewRGBA(image.Rect(0, 0, 4, 1)), uint8(classes.Index("car"))
	add := func(name string, classes scene.Classes, labels ...uint8) (store.Task, error) {
		return a.Datasets.AddCorrection(ctx, "Mine", name, photo, &scene.Segmentation{
			Classes: classes, Labels: scene.LabelMap{W: 4, H: 1, Pix: labels}, Owners: scene.InstanceMap{W: 4, H: 1, Pix: []uint16{0, 0, 300, 2}},
		})
	}
	sure.Get(add("../../val/<b>.jpg", classes, 0, 0, car, car))
	sure.Get(add("b.jpg", classes, 0, 0, car, car))
	task := sure.Get(add("b.jpg", classes, 1, scene.Void, car, car))
	_, err := add("c.jpg", classes[:15], 0, 0, car, car)
	sure.Refused(t, err, "classes of another model")
	sure.OK(t, a.await(t, task))

	sets := sure.Get(a.Datasets.CorrectionSets(ctx))
	set := sure.Get(dataset.Open(a.Queue.Store.TaskPath(sets[0].ID, sets[0].Summary.Files)))
	if len(sets) != 1 || len(set.Train) != 2 || !slices.Equal(dataset.Classes(nil, set), classes) {
		t.Fatalf("%d sets; %d photos with the classes %v", len(sets), len(set.Train), set.Classes)
	}
	truth := sure.Get(set.Examples(set.Items, classes).Load(1)).Truth
	if got := fmt.Sprintf("%v %v %v", truth.Labels.Pix, truth.Owners.Pix, truth.Objects); got != "[1 255 13 13] [0 0 1 2] [{13 false} {13 false}]" {
		t.Errorf("the second correction of b.jpg reads as %s", got)
	}
}

func TestAbandonedUploadsAreDiscarded(t *testing.T) {
	t.Parallel()
	a := openIn(t, t.TempDir())
	uploads, long := filepath.Join(a.Engine.Home.Dir, "uploads"), time.Now().Add(-2*time.Hour)
	for name, written := range map[string]time.Time{"abandoned": long, "arriving": time.Now()} {
		path := filepath.Join(uploads, name, "archive.zip")
		sure.OK(t, errors.Join(disk.Write(path, disk.Bytes(nil)), os.Chtimes(path, long, written), os.Chtimes(filepath.Dir(path), long, long)))
	}
	sure.Get(a.Datasets.AddZip(t.Context(), "a.zip", bytes.NewReader(nil)))
	if left := sure.Get(os.ReadDir(uploads)); len(left) != 1 || left[0].Name() != "arriving" {
		t.Errorf("left %v", left)
	}
}
