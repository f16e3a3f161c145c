package dataset

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"path"
	"slices"
	"strconv"
	"strings"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

type cocoFile struct {
	Images []struct {
		ID            scalar
		FileName      string `json:"file_name"`
		Width, Height scalar
	}
	Annotations []cocoAnnotation
	Categories  []struct {
		ID   scalar
		Name string
	}
}

type cocoAnnotation struct {
	Image        scalar `json:"image_id"`
	Category     scalar `json:"category_id"`
	IsCrowd      scalar
	Segmentation json.RawMessage
	Box          json.RawMessage `json:"bbox"`
}

// scalar is a value that tools write as a number, a string or a boolean.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	*s = scalar(bytes.Trim(bytes.TrimSuffix(text, []byte(".0")), `"`)) // pandas writes 1 as 1.0
	return nil
}

// or returns the number, or another if there is none above 0.
func (s scalar) or(otherwise int) int {
	if n, _ := strconv.Atoi(string(s)); n > 0 {
		return n
	}
	return otherwise
}

// cocoSet gathers the photos of one or more COCO files.
type cocoSet struct {
	*objectSet
	folder     *folder
	byBase     map[string][]string  // the folder's pictures, by base name
	outlines   map[string][]outline // by photo; a photo without objects has an entry too
	candidates []candidate
}

// readCOCO reads every JSON file that has images, annotations and categories.
func readCOCO(s *Set, f *folder) error {
	files := f.filter(func(name string) bool { return hasExtension(name, ".json") })
	// COCO's own download has key points and captions of the same photos beside its instances.
	other := func(name string) bool { return !strings.HasPrefix(path.Base(name), "instances") }
	if instances := slices.DeleteFunc(slices.Clone(files), other); len(instances) > 0 {
		files = instances
	}
	set := &cocoSet{objectSet: newObjectSet(s), folder: f, byBase: map[string][]string{}, outlines: map[string][]outline{}}
	photos := f.filter(photo.IsName)
	for _, name := range photos {
		set.byBase[path.Base(name)] = append(set.byBase[path.Base(name)], name)
	}
	for _, name := range files {
		text, err := f.text(name)
		if err != nil {
			return err
		}
		if !bytes.Contains(text, []byte(`"images"`)) && !bytes.Contains(text, []byte(`"annotations"`)) {
			continue
		}
		var file cocoFile
		if err := json.Unmarshal(text, &file); err != nil {
			s.skip(name, "it is not valid COCO JSON: "+withLine(text, err))
		} else if len(file.Categories) > 0 {
			set.add(name, &file)
		}
	}
	for _, name := range photos {
		if _, listed := set.outlines[name]; !listed && len(set.candidates) > 0 {
			s.skip(name, noLabel)
		}
	}
	return set.finish(f, s.admit(f, set.candidates), func(c candidate) []outline { return set.outlines[c.photo] })
}

// withLine returns the text of an error of package json, after the line that it is about.
func withLine(text []byte, err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Sprintf("line %d: %v", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	return err.Error()
}

func (s *cocoSet) add(name string, file *cocoFile) {
	terms := map[scalar]int{}
	for _, category := range file.Categories {
		terms[category.ID] = s.declare(cmp.Or(category.Name, "class "+string(category.ID)))
	}
	annotations := map[scalar][]cocoAnnotation{}
	for _, a := range file.Annotations {
		annotations[a.Image] = append(annotations[a.Image], a)
	}
	for _, entry := range file.Images {
		photo, err := s.locate(entry.FileName, name)
		if err != nil {
			s.skip(entry.FileName, err.Error())
			continue
		}
		outlines, err := parseAnnotations(annotations[entry.ID], terms)
		s.outlines[photo] = outlines
		check := func(size image.Point) error {
			if err != nil {
				return fault.Malformed.Errorf("%s: %w", name, err)
			}
			if slices.ContainsFunc(outlines, func(o outline) bool { return o.runs != nil && !o.runs.Covers(size.X*size.Y) }) {
				return fault.Malformed.Errorf("%s: a run-length mask does not fit the photo's %d×%d pixels", name, size.X, size.Y)
			}
			return sameSize(size, name, entry.Width.or(size.X), entry.Height.or(size.Y))
		}
		s.candidates = append(s.candidates, candidate{photo: photo, text: name, check: check,
			truth: func(m *mapping, size image.Point) (scene.Truth, error) {
				if err := check(size); err != nil { // the photo was replaced
					return scene.Truth{}, err
				}
				return s.paint(outlines, m, size), nil
			},
		})
	}
}

// locate finds the photo that a COCO file names. Of several with that base name it takes the one
// whose path ends most like the name, and then the one in the file's split and nearest to the file.
func (s *cocoSet) locate(fileName, jsonName string) (string, error) {
	wanted := strings.Split(strings.ReplaceAll(fileName, `\`, "/"), "/")
	matches := s.byBase[wanted[len(wanted)-1]]
	if len(matches) == 0 {
		return "", errors.New("it is named in " + jsonName + ", but the photo is missing")
	}
	slices.Reverse(wanted)
	fit := func(name string) []int {
		parts := strings.Split(name, "/")
		near := commonPrefix(parts, strings.Split(jsonName, "/"))
		apart := max(s.folder.split(name)-s.folder.split(jsonName), s.folder.split(jsonName)-s.folder.split(name))
		inImages := strings.Count("/"+name, "/images/")
		slices.Reverse(parts)
		return []int{commonPrefix(parts, wanted), -int(apart), near, inImages}
	}
	best := slices.MaxFunc(matches, func(a, b string) int { return slices.Compare(fit(a), fit(b)) })
	if _, taken := s.outlines[best]; taken {
		return "", errors.New("it is named a second time in " + jsonName)
	}
	return best, nil
}

func commonPrefix(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
