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

	"github.com/dustin/go-humanize/english"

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
	Attributes   json.RawMessage // which CVAT adds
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
	byBase     map[string][]string  // the folder's pictures, by folded base name
	outlines   map[string][]outline // by photo; a photo without objects has an entry too
	splits     map[string]split     // by photo: the strictest of the files that name it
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
	set := &cocoSet{objectSet: newObjectSet(s), folder: f, byBase: map[string][]string{}, outlines: map[string][]outline{}, splits: map[string]split{}}
	photos := f.filter(photo.IsName)
	for _, name := range photos {
		base := fold(path.Base(name))
		set.byBase[base] = append(set.byBase[base], name)
	}
	for _, name := range files {
		text, err := f.text(name)
		if err != nil && text == nil {
			return err
		}
		var file cocoFile
		if len(bytes.TrimSpace(text)) == 0 {
			s.skip(name, "the file is empty")
		} else if !bytes.Contains(text, []byte(`"images"`)) && !bytes.Contains(text, []byte(`"annotations"`)) {
			continue
		} else if err != nil {
			s.skip(name, strings.Replace(err.Error(), name, "it", 1))
		} else if err := json.Unmarshal(text, &file); err != nil {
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
	for i, c := range set.candidates {
		set.candidates[i].split = set.splits[c.photo]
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
	s.trustCrowds(name, file.Annotations)
	annotations, stated := map[scalar][]cocoAnnotation{}, splitIn(splitFile, stem(path.Base(name)))
	if stated == testSplit {
		s.note("By its name, %s labels test photos, which are never trained on.", name)
	}
	for _, a := range file.Annotations {
		annotations[a.Image] = append(annotations[a.Image], a)
	}
	for _, entry := range file.Images {
		photo, err := s.locate(entry.FileName, name)
		if photo != "" {
			s.splits[photo] = max(s.splits[photo], stated, s.folder.split(name))
		}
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

// trustCrowds takes the mark of a crowd off what is one object. CVAT puts it on every mask that was drawn with a
// brush, and no set has nothing but crowds.
func (s *cocoSet) trustCrowds(name string, annotations []cocoAnnotation) {
	all, single := !slices.ContainsFunc(annotations, func(a cocoAnnotation) bool { return !a.isCrowd() }), 0
	for i, a := range annotations {
		if a.isCrowd() && (all || a.Attributes != nil) {
			annotations[i].IsCrowd = ""
			single++
		}
	}
	if single > 0 {
		s.note("%s marks %s as a crowd, as CVAT does with what a brush drew. Each is read as one object.", name, english.Plural(single, "mask", ""))
	}
}

func (a cocoAnnotation) isCrowd() bool { return a.IsCrowd == "1" || a.IsCrowd == "true" }

// locate finds the photo that a COCO file names. Of several with that base name it takes the one
// whose path ends most like the name, and then the one in the file's split and nearest to the file.
func (s *cocoSet) locate(fileName, jsonName string) (string, error) {
	_, base := path.Split(strings.ReplaceAll(fileName, `\`, "/"))
	matches := s.byBase[fold(base)]
	if len(matches) == 0 {
		return "", errors.New("it is named in " + jsonName + ", but the photo is missing")
	}
	fit := func(name string) []int {
		near := commonPrefix(strings.Split(name, "/"), strings.Split(jsonName, "/"))
		apart := one(s.folder.split(name) != max(s.folder.split(jsonName), splitIn(splitFile, stem(path.Base(jsonName)))))
		inImages := strings.Count("/"+name, "/images/")
		return []int{commonSuffix(partsOf(name), partsOf(fileName)), -apart, near, inImages, one(path.Base(name) == base)}
	}
	best := slices.MaxFunc(matches, func(a, b string) int { return slices.Compare(fit(a), fit(b)) })
	if _, taken := s.outlines[best]; taken {
		return best, errors.New("it is named a second time in " + jsonName)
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
