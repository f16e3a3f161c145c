package dataset

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"path"
	"slices"
	"sync"

	"streetcut/data/mask"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// maskSet is the plain layout: images/X.jpg with masks/X.png, and perhaps instances/X.png.
type maskSet struct {
	folder *folder
	terms  map[mask.Value]int

	mu   sync.Mutex
	seen map[mask.Value]usage
}

// usage is what the masks show about one value.
type usage struct {
	colour    [3]uint8 // from a palette
	instances bool
}

func readMasks(s *Set, f *folder) error {
	set := &maskSet{folder: f, terms: map[mask.Value]int{}, seen: map[mask.Value]usage{}}
	if len(s.admit(f, s.pair(f.picturesIn("images"), f.picturesIn("masks"), set.candidate))) == 0 {
		return nil
	}
	if cards := f.named(classesFile); len(cards) > 0 {
		return set.declare(s, cards[0])
	}
	names, err := f.classNames()
	if err != nil {
		return err
	}
	values := slices.Sorted(maps.Keys(set.seen))
	// 255 is void, except as the white of a black-and-white mask or among colours.
	last := values[len(values)-1]
	binary := slices.Equal(values, []mask.Value{0, scene.Void})
	if !binary && !last.IsColour() {
		values = slices.DeleteFunc(values, func(v mask.Value) bool { return v == scene.Void })
	}
	if len(values) == 0 {
		return fault.Malformed.Errorf("the masks hold only the value 255, which is ignored")
	}
	if err := checkClassCount(len(values)); err != nil {
		return fmt.Errorf("%w; a mask must not be smoothed or resized with interpolation", err)
	}
	for i, value := range values {
		number := int(value)
		if binary {
			number = i
		}
		class := ownClass(names.of(number), set.seen[value].instances)
		if last.IsColour() && value != 0 {
			class.Name, class.Color = value.String(), value.Colour()
		} else if names[number] == "" && value == 0 {
			class.Name = scene.Background
		}
		class.Color = cmp.Or(class.Color, set.seen[value].colour)
		if indexOf(s.Classes, class.Name) < 0 {
			s.Classes = withClass(s.Classes, class)
		}
		set.terms[value] = i
		s.vocabulary = append(s.vocabulary, term{names: []string{class.Name}, rest: canonical(class.Name) == scene.Background})
	}
	return nil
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

func (set *maskSet) candidate(photo string) candidate {
	find := func(dir string) string {
		name := beside(photo, "images", dir)
		return cmp.Or(set.folder.images[name], set.folder.images[name+"_mask"], set.folder.images[name+path.Ext(photo)])
	}
	labels, instances := find("masks"), find("instances")
	if labels == "" {
		return candidate{}
	}
	return candidate{
		masks: []string{labels, instances},
		check: func(size image.Point) error { return set.survey(labels, instances, size) },
		truth: func(m *mapping, size image.Point) (scene.Truth, error) { return set.truth(labels, instances, m, size) },
	}
}

// survey notes which values a photo's mask has, and which of them its instances have.
func (set *maskSet) survey(labels, instances string, size image.Point) error {
	values, err := set.folder.readMask(labels, size)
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
		if v == 0 {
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
