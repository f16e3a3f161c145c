//go:build unix

package studiotest

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/data/synth"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

// streets is a folder of three small scenes, of which one is held out. Its features are cached once,
// beside it, for all tests.
var streets = sync.OnceValue(func() string {
	dir := filepath.Join(scratch, "streets")
	for seed := range uint64(3) {
		e := synth.Scene(synth.ExampleSeed + seed)
		photo := render.Thumbnail(e.Photo, 320, 320)
		w, h := photo.Rect.Dx(), photo.Rect.Dy()
		labels := &scene.Segmentation{Classes: scene.Cityscapes(), Labels: e.Truth.Labels.Resize(w, h), Owners: e.Truth.Owners.Resize(w, h)}
		must(0, dataset.Append(dir, "street", photo, labels))
	}
	must(0, os.Mkdir(features(scratch), 0o755))
	return dir
})

func features(home string) string { return filepath.Join(home, "features") }

// trainingHome returns a new home folder that shares the features of streets.
func trainingHome(t *testing.T) string {
	testenv.Backbone(t)
	home := t.TempDir()
	check(t, os.Symlink(features(filepath.Dir(streets())), features(home)))
	return home
}

// shortRun validates, and so saves a checkpoint, at every tenth step.
const shortRun = `{"datasets": ["streets"], "steps": 40, "views": 2, "seed": 3}`

// outcome is what a run has left that must not depend on what happened to it.
type outcome struct {
	weights [sha256.Size]byte
	points  []string // the type and the step of each
}

func (s *server) outcome(run string) (o outcome, events []event) {
	s.t.Helper()
	events = s.ends(run, store.Done, "")
	for _, e := range events {
		if e.Step > 0 {
			o.points = append(o.points, fmt.Sprint(e.Type, " ", e.Step))
		}
	}
	kept := parse[store.Model](s.accepted(s.try("POST", run+"/model", `{"checkpoint": "last"}`)))
	o.weights = sha256.Sum256(s.get("/models/" + kept.ID + "/file"))
	return o, events
}

var unbroken struct {
	sync.Mutex
	outcome
}

// unbrokenRun returns the outcome of shortRun when nothing happens to it. The features are then cached.
func unbrokenRun(t *testing.T) outcome {
	unbroken.Lock()
	defer unbroken.Unlock()
	if unbroken.points == nil {
		s := serve(t, trainingHome(t), "--dataset", streets())
		o, events := s.outcome(s.post("/runs", shortRun))
		if s.kill(); turns(events) != 1 || len(o.points) != 8 || o.weights == sha256.Sum256(must(os.ReadFile("../../pipeline/model/street.safetensors"))) {
			t.Fatalf("the unbroken run has the events %+v", events)
		}
		unbroken.outcome = o
	}
	return unbroken.outcome
}

// endsLike follows a run that was interrupted to its end, and compares it with an unbroken one.
func (s *server) endsLike(run string, want outcome) {
	s.t.Helper()
	got, events := s.outcome(run)
	if turns(events) < 2 {
		s.t.Error("the run was not interrupted")
	}
	if got.weights != want.weights {
		s.t.Error("the weights differ from those of an unbroken run")
	}
	if !slices.Equal(got.points, want.points) {
		s.t.Errorf("the curves have %q, want %q", got.points, want.points)
	}
}

// boatsZip returns tiny photos with YOLO labels, and other files as they are given.
func boatsZip(photos int, others map[string][]byte) []byte {
	var photo, zipped bytes.Buffer
	must(0, png.Encode(&photo, image.NewRGBA(image.Rect(0, 0, 16, 8))))
	w := zip.NewWriter(&zipped)
	add := func(name string, content []byte) {
		must(must(w.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})).Write(content))
	}
	add("classes.txt", []byte("<b>boat</b>"))
	for i := range photos {
		add(fmt.Sprintf("images/%d.png", i), photo.Bytes())
		add(fmt.Sprintf("labels/%d.txt", i), []byte("0 0 0 .5 0 .5 1 0 1"))
	}
	for name, content := range others {
		add(name, content)
	}
	must(0, w.Close())
	return zipped.Bytes()
}

// hasPhotos waits for an import, and checks its report.
func (s *server) hasPhotos(set string, photos int) []event {
	s.t.Helper()
	events := s.ends(set, store.Done, "")
	if report := parse[dataset.Report](s.get(set + "/report")); report.Photos != photos || len(report.Skipped) != 0 {
		s.t.Errorf("the data set has %d photos, not %d, and skips %v", report.Photos, photos, report.Skipped)
	}
	return events
}
