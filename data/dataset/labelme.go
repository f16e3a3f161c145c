package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"path"
	"slices"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

type labelMeFile struct {
	ImageWidth, ImageHeight scalar
	Shapes                  []labelMeShape
}

type labelMeShape struct {
	Label  string
	Points [][2]float32
	Group  scalar `json:"group_id"`
	Type   string `json:"shape_type"`
}

// readLabelMe reads X.json, beside X.jpg or in another folder.
func readLabelMe(s *Set, f *folder) error {
	var labels []place
	var names []string
	for _, name := range f.filter(func(name string) bool { return hasExtension(name, ".json") }) {
		if text, _ := f.text(name); bytes.Contains(text, []byte(`"shapes"`)) {
			labels, names = append(labels, placeOf(name)), append(names, name)
		}
	}
	if len(labels) == 0 {
		return nil
	}
	photos := f.filter(photo.IsName)
	places := make([]place, len(photos))
	for i, name := range photos {
		places[i] = placeOf(name)
	}
	set, labelOf, byFile, ignored := newObjectSet(s), newIndex(places, labels), map[string][]outline{}, 0
	admitted := s.admit(f, s.pair(photos, names, func(photo string) candidate {
		name := labelOf.of(placeOf(photo))
		if name == "" {
			return candidate{}
		}
		var file labelMeFile
		text, err := f.text(name)
		if err == nil {
			if byFile[name], err = file.parse(text, set.declare, &ignored); err != nil {
				err = fault.Malformed.Errorf("%s: %s", name, withLine(text, err))
			}
		}
		return candidate{
			text: name,
			check: func(size image.Point) error {
				return cmp.Or(err, sameSize(size, name, file.ImageWidth.or(size.X), file.ImageHeight.or(size.Y)))
			},
			truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(byFile[name], m, size), nil },
		}
	}))
	if ignored > 0 {
		s.note("%s ignored, as lines and points have no area.", english.Plural(ignored, "shape is", "shapes are"))
	}
	return set.finish(f, admitted, func(c candidate) []outline { return byFile[c.text] })
}

func placeOf(file string) place { return place{file, path.Dir(file), fold(stem(path.Base(file)))} }

// parse returns an outline for each shape, or for each group of shapes with one label. It counts those that have no area.
func (file *labelMeFile) parse(text []byte, declare func(name string) int, ignored *int) (outlines []outline, _ error) {
	if err := json.Unmarshal(text, file); err != nil {
		return nil, err
	}
	groups := map[[2]string]int{}
	for _, shape := range file.Shapes {
		o, err := shape.outline()
		if err != nil {
			return nil, err
		}
		if o.polygons == nil {
			*ignored++
			continue
		}
		o.term = declare(shape.Label)
		key := [2]string{shape.Label, string(shape.Group)}
		if i, found := groups[key]; found && !o.boxed && shape.Group != "" && shape.Group != "null" {
			outlines[i].polygons = append(outlines[i].polygons, o.polygons...)
			continue
		}
		groups[key], outlines = len(outlines), append(outlines, o)
	}
	return outlines, checkObjectCount(len(outlines))
}

func (s labelMeShape) outline() (outline, error) {
	var polygon []float32
	switch kind := cmp.Or(s.Type, "polygon"); {
	case slices.Contains([]string{"line", "linestrip", "point", "points"}, kind):
		return outline{}, nil
	case tidy(s.Label) == "" || len(s.Points) < 2:
		return outline{}, errors.New("a shape lacks its label or its points")
	case kind == "rectangle": // by two corners, or by all four
		from, to := s.Points[0], s.Points[len(s.Points)/2]
		return boxOutline(0, from[0], from[1], to[0], to[1]), nil
	case kind == "circle":
		const corners = 64
		centre := s.Points[0]
		radius := math.Hypot(float64(s.Points[1][0]-centre[0]), float64(s.Points[1][1]-centre[1]))
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
			polygon = append(polygon, centre[0]+float32(min(radius, photo.MaxSide)*cos), centre[1]+float32(min(radius, photo.MaxSide)*sin))
		}
	case kind == "polygon":
		for _, point := range s.Points {
			polygon = append(polygon, point[:]...)
		}
	default:
		return outline{}, fmt.Errorf("a shape is of the kind %q, which cannot be read: export the set as Pascal VOC", kind)
	}
	return outline{polygons: [][]float32{polygon}}, nil
}
