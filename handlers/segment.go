package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
)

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
