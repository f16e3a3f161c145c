// Package edit corrects a photo's classes and instances. Everything has the photo's working size.
// A correction returns a new State and leaves the old one as it was, which is all that undo needs.
// Unaries are nil for a photo that is labelled without a model, whose first class is its background.
//
// An instance keeps its id through every correction, and an id is not given out twice. What a person
// has corrected changes only by another correction: a new cut or labelling works around it.
package edit

import (
	"cmp"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

func impossible(format string, args ...any) error {
	return fault.Malformed.Errorf("this correction cannot be made: "+format, args...)
}

// State is a result with its corrections.
type State struct {
	scene.Segmentation
	// Base is the labelling that is cut: Labels before each instance gave its class to all its pixels.
	Base  scene.LabelMap
	Marks scene.Map[uint8] // who chose each pixel's class; an instance with a corrected pixel is corrected
	// Issued is the latest id that was given out. After an undo, set it to that of the latest state.
	Issued int
}

// The values of Marks. They are stored.
const (
	ByModel      = iota
	ByCorrection // a new cut or labelling leaves it alone
	ByStroke     // so does the spread of a later stroke
	ByClick      // a correction that Segment Anything drew
)

// New is the state of an uncorrected result, which was cut from base.
func New(base scene.LabelMap, s *scene.Segmentation) *State {
	return &State{*s, base, scene.NewMap[uint8](base.W, base.H), s.LastID()}
}

// Above returns the state with another MinScore. It is no correction.
func (s *State) Above(minScore float64) *State {
	next := s.draft()
	next.MinScore = minScore
	return next.settle()
}

// Merge makes one instance of several. It has the class of most of their pixels, and the id and the
// score of the best.
func (s *State) Merge(ids []int) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	parts := slices.DeleteFunc(slices.Clone(s.Instances), func(i scene.Instance) bool { return !slices.Contains(ids, i.ID) })
	if len(parts) < 2 {
		return nil, impossible("merging takes two or more instances")
	}
	areas := make([]int, len(s.Classes))
	for _, part := range parts {
		areas[part.Class] += part.Area
	}
	next, class := s.draft(), slices.Index(areas, slices.Max(areas))
	next.Instance(parts[0].ID).Class = class
	s.eachPixel(ids, func(i int) { next.correct(i, segment{uint8(class), uint16(parts[0].ID)}) })
	return next.settle(), nil
}

// Classify gives instances another class. If that class has no instances, they are none any more.
func (s *State) Classify(ids []int, class int) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	next := s.draft()
	for _, id := range ids {
		next.Instance(id).Class = class
	}
	s.eachPixel(ids, func(i int) {
		to := segment{class: uint8(class)}
		if s.Classes[class].HasInstances() {
			to.owner = s.Owners.Pix[i]
		}
		next.correct(i, to)
	})
	return next.settle(), nil
}

// Delete removes instances. Each of their pixels takes the class that lies beneath it.
func (s *State) Delete(ids []int, unary *scene.Scores) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	next := s.draft()
	s.eachPixel(ids, func(i int) { next.correct(i, s.beneath(unary, i)) })
	return next.settle(), nil
}

// beneath returns a pixel's likeliest class that has no instances, or without unaries the first class.
func (s *State) beneath(unary *scene.Scores, i int) segment {
	if unary == nil {
		return segment{}
	}
	best, least := s.Labels.Pix[i], float32(math.Inf(1))
	energies := unary.Data[unary.Index(i%unary.W, i/unary.W, 0):]
	for label := range s.Classes {
		if e := energies[label*simd.Span]; e < least && !s.Classes[label].HasInstances() {
			best, least = uint8(label), e
		}
	}
	return segment{class: best}
}

func (s *State) check(ids []int) error {
	if len(ids) == 0 {
		return impossible("it names no instance")
	}
	for _, id := range ids {
		if s.Instance(id) == nil {
			return impossible("there is no instance %d", id)
		}
	}
	return nil
}

func (s *State) eachPixel(ids []int, visit func(i int)) {
	named := make([]bool, s.LastID()+1)
	for _, id := range ids {
		named[id] = true
	}
	s.Owners.EachRun(func(run image.Rectangle, owner uint16) {
		for x := run.Min.X; named[owner] && x < run.Max.X; x++ {
			visit(run.Min.Y*s.Owners.W + x)
		}
	})
}

func (s *State) bounds() image.Rectangle { return image.Rect(0, 0, s.Labels.W, s.Labels.H) }

// draft returns a copy to change, and then to settle.
func (s *State) draft() *State {
	return &State{
		scene.Segmentation{
			Classes: s.Classes, Labels: s.Labels.Clone(), Owners: s.Owners.Clone(), Instances: slices.Clone(s.Instances),
			MinScore: s.MinScore, Projection: s.Projection,
		},
		s.Base.Clone(), s.Marks.Clone(), s.Issued,
	}
}

// segment is an instance, or the rest of a class.
type segment struct {
	class uint8
	owner uint16
}

func (s *State) segmentAt(i int) segment { return segment{s.Labels.Pix[i], s.Owners.Pix[i]} }

// correct gives a pixel to a segment, by a person's choice.
func (s *State) correct(i int, to segment) {
	s.Labels.Pix[i], s.Base.Pix[i], s.Owners.Pix[i] = to.class, to.class, to.owner
	s.Marks.Pix[i] = max(s.Marks.Pix[i], ByCorrection)
}

// add returns the id of a new instance, which has no pixels yet. Once the 16 bits of an id have run
// out, those that are free are used again.
func (s *State) add(class int, score float64) uint16 {
	s.Issued = s.Issued%math.MaxUint16 + 1
	for s.Instance(s.Issued) != nil {
		s.Issued = s.Issued%math.MaxUint16 + 1
	}
	s.Instances = append(s.Instances, scene.Instance{ID: s.Issued, Class: class, Score: score})
	return uint16(s.Issued)
}

// settle makes the list of instances agree with the pixels. One that a person has corrected is never hidden:
// if its score is too low, it becomes 1.
func (s *State) settle() *State {
	s.Measure()
	s.Instances = slices.DeleteFunc(s.Instances, func(i scene.Instance) bool { return i.Area == 0 })
	if len(s.Counted()) < len(s.Instances) { // which spares an edit a pass over the pixels
		corrected, _ := s.corrected()
		for i, instance := range s.Instances {
			if corrected[instance.ID] && instance.Score < s.MinScore {
				s.Instances[i].Score = 1
			}
		}
	}
	slices.SortStableFunc(s.Instances, func(a, b scene.Instance) int { return cmp.Compare(b.Score, a.Score) })
	return s
}
