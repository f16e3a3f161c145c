package handlers

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/go-chi/chi/v5"

	"streetcut/app/outlines"
	"streetcut/app/photos"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

func photoAPI(id string) string { return "/api/v1/photos/" + id }

// writeSegmented answers with NAME.json, and the photo's id and links.
func writeSegmented(w http.ResponseWriter, p store.Photo, result export.Result) error {
	files := photoAPI(p.ID) + "/files/"
	return writeJSON(w, http.StatusOK, struct {
		ID     string `json:"id"`
		Name   string `json:"name"`
		Width  int    `json:"width"`
		Height int    `json:"height"`
		export.Result
		Links map[string]string `json:"links"`
	}{p.ID, photos.Name(p), p.Width, p.Height, result, map[string]string{
		"page": "/photos/" + p.ID, "solve": photoAPI(p.ID) + "/solve", "classes": files + "classes.png", "instances": files + "instances.png",
		"overlay": files + "overlay.jpg", "json": files + photos.ResultFile, "coco": files + export.COCOName,
		"cityscapes": files + "cityscapes.zip", "zip": files + "files.zip",
	}})
}

func (s server) segment(w http.ResponseWriter, r *http.Request) error {
	upload := s.Photos.Begin()
	defer upload.Discard()
	values, formErr := receivePhoto(w, r, upload, []string{store.PhotoFile})
	options, err := segmentOptions(values)
	if err := cmp.Or(formErr, err); err != nil {
		return err
	}
	p, result, err := s.Photos.Segment(r.Context(), upload, values.Get("model"), options)
	if err != nil {
		return err
	}
	return writeSegmented(w, p, result)
}

// result answers as segment did, with the corrections since.
func (s server) result(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	full, err := s.Photos.Full(r.Context(), p)
	if err != nil {
		return err
	}
	return writeSegmented(w, p, export.NewResult(full))
}

func (s server) downloadProgress(w http.ResponseWriter, _ *http.Request) error {
	return writeJSON(w, http.StatusOK, s.Engine.Download())
}

func (s server) listPhotos(w http.ResponseWriter, r *http.Request) error {
	return reply(w, http.StatusOK)(s.history(r))
}

func (s server) deletePhoto(w http.ResponseWriter, r *http.Request) error {
	if p, err := s.Photos.Get(r.Context(), pathID(r)); err == nil && p.Labelling != nil {
		return noContent(w, s.Labelling.RemovePhoto(r.Context(), p))
	}
	return noContent(w, s.Photos.Delete(r.Context(), pathID(r)))
}

func (s server) preparePhoto(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	return noContent(w, s.Photos.Prepare(r.Context(), p, r.URL.Query().Get("ahead") == "true"))
}

func (s server) mask(w http.ResponseWriter, r *http.Request) error {
	upload := s.Photos.Begin()
	defer upload.Discard()
	values, err := receivePhoto(w, r, upload, []string{store.PhotoFile})
	if err != nil {
		return err
	}
	prompt := outlines.Prompt{Box: values.Get("box"), Point: values["point"], Not: values["not"]}
	if prompt.Reading, err = strconv.Atoi(cmp.Or(values.Get("reading"), "0")); err != nil {
		return fault.Malformed.Errorf("reading is %q; it must be a whole number", values.Get("reading"))
	}
	png, _, err := outlines.Mask(r.Context(), s.Engine, upload.Path(store.PhotoFile), prompt, nil)
	if err != nil {
		return fault.About(upload.Names[store.PhotoFile], err)
	}
	return writeBytes(w, "mask.png", png)
}

func (s server) photoFile(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	return download(w)(s.Photos.Export(r.Context(), p, chi.URLParam(r, "file")))
}

func (s server) cutout(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	id, _ := strconv.Atoi(chi.URLParam(r, "instance")) // no instance has the id 0
	return download(w)(s.Photos.Cutout(r.Context(), p, id))
}

func (s server) editPhoto(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	var e photos.Edit
	if err := readJSON(r, &e); err != nil {
		return err
	}
	state, err := s.Photos.Edit(r.Context(), &p, e)
	if err != nil {
		return err
	}
	return writeView(w, p, state)
}

// reference is the answer that only says which thing a call has made or found.
type reference struct {
	ID string `json:"id"`
}

func (s server) addToDataset(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	var body struct{ Name string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	set, err := s.Photos.AddToDataset(r.Context(), p, body.Name)
	return reply(w, http.StatusOK)(reference{set.ID}, err)
}
