package handlers

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// The files of a photo's result. Beside them are the tables, and FORMAT.zip for each export format.
const (
	classesFile   = "classes.png"
	instancesFile = "instances.png"
	overlayFile   = "overlay.jpg"
	resultFile    = "result.json"
	zipSuffix     = ".zip"
)

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".json": "application/json", ".csv": "text/csv", zipSuffix: "application/zip",
}

func (p *Photos) photoFile(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	s, err := p.enlarged(r.Context(), e)
	if err != nil {
		return err
	}
	name, stem := chi.URLParam(r, "file"), e.Stem()
	file := export.File{Name: stem + "." + name}
	switch name {
	case classesFile:
		file.Write = func(w io.Writer) error { return export.Classes(w, s) }
	case instancesFile:
		file.Write = func(w io.Writer) error { return export.Instances(w, s) }
	case resultFile:
		file.Name, file.Write = stem+export.JSONSuffix, func(w io.Writer) error { return export.JSON(w, s) }
	case export.SummaryName:
		file.Write = p.tables(e, s, export.FilesFormat)[0].Write
	case export.COCOName:
		file.Write = p.tables(e, s, export.COCOFormat)[1].Write
	default:
		if file.Write, err = p.withPhoto(r, e, s, name); err != nil {
			return err
		}
	}
	return p.sendFile(w, r, e, file)
}

// withPhoto returns the writer of a file that needs the photo's pixels.
func (p *Photos) withPhoto(r *http.Request, e album.Entry, s *scene.Segmentation, name string) (func(io.Writer) error, error) {
	formatName, isZip := strings.CutSuffix(name, zipSuffix)
	format := export.Format(formatName)
	if !isZip && name != overlayFile {
		return nil, Refuse(http.StatusNotFound, "a photo has no file %q", name)
	}
	if err := format.Check(e.Classes); isZip && err != nil {
		return nil, err
	}
	both, err := p.pictures(r.Context(), e)
	if err != nil || !isZip {
		return func(w io.Writer) error { return export.Overlay(w, both.full, s) }, err
	}
	files, err := format.Files(e.Stem(), both.full, s)
	return func(w io.Writer) error { return writeZip(w, append(files, p.tables(e, s, format)...)) }, err
}

func (p *Photos) tables(e album.Entry, s *scene.Segmentation, format export.Format) []export.File {
	return export.Tables(format, e.Classes, func(add func(export.Row) error) error {
		header, err := photo.InspectFile(p.album.Path(e, album.Photo))
		if err != nil {
			return err
		}
		return add(export.NewRow(e.Name, header.Meta, s, format))
	})
}

func writeZip(w io.Writer, files []export.File) error {
	archive := zip.NewWriter(w)
	if err := export.Zip(archive, files...); err != nil {
		return err
	}
	return archive.Close()
}

// cutout answers with one instance as a transparent PNG.
func (p *Photos) cutout(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	s, err := p.enlarged(r.Context(), e)
	if err != nil {
		return err
	}
	text := chi.URLParam(r, "instance")
	id, _ := strconv.Atoi(text)
	if id < 1 || id > len(s.Instances) || s.Instances[id-1].Area == 0 {
		return Refuse(http.StatusNotFound, "the photo has no instance %q", text)
	}
	both, err := p.pictures(r.Context(), e)
	if err != nil {
		return err
	}
	instance := s.Instances[id-1]
	return p.sendFile(w, r, e, export.File{
		Name:  fmt.Sprintf("%s.%s-%d.png", e.Stem(), e.Classes[instance.Class].Name, id),
		Write: func(w io.Writer) error { return export.PNG(w, render.Cutout(both.full, s.Owners, instance)) },
	})
}

func (p *Photos) sendFile(w http.ResponseWriter, r *http.Request, e album.Entry, file export.File) error {
	mediaType := mediaTypes[path.Ext(file.Name)]
	offerDownload(w, mediaType, file.Name)
	return p.sendEncoded(w, r, mediaType, 8*pixelsOf(e), file.Write)
}

// sendEncoded makes a body in the queue, and sends it afterwards, so that a slow client holds no turn.
func (p *Photos) sendEncoded(w http.ResponseWriter, r *http.Request, contentType string, needs int64, write func(io.Writer) error) error {
	var body bytes.Buffer
	if err := p.queue.run(r.Context(), needs, func() error { return write(&body) }); err != nil {
		w.Header().Del("Content-Disposition")
		return err
	}
	writeBytes(w, contentType, body.Bytes())
	return nil
}
