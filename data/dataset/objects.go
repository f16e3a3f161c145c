package dataset

import (
	"cmp"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// objectSet is what COCO, YOLO, labelme and VOC share: outlines of objects, on a background that is not labelled.
type objectSet struct {
	*Set
	terms map[string]int // by canonical name
}

// The first terms of an object set's vocabulary.
const (
	backgroundTerm = iota
	mountedTerm    // a person at a bicycle or a motorcycle
)

// streetMeanings are COCO's categories that mean something else among the street classes.
var streetMeanings = map[string]term{
	"truck":      {street: []string{"truck", "car"}}, // COCO's trucks include vans
	"stop sign":  {street: []string{"traffic sign"}, partial: true},
	"motorbike":  {street: []string{"motorcycle"}},
	"pedestrian": {street: []string{"person"}},
}

// uncertain are the categories that a model without them may well count as people or cars.
var uncertain = []string{"backpack", "handbag", "tie", "van", "vehicle"}

func newObjectSet(s *Set) *objectSet {
	s.vocabulary = []term{backgroundTerm: {names: []string{scene.Background}, rest: true}, mountedTerm: {}}
	return &objectSet{s, map[string]int{scene.Background: backgroundTerm}}
}

// objectTerm is for a class that is labelled on a background.
func objectTerm(name string) term {
	t := streetMeanings[canonical(name)]
	t.names, t.orRest = []string{name}, !slices.Contains(uncertain, canonical(name))
	return t
}

// declare returns the term for a category, adding it to the vocabulary if it is new.
func (s *objectSet) declare(name string) int {
	key := canonical(name)
	if _, known := s.terms[key]; !known {
		t := objectTerm(name)
		if slices.Contains(voidNames, key) {
			t = is()
		}
		s.terms[key], s.vocabulary = len(s.vocabulary), append(s.vocabulary, t)
	}
	return s.terms[key]
}

// finish settles the vocabulary, and makes classes of the terms that the admitted photos use, or of
// those that the folder lists.
func (s *objectSet) finish(f *folder, admitted []candidate, outlines func(candidate) []outline) error {
	if s.terms["person"] != 0 && s.terms["rider"] == 0 {
		s.vocabulary[mountedTerm] = term{names: []string{"person"}, street: []string{"person", "rider"}}
	}
	used := map[int]bool{backgroundTerm: true}
	for i, c := range admitted {
		s.Items[i].outlines = outlines(c)
		for _, o := range outlines(c) {
			used[o.term] = true
		}
	}
	if err := checkClassCount(len(used)); err != nil {
		return err
	}
	for i, t := range s.vocabulary {
		if used[i] && t.names != nil {
			s.Classes = withClass(s.Classes, ownClass(t.names[0], i != backgroundTerm))
		}
	}
	named, _ := f.legend() // only YOLO cannot do without it
	for number, colour := range named.colours {
		if i := indexOf(s.Classes, named.names[number]); i > 0 && colour != [3]uint8{} {
			s.Classes[i].Color = colour
		}
	}
	s.setBoxedApart()
	if cards := f.named(classesFile); len(cards) > 0 {
		listed, err := f.readClasses(cards[0])
		if err != nil {
			return err
		}
		s.Classes = append(listed, slices.DeleteFunc(s.Classes, func(c scene.Class) bool { return indexOf(listed, c.Name) >= 0 })...)
	}
	return checkClassCount(len(s.Classes))
}

func checkObjectCount(n int) error {
	if n > math.MaxUint16 {
		return fault.TooLarge.Errorf("the photo has %d objects, and the limit is %d", n, math.MaxUint16)
	}
	return nil
}

// region is an outline in pixels.
type region struct {
	outline
	rectangles []image.Rectangle
	box        image.Rectangle
	area       int
}

// paint draws a photo's outlines. Where they overlap, an object that the model knows lies over one
// that it does not (a person keeps the pixels under a tie), one over a crowd, and small over large.
func (s *objectSet) paint(outlines []outline, m *mapping, size image.Point) scene.Truth {
	regions := regionsOf(outlines, size)
	s.findMounted(regions)
	truth, _ := paintRegions(regions, m, size)
	return truth
}

func regionsOf(outlines []outline, size image.Point) []region {
	regions := make([]region, len(outlines))
	for i, o := range outlines {
		r := region{outline: o, rectangles: o.rectangles(size)}
		for _, rect := range r.rectangles {
			r.box, r.area = r.box.Union(rect), r.area+rect.Dx()*rect.Dy()
		}
		regions[i] = r
	}
	return regions
}

// paintRegions also returns the region of each object.
func paintRegions(regions []region, m *mapping, size image.Point) (_ scene.Truth, objects []region) {
	layer := func(r region) int {
		switch {
		case m.first[r.term] < 0, r.boxed:
			return 0
		case r.crowd || !m.hasInstances(r.term):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Or(layer(a)-layer(b), b.area-a.area) })

	truth := scene.Truth{Labels: scene.NewMap[uint8](size.X, size.Y), Owners: scene.NewMap[uint16](size.X, size.Y)}
	fill(truth.Labels, image.Rectangle{Max: size}, m.labels[backgroundTerm])
	for _, r := range regions {
		label, owner := m.labels[r.term], 0
		if r.boxed { // nothing says which of its pixels are the object's
			label = scene.Void
		} else if m.hasInstances(r.term) && r.area > 0 {
			truth.Objects = append(truth.Objects, scene.Object{Class: m.first[r.term], Crowd: r.crowd})
			owner, objects = len(truth.Objects), append(objects, r)
		}
		for _, rect := range r.rectangles {
			fill(truth.Labels, rect, label)
			fill(truth.Owners, rect, uint16(owner))
		}
	}
	return truth, objects
}

// findMounted marks the people whose box meets a bicycle's or a motorcycle's: they may be riders.
func (s *objectSet) findMounted(regions []region) {
	if s.vocabulary[mountedTerm].names == nil {
		return
	}
	cycles := []int{s.terms["bicycle"], s.terms["motorcycle"], s.terms["motorbike"]}
	for i, person := range regions {
		if person.term == s.terms["person"] && slices.ContainsFunc(regions, func(r region) bool {
			return r.term != backgroundTerm && slices.Contains(cycles, r.term) && r.box.Overlaps(person.box)
		}) {
			regions[i].term = mountedTerm
		}
	}
}

func fill[T uint8 | uint16](m scene.Map[T], rect image.Rectangle, value T) {
	for y := rect.Min.Y; y < rect.Max.Y; y++ {
		scene.Fill(m.Row(y)[rect.Min.X:rect.Max.X], value)
	}
}
