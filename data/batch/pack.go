package batch

import (
	"archive/zip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"io"
	"io/fs"
	"strings"

	"streetcut/data/export"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// A pack is one photo's result as one file, from which every export is made. It is a zip of the
// photo's four files under packStem, its row, and a thumbnail.
const packStem, packRow, packThumbnail = "result", "row.json", "thumbnail.jpg"

// Pack writes the pack of the photo with this name.
func Pack(w io.Writer, name string, r Result) error {
	small := render.Thumbnail(r.Photo, 240, 120)
	size := small.Rect.Size()
	shrunk := &scene.Segmentation{
		Classes: r.Classes, Labels: r.Labels.Resize(size.X, size.Y), Owners: r.Owners.Resize(size.X, size.Y), Instances: r.Instances,
	}
	archive := zip.NewWriter(w)
	err := export.Zip(archive, append(export.Files(packStem, r.Photo, r.Segmentation),
		export.File{Name: packThumbnail, Write: func(w io.Writer) error { return export.Overlay(w, small, shrunk) }},
		export.File{Name: packRow, Write: func(w io.Writer) error {
			return json.NewEncoder(w).Encode(export.NewRow(name, r.Meta, r.Segmentation, export.COCOFormat))
		}},
	)...)
	return errors.Join(err, archive.Close())
}

func withPack(file string, use func(*zip.Reader) error) error {
	pack, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	return errors.Join(use(&pack.Reader), pack.Close())
}

// Thumbnail returns the small JPEG in a pack.
func Thumbnail(file string) (data []byte, err error) {
	err = withPack(file, func(pack *zip.Reader) (err error) {
		data, err = fs.ReadFile(pack, packThumbnail)
		return err
	})
	return data, err
}

func readRow(file string) (row export.Row, err error) {
	err = withPack(file, func(pack *zip.Reader) error {
		data, err := fs.ReadFile(pack, packRow)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &row)
	})
	return row, err
}

// Unpack returns the segmentation in a pack.
func Unpack(file string, classes scene.Classes) (*scene.Segmentation, error) {
	row, err := readRow(file)
	if err != nil {
		return nil, err
	}
	s := &scene.Segmentation{Classes: classes, Owners: scene.NewMap[uint16](row.Width, row.Height)}
	err = withPack(file, func(pack *zip.Reader) error {
		labels, err := readPNG[*image.Paletted](pack, packStem+export.ClassesSuffix)
		if err != nil {
			return err
		}
		s.Labels = scene.LabelMap{W: row.Width, H: row.Height, Pix: labels.Pix}
		owners, err := readPNG[*image.Gray16](pack, packStem+export.InstancesSuffix)
		if err == nil {
			_, err = binary.Decode(owners.Pix, binary.BigEndian, s.Owners.Pix)
		}
		return err
	})
	for _, i := range row.Instances {
		box := image.Rect(i.Box[0], i.Box[1], i.Box[0]+i.Box[2], i.Box[1]+i.Box[3])
		s.Instances = append(s.Instances, scene.Instance{ID: i.ID, Class: classes.Index(i.Class), Score: i.Score, Box: box, Area: i.Area})
	}
	return s, err
}

func readPNG[T image.Image](pack fs.FS, name string) (picture T, err error) {
	file, err := pack.Open(name)
	if err != nil {
		return picture, err
	}
	defer func() { _ = file.Close() }()
	decoded, err := png.Decode(file)
	picture, ok := decoded.(T)
	if err == nil && !ok {
		err = png.FormatError("not a mask")
	}
	return picture, err
}

// Packed is the results of a batch as packs.
type Packed struct {
	Classes scene.Classes
	// Each visits every pack's file in order, with the stem of its photo.
	Each func(visit func(stem, file string) error) error
}

// Tables returns the files that cover all photos: the summary, and then the COCO file if the format has one.
func (p Packed) Tables(format export.Format) []export.File {
	return export.Tables(format, p.Classes, func(add func(export.Row) error) error {
		return p.Each(func(_, file string) error {
			row, err := readRow(file)
			if err != nil {
				return err
			}
			return add(row)
		})
	})
}

// Zip streams a zip of the files that Folder would write.
func (p Packed) Zip(w io.Writer, format export.Format) error {
	archive := zip.NewWriter(w)
	if err := export.Zip(archive, p.Tables(format)...); err != nil {
		return err
	}
	err := p.Each(func(stem, file string) error {
		if format != export.CityscapesFormat {
			return withPack(file, func(pack *zip.Reader) error { return copyFiles(archive, stem, pack) })
		}
		s, err := Unpack(file, p.Classes)
		if err != nil {
			return err
		}
		files, err := export.Cityscapes(stem, s)
		if err != nil {
			return err
		}
		return export.Zip(archive, files...)
	})
	if err != nil {
		return err
	}
	return archive.Close()
}

func copyFiles(archive *zip.Writer, stem string, pack *zip.Reader) error {
	var files []export.File
	for _, packed := range pack.File {
		if suffix, ok := strings.CutPrefix(packed.Name, packStem); ok {
			files = append(files, export.File{Name: stem + suffix, Write: func(w io.Writer) error {
				r, err := packed.Open()
				if err != nil {
					return err
				}
				_, err = io.Copy(w, r)
				return errors.Join(err, r.Close())
			}})
		}
	}
	return export.Zip(archive, files...)
}
