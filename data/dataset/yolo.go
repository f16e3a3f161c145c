package dataset

import (
	"image"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// readYOLO reads images/X.jpg with labels/X.txt, or X.jpg beside X.txt. An empty file labels a photo without objects.
func readYOLO(s *Set, f *folder) error {
	labels := f.filter(func(name string) bool {
		return hasExtension(name, ".txt") && beside(name, "labels", "labels") != "" &&
			(path.Base(name) != "classes.txt" || f.images[beside(name, "labels", "images")] != "")
	})
	photos, labelOf := f.picturesIn("images"), func(photo string) string { return beside(photo, "images", "labels") }
	if len(labels) == 0 {
		labels = f.filter(func(name string) bool { return hasExtension(name, ".txt") && f.images[stem(name)] != "" })
		photos, labelOf = f.filter(photo.IsName), stem
	}
	if len(labels) == 0 {
		return nil
	}
	names, err := f.classNames()
	if err != nil {
		return err
	}
	set := newObjectSet(s)
	for _, number := range slices.Sorted(maps.Keys(names)) {
		set.declare(names.of(number))
	}
	byStem := map[string]string{}
	for _, name := range labels {
		byStem[stem(name)] = name
	}

	byFile := map[string][]outline{}
	admitted := s.admit(f, s.pair(photos, labels, func(photo string) candidate {
		name := byStem[labelOf(photo)]
		if name == "" {
			return candidate{}
		}
		text, err := f.text(name)
		if err == nil {
			if byFile[name], err = parseYOLO(string(text), names, set.declare); err != nil {
				err = fault.Malformed.Errorf("%s: %w", name, err)
			}
		}
		return candidate{
			text:  name,
			check: func(image.Point) error { return err },
			truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(byFile[name], m, size), nil },
		}
	}))
	return set.finish(f, admitted, func(c candidate) []outline { return byFile[c.text] })
}

// parseYOLO reads lines of "class x y x y …", a polygon, or "class x y width height", a box about its
// centre, in fractions of the photo.
func parseYOLO(text string, names classNames, declare func(name string) int) ([]outline, error) {
	var outlines []outline
	for i, line := range lines(text) {
		bad := func(format string, args ...any) error {
			return fault.Malformed.Errorf("line %d "+format, append([]any{i + 1}, args...)...)
		}
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		number, err := strconv.Atoi(strings.TrimSuffix(fields[0], ".0"))
		switch {
		case err != nil || number < 0:
			return nil, bad("starts with %q, which is not the number of a class", fields[0])
		case names != nil && names[number] == "":
			return nil, bad("has class %d, which the list of names lacks; it counts from 0", number)
		case len(fields) < 5 || len(fields)%2 == 0:
			return nil, bad("has neither a box's four numbers nor three or more pairs of x and y")
		}
		polygon := make([]float32, len(fields)-1)
		for j, field := range fields[1:] {
			const slack = 0.5 // tools let corners stray past the edge
			value, err := strconv.ParseFloat(field, 32)
			if inside := value >= -slack && value <= 1+slack; err != nil || !inside {
				return nil, bad("has %q where a fraction of the photo, from 0 to 1, belongs", field)
			}
			polygon[j] = float32(value)
		}
		o := outline{term: declare(names.of(number)), polygons: [][]float32{polygon}}
		if len(polygon) == 4 {
			x, y, w, h := polygon[0], polygon[1], polygon[2], polygon[3]
			o = boxOutline(o.term, x-w/2, y-h/2, x+w/2, y+h/2)
		}
		o.relative = true
		outlines = append(outlines, o)
	}
	return outlines, checkObjectCount(len(outlines))
}
