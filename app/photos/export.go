package photos

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
)

// Download is a file that has been encoded whole, so that a slow client holds no lease.
type Download struct {
	Name string
	Data []byte
}

func (s *Photos) encode(ctx context.Context, p store.Photo, name string, write func(io.Writer) error) (Download, error) {
	var body bytes.Buffer
	err := s.budget.Run(ctx, budget.Photo(p.Size()), func(*budget.Lease) error { return write(&body) })
	return Download{name, body.Bytes()}, err
}

// Stem returns the photo's name without its extension, fit to start the name of a file.
func Stem(p store.Photo) string {
	stem := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.TrimSuffix(Name(p), path.Ext(p.Name)))
	return cmp.Or(fmt.Sprintf("%.50s", strings.Trim(stem, ". ")), "photo")
}

// ResultFile is what Export calls NAME.json.
const ResultFile = "result.json"

// Export returns one of export.Files by what follows its stem, a table, or FORMAT.zip.
func (s *Photos) Export(ctx context.Context, p store.Photo, name string) (Download, error) {
	full, err := s.Full(ctx, p)
	if err != nil {
		return Download{}, err
	}
	format, isZip := export.ZipFormat(name)
	var both pictures
	if isZip || "."+name == export.OverlaySuffix {
		if both, err = s.pictures(ctx, p); err != nil {
			return Download{}, err
		}
	}
	stem := Stem(p)
	tables := func(format export.Format) []export.File {
		return export.Tables(format, p.Classes, func(add func(export.Row) error) error { return add(export.NewRow(Name(p), p.Meta, full, format)) })
	}
	wanted := stem + "." + name
	if isZip {
		files, err := format.Files(stem, both.full, full)
		if err := cmp.Or(format.Check(p.Classes), err); err != nil {
			return Download{}, err
		}
		return s.encode(ctx, p, wanted, func(w io.Writer) error {
			archive := zip.NewWriter(w)
			files = slices.DeleteFunc(append(files, tables(format)...), func(f export.File) bool { return f.Name == export.PointsName }) // one point makes no map
			return cmp.Or(export.Zip(archive, files...), archive.Close())
		})
	}
	if name == ResultFile {
		wanted = stem + export.JSONSuffix
	}
	for _, file := range append(export.Files(stem, both.full, full), tables(export.COCOFormat)...) {
		if file.Name == wanted || file.Name == name && !strings.HasPrefix(name, stem+".") {
			return s.encode(ctx, p, wanted, file.Write)
		}
	}
	return Download{}, fault.NotFound.Errorf("a photo has no file %q", name)
}

// Zip adds the files of a task's photo to a zip. A photo whose files cannot be read adds nothing, and
// gives an engine.BadPhoto.
func (s *Photos) Zip(ctx context.Context, archive *zip.Writer, p store.Photo, format export.Format) error {
	full, err := s.latest(ctx, p)
	if err != nil {
		return engine.Blame(err)
	}
	files, err := budget.Get(ctx, s.budget, budget.Photo(p.Size()), func(*budget.Lease) (_ []export.File, err error) {
		var picture *image.RGBA
		if format != export.CityscapesFormat {
			if picture, err = s.decode(p); err != nil {
				return nil, err
			}
		}
		files, err := format.Files(p.Stem, picture, full)
		if err != nil {
			return nil, err
		}
		return export.Encode(files)
	})
	if err != nil {
		return engine.Blame(err)
	}
	return export.Zip(archive, files...)
}

// latest returns the result of a photo that may have been corrected since it was read. It leaves it out
// of the cache, as an export passes by once.
func (s *Photos) latest(ctx context.Context, p store.Photo) (*scene.Segmentation, error) {
	for {
		full, err := s.full(ctx, p)
		if !errors.Is(err, store.ErrChanged) {
			return full, err
		}
		if p, err = s.Get(ctx, p.ID); err != nil {
			return nil, err
		}
	}
}

// Row describes a task's photo for the COCO file.
func (s *Photos) Row(ctx context.Context, p store.Photo) export.Row {
	full, err := s.latest(ctx, p)
	if err != nil {
		return export.Row{Name: p.Name, Problem: engine.Blame(err).Error()}
	}
	return export.NewRow(p.Name, p.Meta, full, export.COCOFormat)
}

// Cutout returns one instance as a transparent PNG.
func (s *Photos) Cutout(ctx context.Context, p store.Photo, id int) (Download, error) {
	full, err := s.Full(ctx, p)
	if err != nil {
		return Download{}, err
	}
	instance := full.Instance(id)
	if instance == nil || instance.Area == 0 {
		return Download{}, fault.NotFound.Errorf("the photo has no instance %d", id)
	}
	both, err := s.pictures(ctx, p)
	if err != nil {
		return Download{}, err
	}
	return s.encode(ctx, p, fmt.Sprintf("%s.%s-%d.png", Stem(p), p.Classes[instance.Class].Name, id), func(w io.Writer) error {
		return export.PNG(w, render.Cutout(both.full, full.Owners, *instance))
	})
}

// Labels returns a solve's labels as a PNG of the photo's size.
func (s *Photos) Labels(ctx context.Context, p store.Photo, name string, solved Solved) (Download, error) {
	labels := solved.Labels
	full, err := s.enlarge(ctx, p, &scene.Segmentation{Labels: labels, Owners: scene.NewMap[uint16](labels.W, labels.H)})
	if err != nil {
		return Download{}, err
	}
	return s.encode(ctx, p, name, func(w io.Writer) error { return export.PNG(w, solved.Picture(full.Labels)) })
}

// Picture returns store.Preview or store.Thumbnail, which it draws if the photo has none.
func (s *Photos) Picture(ctx context.Context, p store.Photo, name string) (Download, error) {
	if data, err := os.ReadFile(s.store.PhotoPath(p.ID, name)); err == nil {
		return Download{name, data}, nil
	}
	both, err := s.pictures(ctx, p)
	if err != nil {
		return Download{}, err
	}
	return s.encode(ctx, p, name, func(w io.Writer) error { return writePicture(w, name, both.working) })
}

// Overlay returns a small JPEG of the result.
func (s *Photos) Overlay(ctx context.Context, p store.Photo) (Download, error) {
	ctx = budget.Light(ctx) // a page asks for dozens at once
	thumbnail, pictureErr := s.Picture(ctx, p, store.Thumbnail)
	state, err := s.State(ctx, p)
	if err := cmp.Or(pictureErr, err); err != nil {
		return Download{}, err
	}
	small, err := photo.Decode(thumbnail.Data)
	if err != nil {
		return Download{}, err
	}
	small = render.Thumbnail(small, 240, 120)
	var body bytes.Buffer
	err = export.Overlay(&body, small, state.Resize(small.Rect.Size()))
	return Download{store.Thumbnail, body.Bytes()}, err
}

// Fisheye returns a PNG of a panorama's result, looking up.
func (s *Photos) Fisheye(ctx context.Context, p store.Photo) (Download, error) {
	const side = 640
	if !p.Projection.IsPanorama() {
		return Download{}, fault.Conflict.Errorf("only a panorama has a fisheye view, and this photo was segmented as a flat one")
	}
	both, picturesErr := s.pictures(ctx, p)
	state, err := s.State(ctx, p)
	if err := cmp.Or(picturesErr, err); err != nil {
		return Download{}, err
	}
	return s.encode(ctx, p, "fisheye.png", func(w io.Writer) error { return export.PNG(w, render.Fisheye(both.working, &state.Segmentation, side)) })
}

// Detail returns a part of the photo as a JPEG of a size.
func (s *Photos) Detail(ctx context.Context, p store.Photo, box image.Rectangle, size image.Point) (Download, error) {
	both, err := s.pictures(ctx, p)
	if err != nil {
		return Download{}, err
	}
	var body bytes.Buffer
	err = s.budget.Run(ctx, budget.Photo(size)+budget.Photo(box.Size()), func(*budget.Lease) error {
		return export.JPEG(&body, resample.Photo(both.full.SubImage(box).(*image.RGBA), size.X, size.Y))
	})
	return Download{"detail.jpg", body.Bytes()}, err
}
