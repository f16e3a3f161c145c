package dataset

import (
	"cmp"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// objectSet is what COCO and YOLO share: outlines of objects, on a background that is not labelled.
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
	s.vocabulary = []term{backgroundTerm: {names: []string{background}, rest: true}, mountedTerm: {}}
	return &objectSet{s, map[string]int{background: backgroundTerm}}
}

// declare returns the term for a category, adding it to the vocabulary if it is new.
func (s *objectSet) declare(name string) int {
	key := canonical(name)
	if _, known := s.terms[key]; !known {
		t := streetMeanings[key]
		t.names, t.orRest = []string{name}, !slices.Contains(uncertain, key)
		s.terms[key], s.vocabulary = len(s.vocabulary), append(s.vocabulary, t)
	}
	return s.terms[key]
}

// finish settles the vocabulary, and makes classes of the terms that the admitted photos use.
func (s *objectSet) finish(admitted []candidate, outlines func(candidate) []outline) error {
	if s.terms["person"] != 0 && s.terms["rider"] == 0 {
		s.vocabulary[mountedTerm] = term{names: []string{"person"}, street: []string{"person", "rider"}}
	}
	used := map[int]bool{backgroundTerm: true}
	for _, c := range admitted {
		for _, o := range outlines(c) {
			used[o.term] = true
		}
	}
	if err := checkClassCount(len(used)); err != nil {
		return err
	}
	for i, t := range s.vocabulary {
		if used[i] {
			s.Classes = withClass(s.Classes, ownClass(t.names[0], i != backgroundTerm))
		}
	}
	return nil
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
	regions := make([]region, len(outlines))
	for i, o := range outlines {
		r := region{outline: o, rectangles: o.rectangles(size)}
		for _, rect := range r.rectangles {
			r.box, r.area = r.box.Union(rect), r.area+rect.Dx()*rect.Dy()
		}
		regions[i] = r
	}
	s.findMounted(regions)
	layer := func(r region) int {
		switch {
		case m.first[r.term] < 0:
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
		owner := 0
		if m.hasInstances(r.term) && r.area > 0 {
			truth.Objects = append(truth.Objects, scene.Object{Class: m.first[r.term], Crowd: r.crowd})
			owner = len(truth.Objects)
		}
		for _, rect := range r.rectangles {
			fill(truth.Labels, rect, m.labels[r.term])
			fill(truth.Owners, rect, uint16(owner))
		}
	}
	return truth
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
		row := m.Row(y)[rect.Min.X:rect.Max.X]
		for x := range row {
			row[x] = value
		}
	}
}
