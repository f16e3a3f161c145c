// Package result is the stored form of a photo's result, of which each step of its corrections has one.
//
// A file is gzipped. It has a line of JSON, and then planes as package rle codes them: the labels, the
// owners, the base and the marks at the working size, and perhaps the labels and owners at the photo's own.
package result

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/data/rle"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/scene"
)

const (
	// Suffix ends the name of a file that Write makes.
	Suffix = ".result"
	format = 2
)

type header struct {
	Format     int              `json:"format"`
	Size       [2]int           `json:"size"`
	FullSize   [2]int           `json:"fullSize,omitzero"`
	Instances  []instance       `json:"instances"`
	MinScore   float64          `json:"minScore,omitempty"`
	Projection scene.Projection `json:"projection,omitempty"`
}

type instance struct {
	ID    int     `json:"id"`
	Class int     `json:"class"`
	Score float64 `json:"score"`
}

// Write stores a state, with the same segmentation at the photo's size unless that is nil.
func Write(w io.Writer, s *edit.State, full *scene.Segmentation) error {
	h := header{Format: format, Size: [2]int{s.Labels.W, s.Labels.H}, MinScore: s.MinScore, Projection: s.Projection}
	for _, i := range s.Instances {
		h.Instances = append(h.Instances, instance{i.ID, i.Class, i.Score})
	}
	planes := rle.AppendPlane(rle.AppendPlane(nil, s.Labels.Pix), s.Owners.Pix)
	planes = rle.AppendPlane(rle.AppendPlane(planes, s.Base.Pix), s.Marks.Pix)
	if full != nil && full.Labels.Size() != s.Labels.Size() {
		h.FullSize = [2]int{full.Labels.W, full.Labels.H}
		planes = rle.AppendPlane(rle.AppendPlane(planes, full.Labels.Pix), full.Owners.Pix)
	}
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
	return errors.Join(disk.JSON(h)(packed), disk.Bytes(planes)(packed), packed.Close())
}

// Read returns the state in a file of any format. If withFull is set, it also returns the segmentation
// at the photo's size, or nil where the file has only the state's.
func Read(path string, classes scene.Classes, withFull bool) (s *edit.State, full *scene.Segmentation, err error) {
	data, err := os.ReadFile(path)
	switch suffix := filepath.Ext(path); {
	case err != nil:
	case suffix == stateSuffix:
		s, err = readState(data, classes)
	case suffix == packSuffix:
		s, full, err = readPack(data, classes)
	default:
		s, full, err = readCurrent(data, classes, withFull)
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	if err != nil {
		return nil, nil, fmt.Errorf("a saved mask is damaged; undo the last step, or upload the photo again: %w", err)
	}
	return s, full, nil
}

var errInconsistent = errors.New("its parts do not fit together")

func gunzip(data []byte) ([]byte, error) {
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(packed)
}

func readCurrent(data []byte, classes scene.Classes, withFull bool) (*edit.State, *scene.Segmentation, error) {
	data, err := gunzip(data)
	if err != nil {
		return nil, nil, err
	}
	return parse(data, classes, withFull)
}

func parse(data []byte, classes scene.Classes, withFull bool) (s *edit.State, full *scene.Segmentation, err error) {
	var h header
	line, data, _ := bytes.Cut(data, []byte("\n"))
	if err := json.Unmarshal(line, &h); err != nil || h.Format != format {
		return nil, nil, cmp.Or(err, fmt.Errorf("it has format %d, and this streetcut reads up to %d", h.Format, format))
	}
	d := &decoder{rest: data, ok: true, classes: classes, ids: map[int]bool{0: true}, minScore: h.MinScore, projection: h.Projection}
	for _, i := range h.Instances {
		d.ok = d.ok && !d.ids[i.ID] && i.ID == int(uint16(i.ID)) && d.isClass(i.Class)
		d.ids[i.ID], d.instances = true, append(d.instances, scene.Instance{ID: i.ID, Class: i.Class, Score: i.Score})
	}
	s = &edit.State{Segmentation: *d.segmentation(h.Size)}
	s.Base = plane[uint8](d, h.Size, d.isClass)
	s.Marks = plane[uint8](d, h.Size, func(mark int) bool { return mark <= edit.ByClick })
	if withFull && h.FullSize != [2]int{} {
		full = d.segmentation(h.FullSize)
	}
	if !d.ok {
		return nil, nil, errInconsistent
	}
	return s, full, nil
}

// decoder takes planes from the rest of a file until one is not as it must be.
type decoder struct {
	rest       []byte
	ok         bool
	classes    scene.Classes
	instances  []scene.Instance
	minScore   float64
	projection scene.Projection
	ids        map[int]bool
}

func (d *decoder) isClass(label int) bool { return label >= 0 && label < len(d.classes) }

func (d *decoder) segmentation(size [2]int) *scene.Segmentation {
	s := &scene.Segmentation{Classes: d.classes, Instances: slices.Clone(d.instances), MinScore: d.minScore, Projection: d.projection}
	s.Labels = plane[uint8](d, size, d.isClass)
	s.Owners = plane[uint16](d, size, func(id int) bool { return d.ids[id] })
	if d.ok {
		s.Measure()
	}
	return s
}

func plane[T uint8 | uint16](d *decoder, size [2]int, valid func(int) bool) (m scene.Map[T]) {
	d.ok = d.ok && min(size[0], size[1]) > 0 && size[0] <= min(photo.MaxPixels, len(d.rest)/4*math.MaxUint16)/size[1]
	if d.ok {
		m = scene.NewMap[T](size[0], size[1])
		d.rest, d.ok = rle.ReadPlane(m.Pix, d.rest, valid)
	}
	return m
}

func readLabels(files fs.FS, name string) (scene.LabelMap, error) {
	picture, err := readPNG[*image.Paletted](files, name)
	if err != nil {
		return scene.LabelMap{}, err
	}
	return scene.LabelMap{W: picture.Rect.Dx(), H: picture.Rect.Dy(), Pix: picture.Pix}, nil
}

func readPNG[T image.Image](files fs.FS, name string) (picture T, err error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return picture, err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	picture, ok := decoded.(T)
	if err == nil && !ok {
		err = errInconsistent
	}
	return picture, err
}
