package handlers

// What the viewer asks for. Unless it names a box, all is at the working size.

import (
	"cmp"
	"fmt"
	"image"
	"net/http"

	"github.com/go-chi/chi/v5"

	"streetcut/app/photos"
	"streetcut/data/export"
	"streetcut/data/rle"
	"streetcut/data/store"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// photoView is a result with its masks and its place among the corrections.
type photoView struct {
	Revision  int             `json:"revision"`
	Undo      string          `json:"undo"` // the action that undo would take back; empty if there is none
	Redo      string          `json:"redo"`
	Corrected bool            `json:"corrected"`
	K         int             `json:"k"`
	Settings  string          `json:"settings"`
	Issued    int             `json:"issued"` // the latest id that an instance was given
	Rough     bool            `json:"rough,omitempty"`
	Progress  photos.Progress `json:"progress,omitempty"`
	Classes   scene.Classes   `json:"classes"`
	export.Result
	MinScore float64           `json:"minScore"`
	Hidden   []export.Instance `json:"hidden"` // those below it
	Colors   [][3]uint8        `json:"colors"` // one for each instance, and then for each hidden one
	Masks    frame             `json:"masks"`  // classes and instances
}

func writeView(w http.ResponseWriter, p store.Photo, state *edit.State) error {
	step, all := p.Step(), state.Segmentation
	all.MinScore = 0
	v := photoView{
		Revision: p.Revision, Corrected: step.Corrected, K: step.K, Settings: step.Settings, Result: export.NewResult(&all), MinScore: state.MinScore,
		Colors: [][3]uint8{}, Masks: masksFrame(p, state.Labels, state.Owners), Issued: p.Issued, Rough: step.Rough, Classes: p.Classes,
	}
	shown := len(state.Counted())
	v.Instances, v.Hidden = v.Instances[:shown], v.Instances[shown:]
	if p.Labelling != nil {
		v.Progress = photos.ProgressOf(p)
	}
	if p.At > 0 {
		v.Undo = step.Action
	}
	if p.At+1 < len(p.Steps) {
		v.Redo = p.Steps[p.At+1].Action
	}
	for _, instance := range state.Instances {
		v.Colors = append(v.Colors, render.InstanceColor(instance.ID))
	}
	return writeJSON(w, http.StatusOK, v)
}

func (s server) viewPart(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	switch part := chi.URLParam(r, "part"); part {
	case store.Preview, store.Thumbnail:
		return show(w)(s.Photos.Picture(r.Context(), p, part))
	case "overlay.jpg":
		return show(w)(s.Photos.Overlay(r.Context(), p))
	case "fisheye.png":
		return show(w)(s.Photos.Fisheye(r.Context(), p))
	case "state":
		state, err := s.Photos.State(r.Context(), p)
		if err != nil {
			return err
		}
		return writeView(w, p, state)
	case "spectrum":
		return reply(w, http.StatusOK)(s.Photos.Spectrum(r.Context(), p))
	case "detail", "detail.jpg":
		return s.viewDetail(w, r, p, part)
	case "similarity", "embedding.png":
		return s.viewCut(w, r, p, part)
	}
	return fault.NotFound.Errorf("there is nothing at this address")
}

func (s server) viewCut(w http.ResponseWriter, r *http.Request, p store.Photo, part string) error {
	x, errX := wholeNumber(r, "x", 0)
	y, errY := wholeNumber(r, "y", 0)
	cut, err := s.Photos.Cut(r.Context(), p)
	if err := cmp.Or(errX, errY, err); err != nil {
		return err
	}
	if part == "similarity" {
		heat := cut.Similarity(x*cut.Labels.W/p.Width, y*cut.Labels.H/p.Height)
		return writeBytes(w, part, rle.AppendPlane(newFrame(p.Revision, heat.W, heat.H), heat.Pix))
	}
	setType(w, part)
	_ = export.PNG(w, cut.Embedding(p.Step().K)) // it fails only if the client has left
	return nil
}

// maxDetail is the longest side of a detail.
const maxDetail = 4096

// viewDetail takes ?box=x,y,w,h&size=w,h: a part of the photo, and the size to show it at.
func (s server) viewDetail(w http.ResponseWriter, r *http.Request, p store.Photo, part string) error {
	var corner, extent, size image.Point
	query := r.URL.Query()
	_, err := fmt.Sscanf(query.Get("box")+" "+query.Get("size"), "%d,%d,%d,%d %d,%d", &corner.X, &corner.Y, &extent.X, &extent.Y, &size.X, &size.Y)
	box := image.Rectangle{corner, corner.Add(extent)}
	if err != nil || box.Empty() || !box.In(image.Rectangle{Max: p.Size()}) || min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxDetail {
		return fault.Malformed.Errorf("a detail takes box=x,y,w,h within the photo, and size=w,h from 1 to %d", maxDetail)
	}
	if part == "detail.jpg" {
		return show(w)(s.Photos.Detail(r.Context(), p, box, size))
	}
	full, err := s.Photos.Full(r.Context(), p)
	if err != nil {
		return err
	}
	return writeBytes(w, part, masksFrame(p, sampleBox(full.Labels, box, size), sampleBox(full.Owners, box, size)))
}

func sampleBox[T uint8 | uint16](m scene.Map[T], box image.Rectangle, size image.Point) scene.Map[T] {
	out := scene.NewMap[T](size.X, size.Y)
	for y := range size.Y {
		row := m.Row(box.Min.Y + (2*y+1)*box.Dy()/(2*size.Y))[box.Min.X:box.Max.X]
		copy(out.Row(y), scene.Map[T]{W: len(row), H: 1, Pix: row}.Resize(size.X, 1).Pix)
	}
	return out
}
