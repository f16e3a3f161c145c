package dataset

import (
	"cmp"
	"image"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// readYOLO reads images/X.jpg with labels/X.txt, or X.jpg beside X.txt. A photo has no objects if its file
// is empty, or is missing from a folder where others have one.
func readYOLO(s *Set, f *folder) error {
	photos, labels, labelOf := yoloFiles(f)
	if len(labels) == 0 {
		return nil
	}
	named, legendErr := f.legend()
	settings, err := f.settings()
	if err := cmp.Or(legendErr, err); err != nil {
		return err
	}
	names := named.names
	set := newObjectSet(s)
	for _, number := range slices.Sorted(maps.Keys(names)) {
		set.declare(names.of(number))
	}
	files, labelled, empty := byStem(labels), map[string]bool{}, 0
	for _, photo := range photos {
		labelled[path.Dir(photo)] = labelled[path.Dir(photo)] || files[labelOf(photo)] != ""
	}

	byFile, poses := map[string][]outline{}, false
	admitted := s.admit(f, s.pair(photos, labels, func(photo string) candidate {
		name := files[labelOf(photo)]
		if name == "" && !labelled[path.Dir(photo)] {
			return candidate{}
		} else if name == "" {
			empty++
			return candidate{truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(nil, m, size), nil }}
		}
		text, err := f.text(name)
		if err == nil {
			rows, cut := withoutKeypoints(string(text), settings.Keypoints != nil)
			poses = poses || cut
			if byFile[name], err = parseYOLO(rows, names, set.declare); err != nil {
				err = fault.Malformed.Errorf("%s: %w", name, err)
			}
		}
		return candidate{
			text:  name,
			check: func(image.Point) error { return err },
			truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.paint(byFile[name], m, size), nil },
		}
	}))
	if empty > 0 {
		s.note("%s no file of labels, which means no objects.", english.Plural(empty, "photo has", "photos have"))
	}
	if poses {
		s.note("The labels are poses. Their boxes are read, and their key points are ignored.")
	}
	return set.finish(f, admitted, func(c candidate) []outline { return byFile[c.text] })
}

// yoloFiles also returns what gives the folded stem of a photo's labels.
func yoloFiles(f *folder) (photos, labels []string, labelOf func(photo string) string) {
	photos = f.filter(photo.IsName)
	pictures := byStem(photos)
	labels = f.filter(func(name string) bool {
		return hasExtension(name, ".txt") && beside(name, "labels", "labels") != "" &&
			(path.Base(name) != "classes.txt" || pictures[beside(name, "labels", "images")] != "")
	})
	if len(labels) > 0 {
		labelOf = func(photo string) string { return beside(photo, "images", "labels") }
		return slices.DeleteFunc(photos, func(photo string) bool { return labelOf(photo) == "" }), labels, labelOf
	}
	labelOf = func(name string) string { return fold(stem(name)) }
	return photos, f.filter(func(name string) bool { return hasExtension(name, ".txt") && pictures[labelOf(name)] != "" }), labelOf
}

// withoutKeypoints cuts lines of poses down to their boxes, and reports whether there were any. Unless the set
// says that it has poses, they are known by each point's visibility: 0, 1 or 2, where a polygon has fractions.
func withoutKeypoints(text string, stated bool) (_ string, cut bool) {
	const box = 5 // fields, with the class
	rows := lines(text)
	for i, row := range rows {
		fields := strings.Fields(row)
		isPose, visible := len(fields) > box && (len(fields)-box)%3 == 0, false
		for j := box + 2; isPose && j < len(fields); j += 3 {
			visibility, _ := strconv.ParseFloat(fields[j], 64)
			isPose, visible = visibility == 0 || visibility == 1 || visibility == 2, visible || visibility == 2
		}
		if isPose && visible || stated && len(fields) > box {
			rows[i], cut = strings.Join(fields[:box], " "), true
		}
	}
	return strings.Join(rows, "\n"), cut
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
