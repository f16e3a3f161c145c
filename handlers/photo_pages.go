package handlers

import (
	"bytes"
	"net/http"
	"sync"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/data/synth"
	"streetcut/templates"
)

func (p *Photos) uploadPage(w http.ResponseWriter, r *http.Request) error {
	models, err := p.studio.jobs.Models(r.Context())
	if err != nil {
		return err
	}
	const recent = 5
	photos, _, err := p.history(0, recent)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Upload(models, photos))
}

var examplePNG = sync.OnceValues(func() ([]byte, error) {
	var file bytes.Buffer
	err := export.PNG(&file, synth.Scene(synth.ExampleSeed).Photo)
	return file.Bytes(), err
})

func examplePhoto(w http.ResponseWriter, _ *http.Request) error {
	data, err := examplePNG()
	if err == nil {
		w.Header().Set("Cache-Control", "max-age=3600")
		writeBytes(w, "image/png", data)
	}
	return err
}

func unariesPage(w http.ResponseWriter, r *http.Request) error {
	return writePage(w, r, templates.Unaries())
}

// photoSetup is what the scripts of a photo's pages start from.
func photoSetup(e album.Entry) templates.PhotoSetup {
	return templates.PhotoSetup{
		ID: e.ID, API: photoAPI(e.ID), Name: e.Name, Width: e.Width, Height: e.Height, Own: e.Unary != nil,
		Classes: e.Classes, Kernels: e.Kernels,
	}
}

func (p *Photos) resultPage(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	if e.Unary != nil {
		return p.comparePage(w, r, e)
	}
	sets, err := p.studio.CorrectionSets(r.Context())
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Result(photoSetup(e), sets))
}

func (p *Photos) comparePage(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	return writePage(w, r, templates.Compare(photoSetup(e)))
}
