package dataset

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"sync"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/mask"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// maskSet has a picture of classes for each photo, and perhaps one of instances.
type maskSet struct {
	folder *folder
	base   int // as in pictureLayout
	terms  map[mask.Value]int

	mu   sync.Mutex
	seen map[mask.Value]usage
	soft int // how many masks were
}

// usage is what the masks show about one value.
type usage struct {
	colour    [3]uint8 // from a palette
	instances bool
}

func readMasks(s *Set, f *folder, candidates []candidate, base int, named legend) error {
	set := &maskSet{folder: f, base: base, terms: map[mask.Value]int{}, seen: map[mask.Value]usage{}}
	for i, c := range candidates {
		labels, instances := c.masks[0], append(slices.Clip(c.masks), "")[1]
		candidates[i].check = func(size image.Point) error { return set.survey(labels, instances, size) }
		candidates[i].truth = func(m *mapping, size image.Point) (scene.Truth, error) { return set.truth(labels, instances, m, size) }
	}
	if len(s.admit(f, candidates)) == 0 {
		return nil
	}
	if set.soft > 0 {
		s.note("%s soft edges, and grey levels from 128 on count as white.", english.Plural(set.soft, "mask has", "masks have"))
	}
	if cards := f.named(classesFile); len(cards) > 0 {
		return set.declare(s, cards[0])
	}
	values := slices.Sorted(maps.Keys(set.seen))
	if s.Layout == VOC && named.file == "" && int(slices.Max(append(slices.DeleteFunc(slices.Clone(values), isVoid), 0))) < len(pascal.names) {
		named = pascal
		s.note("The set lists no classes, so they are taken for those of Pascal VOC. Other names go in classes.txt.")
	}
	palette := map[mask.Value][3]uint8{}
	for value, u := range set.seen {
		palette[value] = u.colour
	}
	return set.name(s, values, named.byPalette(palette))
}

func isVoid(v mask.Value) bool { return v == scene.Void }

// name makes classes of the values that the masks have.
func (set *maskSet) name(s *Set, values []mask.Value, named legend) error {
	if err := checkClassCount(len(values) - 1); err != nil {
		return fmt.Errorf("%w; a mask must not be smoothed or resized with interpolation", err)
	}
	classes := named.classesOf(values, s.note)
	for _, value := range values {
		class, isClass := classes[value]
		if !isClass {
			set.terms[value] = -1
			continue
		}
		colour := class.Color
		class = ownClass(class.Name, set.seen[value].instances)
		class.Color = cmp.Or(colour, class.Color, set.seen[value].colour)
		if indexOf(s.Classes, class.Name) < 0 {
			s.Classes = withClass(s.Classes, class)
		}
		set.terms[value] = len(s.vocabulary)
		s.vocabulary = append(s.vocabulary, term{names: []string{class.Name}, rest: canonical(class.Name) == scene.Background})
	}
	if len(s.Classes) == 0 {
		return fault.Malformed.Errorf("the masks hold only the value %v, which is ignored", values[0])
	}
	return checkClassCount(len(s.Classes))
}

// declare gives the set all the classes that a file lists, whether or not its masks have them.
func (set *maskSet) declare(s *Set, name string) error {
	classes, err := set.folder.readClasses(name)
	for i, class := range classes {
		t := term{names: []string{class.Name}, rest: canonical(class.Name) == scene.Background}
		if !t.rest && indexOf(classes, scene.Background) >= 0 && !classes.Covers(scene.Cityscapes()) {
			t = objectTerm(class.Name)
		}
		set.terms[mask.Value(i)], s.vocabulary = i, append(s.vocabulary, t)
	}
	s.Classes = classes
	return err
}

// survey notes which values a photo's mask has, and which of them its instances have.
func (set *maskSet) survey(labels, instances string, size image.Point) error {
	values, soft, err := set.folder.readClassMask(labels, size)
	if err != nil {
		return err
	}
	if len(values.Values) > scene.MaxClasses+1 {
		return fault.TooLarge.Errorf("%s has %d different values, and the limit is %d classes", labels, len(values.Values), scene.MaxClasses)
	}
	var objects []int
	if instances != "" {
		positions := mask.Translate(values, func(v mask.Value) uint8 { return uint8(slices.Index(values.Values, v)) })
		if _, objects, err = set.instances(instances, positions); err != nil {
			return err
		}
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	set.soft += one(soft)
	for position, value := range values.Values {
		u := set.seen[value]
		u.instances = u.instances || slices.Contains(objects, position)
		// Of differing palettes the greatest colour wins, so that the order of the files does not matter.
		if colour := values.Colour(value); values.Palette != nil && slices.Compare(colour[:], u.colour[:]) > 0 {
			u.colour = colour
		}
		set.seen[value] = u
	}
	return nil
}

// instances reads a picture of ids, 0 for none, and gives each the label that most of its pixels have.
func (set *maskSet) instances(name string, labels scene.LabelMap) (owners scene.InstanceMap, majority []int, err error) {
	ids, err := set.folder.readMask(name, labels.Size())
	if err != nil {
		return owners, nil, err
	}
	var count uint16
	owners = mask.Translate(ids, func(v mask.Value) uint16 {
		isRim := v == scene.Void && ids.Palette != nil // as Pascal VOC draws it
		if v == 0 || isRim || int(v) < set.base || set.base == 256 && v%256 == 0 {
			return 0
		}
		count++
		return count
	})
	votes := make([][256]int32, len(ids.Values)+1)
	for i, owner := range owners.Pix {
		votes[owner][labels.Pix[i]]++
	}
	for _, tally := range votes[1 : int(count)+1] {
		majority = append(majority, slices.Index(tally[:], slices.Max(tally[:])))
	}
	return owners, majority, nil
}

func (set *maskSet) truth(labels, instances string, m *mapping, size image.Point) (truth scene.Truth, err error) {
	truth.Labels, err = set.folder.readLabels(labels, size, m, func(v mask.Value) (int, bool) {
		term, known := set.terms[v]
		return term, known
	})
	if err != nil || instances == "" {
		return truth, err
	}
	var majority []int
	truth.Owners, majority, err = set.instances(instances, truth.Labels)
	for _, label := range majority {
		if label >= len(m.classes) {
			label = -1
		}
		truth.Objects = append(truth.Objects, scene.Object{Class: label})
	}
	return truth, err
}
