package dataset

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"image"
	"io"
	"math"
	"path"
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
	labels, byStem := f.filter(func(name string) bool { return hasExtension(name, ".xml") }), map[string]string{}
	for _, name := range labels {
		byStem[stem(name)] = name
	}
	labelOf := func(photo string) string {
		return cmp.Or(byStem[stem(photo)], byStem[beside(photo, "JPEGImages", "Annotations")],
			byStem[beside(photo, "images", "annotations")], byStem[beside(photo, "images", "Annotations")], byStem[beside(photo, "images", "labels")])
	}
	photos := f.filter(func(name string) bool { return photo.IsName(name) && !strings.Contains("/"+name, "/Segmentation") })
	if !slices.ContainsFunc(photos, func(photo string) bool { return labelOf(photo) != "" }) {
		return nil
	}
	splits, err := f.vocSplits()
	if err != nil {
		return err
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
			text: name, split: splits[stem(path.Base(photo))],
			check: func(size image.Point) error {
				return cmp.Or(err, sameSize(size, name, cmp.Or(stated.X, size.X), cmp.Or(stated.Y, size.Y)))
			},
			truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(byFile[name], m, size), nil },
		}
	}))
	return set.finish(f, admitted, func(c candidate) []outline { return byFile[c.text] })
}

// vocSplits reads the lists of validation and test photos.
func (f *folder) vocSplits() (map[string]split, error) {
	splits := map[string]split{}
	for _, name := range f.named("val.txt", "test.txt") {
		if !strings.HasSuffix(path.Dir(name), "ImageSets/Main") {
			continue
		}
		text, err := f.text(name)
		if err != nil {
			return nil, err
		}
		for _, line := range lines(string(text)) {
			splits[strings.TrimSpace(line)] = splitOf("/" + stem(path.Base(name)) + "/")
		}
	}
	return splits, nil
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
