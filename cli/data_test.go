//go:build unix

package cli_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/model"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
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
		sure.Get(0, dataset.Append(dir, "street", photo, labels))
	}
	sure.Get(0, os.Mkdir(features(scratch), 0o755))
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

// boatsZip returns tiny photos with YOLO labels, and other files as they are given.
func boatsZip(photos int, others map[string][]byte) []byte {
	files, photo := map[string][]byte{"classes.txt": []byte("<b>boat</b>")}, asPNG(image.NewRGBA(image.Rect(0, 0, 16, 8)))
	for i := range photos {
		files[fmt.Sprintf("images/%d.png", i)], files[fmt.Sprintf("labels/%d.txt", i)] = photo, []byte("0 0 0 .5 0 .5 1 0 1")
	}
	maps.Copy(files, others)
	return zipOf(files)
}

func asPNG(picture image.Image) []byte {
	var file bytes.Buffer
	return sure.Get(&file, export.PNG(&file, picture)).Bytes()
}

func zipOf(files map[string][]byte) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, data := range files {
		sure.Get(sure.Get(archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})).Write(data))
	}
	return sure.Get(&file, archive.Close()).Bytes()
}

func unzipped(data []byte) *zip.Reader {
	return sure.Get(zip.NewReader(bytes.NewReader(data), int64(len(data))))
}

func saveAll(dir string, files map[string][]byte) {
	sure.Get(0, os.CopyFS(dir, unzipped(zipOf(files))))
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

// tinyBackbone is the flag of a small random backbone, with which tests need no download.
var tinyBackbone = sync.OnceValue(func() string {
	path := filepath.Join(scratch, "tiny.safetensors")
	sure.Get(0, os.WriteFile(path, backbonetest.File(1), 0o644))
	return "--backbone=" + path
})

// serveTiny also returns the form field of a model for that backbone.
func serveTiny(t *testing.T, home string, args ...string) (*server, field) {
	s := serve(t, home, append(args, tinyBackbone())...)
	return s, s.addTinyModel()
}

func (s *server) addTinyModel() field {
	m := sure.Get(model.New(model.Default, scene.Cityscapes(), backbonetest.New(1, simd.Float32).Spec, 1))
	m.ObjectPenalty = 100 // random boxes would only make the cut slow
	added := parse[store.Model](s.call(http.StatusCreated, "POST /models", field{"model", "tiny.safetensors", sure.Get(m.Bytes())}))
	return field{"model", "", []byte(added.ID)}
}
