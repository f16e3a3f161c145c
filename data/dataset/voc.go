package dataset

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"image"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

type vocFile struct {
	XMLName xml.Name `xml:"annotation"`
	Width   string   `xml:"size>width"`
	Height  string   `xml:"size>height"`
	Objects []struct {
		Name   string `xml:"name"`
		Left   string `xml:"bndbox>xmin"`
		Top    string `xml:"bndbox>ymin"`
		Right  string `xml:"bndbox>xmax"`
		Bottom string `xml:"bndbox>ymax"`
	} `xml:"object"`
}

// readVOC reads the boxes of Annotations/X.xml with JPEGImages/X.jpg, or of X.xml beside X.jpg.
func readVOC(s *Set, f *folder) error {
	labels := f.filter(func(name string) bool { return hasExtension(name, ".xml") })
	files := byStem(labels)
	labelOf := func(photo string) string {
		return cmp.Or(files[fold(stem(photo))], files[beside(photo, "jpegimages", "annotations")],
			files[beside(photo, "images", "annotations")], files[beside(photo, "images", "labels")])
	}
	photos := f.filter(func(name string) bool { return photo.IsName(name) && !strings.Contains("/"+name, "/Segmentation") })
	if !slices.ContainsFunc(photos, func(photo string) bool { return labelOf(photo) != "" }) {
		return nil
	}
	set, byFile := newObjectSet(s), map[string][]outline{}
	admitted := s.admit(f, s.pair(photos, labels, func(photo string) candidate {
		name := labelOf(photo)
		if name == "" {
			return candidate{}
		}
		var stated image.Point
		text, err := f.text(name)
		if err == nil {
			if byFile[name], stated, err = parseVOC(text, set.declare); err != nil {
				err = fault.Malformed.Errorf("%s: %w", name, err)
			}
		}
		return candidate{
			text: name,
			check: func(size image.Point) error {
				return cmp.Or(err, sameSize(size, name, cmp.Or(stated.X, size.X), cmp.Or(stated.Y, size.Y)))
			},
			truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(byFile[name], m, size), nil },
		}
	}))
	return set.finish(f, admitted, func(c candidate) []outline { return byFile[c.text] })
}

// parseVOC returns a file's boxes, and the size that it gives the photo, with 0 for a side that it does not.
func parseVOC(text []byte, declare func(name string) int) (outlines []outline, size image.Point, err error) {
	var file vocFile
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now, or is refused
	if err := decoder.Decode(&file); err != nil {
		return nil, size, err
	}
	number := func(text string) (float32, bool) {
		x, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 32)
		return float32(x), err == nil && math.Abs(x) < 1e9
	}
	for _, object := range file.Objects {
		var box [4]float32
		for i, text := range []string{object.Left, object.Top, object.Right, object.Bottom} {
			var ok bool
			if box[i], ok = number(text); !ok || tidy(object.Name) == "" {
				return nil, size, errors.New("an object lacks its name, or a number of its bndbox")
			}
		}
		outlines = append(outlines, boxOutline(declare(tidy(object.Name)), box[0], box[1], box[2], box[3]))
	}
	if w, ok := number(file.Width); ok {
		size.X = int(w)
	}
	if h, ok := number(file.Height); ok {
		size.Y = int(h)
	}
	return outlines, size, checkObjectCount(len(outlines))
}
