package handlers

import (
	"bytes"
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/data/fault"
	"streetcut/data/synth"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/model"
	"streetcut/templates"
)

func (p *Photos) uploadPage(w http.ResponseWriter, r *http.Request) error {
	choices, err := p.studio.Choices(r.Context())
	if err != nil {
		return err
	}
	var models []templates.PickedModel
	for _, choice := range choices {
		models = append(models, templates.PickedModel(choice))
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

// segmented is NAME.json, with the photo's id and links.
type segmented struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	export.Result
	Links map[string]string `json:"links"`
}

func newSegmented(e album.Entry, result export.Result) segmented {
	files := photoAPI(e.ID) + "/files/"
	return segmented{e.ID, e.Name, e.Width, e.Height, result, map[string]string{
		"page": "/photos/" + e.ID, "solve": photoAPI(e.ID) + "/solve", "classes": files + classesFile, "instances": files + instancesFile,
		"overlay": files + overlayFile, "json": files + resultFile, "coco": files + export.COCOName,
		"cityscapes": files + string(export.CityscapesFormat) + zipSuffix, "zip": files + string(export.FilesFormat) + zipSuffix,
	}}
}

func (p *Photos) segment(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	form, err := p.receive(w, r, []string{album.Photo})
	if err != nil {
		return err
	}
	defer form.Discard()
	e, err := form.entry()
	if err != nil {
		return err
	}
	k, err := instanceCount(form.values)
	if err != nil {
		return err
	}
	e.Model = cmp.Or(form.values.Get("model"), model.StreetName)
	m, err := p.studio.Load(ctx, e.Model)
	if err != nil {
		return err
	}
	e.Classes = m.Classes
	analyse, err := p.Networks(ctx, m)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(queued(ctx, p.queue, segmentBytes(e), func() (segmented, error) {
		full, err := readPhoto(form.Path(album.Photo))
		if err != nil {
			return segmented{}, form.about(album.Photo, err)
		}
		a, err := analyse(ctx, full)
		if err != nil {
			return segmented{}, err
		}
		e.Kernels = a.Kernels()
		labels, err := a.Labels(ctx, e.Kernels)
		if err != nil {
			return segmented{}, err
		}
		cut := a.Cut(labels)
		s := cut.Segmentation(k)
		if e, err = form.Keep(e, a.Photo, edit.New(labels, s)); err != nil {
			return segmented{}, err
		}
		p.scores.put(analysisKey(e.ID), a, int64(a.Bytes()))
		p.scores.put(cutKey(e.ID, labels), cut, cutBytes(labels, cut))
		return newSegmented(e, export.NewResult(pipeline.Enlarge(s, a.Photo, full))), nil
	}))
}

func instanceCount(values url.Values) (int, error) {
	k, err := strconv.ParseUint(cmp.Or(values.Get("instances"), "0"), 10, 16)
	if err != nil {
		return 0, fault.Malformed.Errorf("instances is %q; it must be a whole number below 65536", values.Get("instances"))
	}
	return int(k), nil
}

// result answers as segment did, with the corrections since.
func (p *Photos) result(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	s, err := p.enlarged(r.Context(), e)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, newSegmented(e, export.NewResult(s)))
}

// download is how far the backbone has come, in bytes. Both are 0 unless it is being downloaded.
type download struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

func (p *Photos) onBackbone(ctx context.Context, m *model.Model) (Analyser, error) {
	defer p.download.Store(nil)
	b, err := p.home.Backbone(ctx, func(done, total int64) { p.download.Store(&download{done, total}) })
	if err != nil {
		return nil, refusal{err, http.StatusBadGateway}
	}
	return pipeline.Segmenter{Backbone: b, Model: m}.Analyse, nil
}

func (p *Photos) downloadProgress(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, cmp.Or(p.download.Load(), &download{}))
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
