// Package edit corrects a photo's classes and instances. Everything has the photo's working size.
// A correction returns a new State and leaves the old one as it was, which is all that undo needs.
package edit

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// ErrImpossible marks a correction that makes no sense for the state that it is given.
var ErrImpossible = errors.New("this correction cannot be made")

func impossible(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrImpossible, fmt.Sprintf(format, args...))
}

// State is a result with its corrections.
type State struct {
	scene.Segmentation
	// Base is the labelling that is cut: Labels before each instance gave its class to all its pixels.
	Base  scene.LabelMap
	Marks scene.Map[uint8] // who chose each pixel's class
}

// The values of Marks.
const (
	byModel      = iota
	byCorrection // a new labelling leaves it alone
	byStroke     // so does the spread of a later stroke
)

// New is the state of an uncorrected result, which was cut from base.
func New(base scene.LabelMap, s *scene.Segmentation) *State {
	return &State{*s, base, scene.NewMap[uint8](base.W, base.H)}
}

// Recut returns the state with other instances, which were cut from its Base.
func (s *State) Recut(cut *scene.Segmentation) *State { return &State{*cut, s.Base, s.Marks} }

// Relabel returns the state of another labelling, in which the corrected pixels keep their classes.
func (s *State) Relabel(a *pipeline.Analysis, labels scene.LabelMap) *State {
	base := clone(labels)
	for i, mark := range s.Marks.Pix {
		if mark != byModel {
			base.Pix[i] = s.Base.Pix[i]
		}
	}
	return &State{*a.Cut(base).Segmentation(0), base, s.Marks}
}

// Merge makes one instance of several. It has the class of most of their pixels, and the best score.
func (s *State) Merge(ids []int) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	first := slices.Min(ids)
	if first == slices.Max(ids) {
		return nil, impossible("merging takes two or more instances")
	}
	next := s.draft()
	s.eachPixel(ids, func(i int) { next.Owners.Pix[i] = uint16(first) })
	next.collect()
	s.eachPixel(ids, func(i int) { next.setClass(i, next.Labels.Pix[i]) })
	return next, nil
}

// Classify gives instances another class. If that class has no instances, they are none any more.
func (s *State) Classify(ids []int, class int) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	next, dissolve := s.draft(), !s.Classes[class].HasInstances()
	s.eachPixel(ids, func(i int) {
		if next.setClass(i, uint8(class)); dissolve {
			next.Owners.Pix[i] = 0
		}
	})
	next.collect()
	return next, nil
}

// Delete removes instances. Each of their pixels takes its likeliest class that has no instances.
func (s *State) Delete(ids []int, unary *scene.Scores) (*State, error) {
	if err := s.check(ids); err != nil {
		return nil, err
	}
	next := s.draft()
	s.eachPixel(ids, func(i int) {
		best := -1
		for l, class := range s.Classes {
			if !class.HasInstances() && (best < 0 || energy(unary, i, l) < energy(unary, i, best)) {
				best = l
			}
		}
		if next.Owners.Pix[i] = 0; best >= 0 {
			next.setClass(i, uint8(best))
		}
	})
	next.collect()
	return next, nil
}

func energy(unary *scene.Scores, pixel, label int) float32 {
	return unary.Data[unary.Index(pixel%unary.W, pixel/unary.W, label)]
}

func (s *State) check(ids []int) error {
	if len(ids) == 0 {
		return impossible("it names no instance")
	}
	for _, id := range ids {
		if id < 1 || id > len(s.Instances) {
			return impossible("there is no instance %d", id)
		}
	}
	return nil
}

func (s *State) eachPixel(ids []int, visit func(i int)) {
	named := make([]bool, len(s.Instances)+1)
	for _, id := range ids {
		named[id] = true
	}
	for i, owner := range s.Owners.Pix {
		if named[owner] {
			visit(i)
		}
	}
}

func (s *State) bounds() image.Rectangle { return image.Rect(0, 0, s.Labels.W, s.Labels.H) }

func clone[T uint8 | uint16](m scene.Map[T]) scene.Map[T] {
	m.Pix = slices.Clone(m.Pix)
	return m
}

// draft returns a copy to change, and then to collect.
func (s *State) draft() *State {
	return &State{
		scene.Segmentation{Classes: s.Classes, Labels: clone(s.Labels), Owners: clone(s.Owners), Instances: slices.Clone(s.Instances)},
		clone(s.Base), clone(s.Marks),
	}
}

func (s *State) setClass(i int, class uint8) {
	s.Labels.Pix[i], s.Base.Pix[i], s.Marks.Pix[i] = class, class, max(s.Marks.Pix[i], byCorrection)
}

// add returns the id of a new instance, which has no pixels yet.
func (s *State) add(score float64) uint16 {
	s.Instances = append(s.Instances, scene.Instance{Score: score})
	return uint16(len(s.Instances))
}

// collect makes the list of instances agree with the pixels.
func (s *State) collect() {
	scores := make([]float64, len(s.Instances))
	for i, instance := range s.Instances {
		scores[i] = instance.Score
	}
	s.Segmentation = *pipeline.Collect(s.Classes, s.Labels, s.Owners, scores)
}
