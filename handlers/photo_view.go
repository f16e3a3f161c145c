package handlers

// What the viewer asks for. Unless it names a box, all is at the working size.

import (
	"errors"
	"fmt"
	"image"
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
)

// photoView is a result with its masks and its place among the corrections.
type photoView struct {
	Revision  int    `json:"revision"`
	Undo      string `json:"undo"` // the action that undo would take back; empty if there is none
	Redo      string `json:"redo"`
	Corrected bool   `json:"corrected"`
	K         int    `json:"k"`
	Settings  string `json:"settings"`
	export.Result
	Colors [][3]uint8 `json:"colors"` // one for each instance
	Masks  frame      `json:"masks"`  // classes and instances
}

func newPhotoView(e album.Entry, s *edit.State) photoView {
	step := e.Step()
	v := photoView{
		Revision: e.Revision, Corrected: step.Corrected, K: step.K, Settings: step.Settings, Result: export.NewResult(&s.Segmentation),
		Colors: [][3]uint8{}, Masks: masksFrame(e, s.Labels, s.Owners),
	}
	if e.At > 0 {
		v.Undo = step.Action
	}
	if e.At+1 < len(e.Steps) {
		v.Redo = e.Steps[e.At+1].Action
	}
	for _, instance := range s.Instances {
		v.Colors = append(v.Colors, render.InstanceColor(instance.ID))
	}
	return v
}

func masksFrame(e album.Entry, labels scene.LabelMap, owners scene.InstanceMap) frame {
	return appendPlane(appendPlane(newFrame(e.Revision, labels.W, labels.H), labels.Pix), owners.Pix)
}

const frameType = "application/octet-stream"

func (p *Photos) viewPart(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	switch part := chi.URLParam(r, "part"); part {
	case album.Preview, album.Thumbnail:
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		http.ServeFile(w, r, p.album.Path(e, part))
		return nil
	case "state":
		s, err := p.state(e)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, newPhotoView(e, s))
	case "detail.jpg":
		return p.detailPicture(w, r, e)
	case "detail":
		return p.detailMasks(w, r, e)
	case "spectrum", "similarity", "embedding.png":
		return p.viewCut(w, r, e, part)
	}
	return Refuse(http.StatusNotFound, "there is nothing at this address")
}

func (p *Photos) viewCut(w http.ResponseWriter, r *http.Request, e album.Entry, part string) error {
	s, err := p.state(e)
	if err != nil {
		return err
	}
	cut, err := p.cut(r.Context(), e, s)
	if err != nil {
		return err
	}
	switch part {
	case "spectrum":
		return writeJSON(w, http.StatusOK, map[string]any{"k": cut.K(), "eigenvalues": append([]float64{}, cut.Eigenvalues()...)})
	case "similarity":
		x, errX := wholeNumber(r, "x", 0)
		y, errY := wholeNumber(r, "y", 0)
		if err := errors.Join(errX, errY); err != nil {
			return err
		}
		heat := cut.Similarity(x*s.Base.W/e.Width, y*s.Base.H/e.Height)
		writeBytes(w, frameType, appendPlane(newFrame(e.Revision, heat.W, heat.H), heat.Pix))
		return nil
	}
	return p.sendEncoded(w, r, "image/png", 0, func(w io.Writer) error { return export.PNG(w, cut.Embedding()) })
}

// maxDetail is the longest side of a detail.
const maxDetail = 4096

// detailBox reads ?box=x,y,w,h&size=w,h: a part of the photo, and the size to show it at.
func detailBox(r *http.Request, e album.Entry) (box image.Rectangle, size image.Point, err error) {
	var extent image.Point
	query := r.URL.Query()
	_, err = fmt.Sscanf(query.Get("box")+" "+query.Get("size"), "%d,%d,%d,%d %d,%d", &box.Min.X, &box.Min.Y, &extent.X, &extent.Y, &size.X, &size.Y)
	box.Max = box.Min.Add(extent)
	if err != nil || box.Empty() || !box.In(image.Rect(0, 0, e.Width, e.Height)) || min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxDetail {
		return box, size, fault.Malformed.Errorf("a detail takes box=x,y,w,h within the photo, and size=w,h from 1 to %d", maxDetail)
	}
	return box, size, nil
}

func (p *Photos) detailPicture(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	box, size, err := detailBox(r, e)
	if err != nil {
		return err
	}
	both, err := p.pictures(r.Context(), e)
	if err != nil {
		return err
	}
	return p.sendEncoded(w, r, "image/jpeg", 0, func(w io.Writer) error {
		return export.JPEG(w, resample.Photo(both.full.SubImage(box).(*image.RGBA), size.X, size.Y))
	})
}

func (p *Photos) detailMasks(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	box, size, err := detailBox(r, e)
	if err != nil {
		return err
	}
	s, err := p.enlarged(r.Context(), e)
	if err != nil {
		return err
	}
	return p.sendEncoded(w, r, frameType, 0, func(w io.Writer) error {
		_, err := w.Write(masksFrame(e, sampleBox(s.Labels, box, size), sampleBox(s.Owners, box, size)))
		return err
	})
}

func sampleBox[T uint8 | uint16](m scene.Map[T], box image.Rectangle, size image.Point) scene.Map[T] {
	out := scene.NewMap[T](size.X, size.Y)
	for y := range size.Y {
		row := m.Row(box.Min.Y + (2*y+1)*box.Dy()/(2*size.Y))[box.Min.X:box.Max.X]
		copy(out.Row(y), scene.Map[T]{W: len(row), H: 1, Pix: row}.Resize(size.X, 1).Pix)
	}
	return out
}
