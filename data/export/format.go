package export

import (
	"image"
	"io"

	"streetcut/data/photo"
	"streetcut/data/rle"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Format is a way to lay out the results of many photos. Each has a summary.
type Format string

// The formats.
const (
	FilesFormat      Format = "files"      // four files for each photo
	COCOFormat       Format = "coco"       // those, and all instances in one COCO file
	CityscapesFormat Format = "cityscapes" // what the benchmark's scripts score
)

// COCOName is the name of the COCO file.
const COCOName = "coco.json"

// Check refuses a format that does not exist, or cannot hold the classes.
func (f Format) Check(classes scene.Classes) (err error) {
	switch f {
	case FilesFormat, COCOFormat:
	case CityscapesFormat:
		_, err = labelIDs(classes)
	default:
		err = fault.Malformed.Errorf("there is no format %q: use files, coco or cityscapes", f)
	}
	return err
}

// Files returns the files of one photo.
func (f Format) Files(name string, photo *image.RGBA, s *scene.Segmentation) ([]File, error) {
	if f == CityscapesFormat {
		return Cityscapes(name, s)
	}
	return Files(name, photo, s), nil
}

// Suffix is what follows the name in the file that lists a photo's instances.
func (f Format) Suffix() string {
	if f == CityscapesFormat {
		return listingSuffix
	}
	return JSONSuffix
}

// Row is what the files that cover many photos need of one.
type Row struct {
	Name   string     `json:"name"`
	Width  int        `json:"width"`
	Height int        `json:"height"`
	Meta   photo.Meta `json:"meta,omitzero"`
	Result
	// Problem says why a stored result cannot be read. The COCO file lists such a photo apart.
	Problem string       `json:"-"`
	Origins []string     `json:"-"`               // of the instances of a data set: who or what drew them
	Masks   []rle.Counts `json:"masks,omitempty"` // of the instances, for the COCO format
}

// NewRow describes the photo with this file name.
func NewRow(name string, meta photo.Meta, s *scene.Segmentation, f Format) Row {
	row := Row{Name: name, Width: s.Labels.W, Height: s.Labels.H, Meta: meta, Result: NewResult(s)}
	if f == COCOFormat {
		for _, instance := range s.Counted() {
			row.Masks = append(row.Masks, runs(s.Owners, instance))
		}
	}
	return row
}

// Rows passes the row of each photo to add.
type Rows func(add func(Row) error) error

// Lines is a Lines of the same photos.
func (rows Rows) Lines(add func(Line) error) error {
	return rows(func(row Row) error { return add(Line{row.Name, row.Meta, row.Shares, row.Counts(), row.SkyViewFactor}) })
}

// Tables returns the files that cover all photos. Writing one calls rows.
func Tables(f Format, classes scene.Classes, rows Rows) []File {
	files := Summaries(classes, rows.Lines)
	if f == COCOFormat {
		files = append(files, File{COCOName, func(w io.Writer) error { return COCO(w, classes, rows) }})
	}
	return files
}
