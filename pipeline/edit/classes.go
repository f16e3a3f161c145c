package edit

import (
	"image"
	"math"
	"slices"

	"streetcut/pipeline/scene"
)

// Blank is the state of a photo that has no labels yet: all of it has the first class.
func Blank(size image.Point, classes scene.Classes) *State {
	labels := scene.NewMap[uint8](size.X, size.Y)
	return New(labels.Clone(), &scene.Segmentation{Classes: classes, Labels: labels, Owners: scene.NewMap[uint16](size.X, size.Y)})
}

// Translate returns the state in other classes, where label l becomes to[l], or the first class if that
// is −1. A class without instances loses those it had. Where one has gained them, each piece is an instance.
// Pixels that a cut has left to no instance take the first class.
func (s *State) Translate(classes scene.Classes, to []int) *State {
	next := s.draft()
	next.Classes = classes
	var labels [256]uint8
	var owned, loose [256]bool
	for from, label := range to {
		labels[from] = uint8(max(label, 0))
		owned[from] = classes[labels[from]].HasInstances()
	}
	for i, from := range s.Labels.Pix {
		next.Labels.Pix[i], next.Base.Pix[i] = labels[from], labels[from]
		switch {
		case !owned[from]:
			next.Owners.Pix[i] = 0
		case s.Owners.Pix[i] > 0:
		case s.Classes[from].HasInstances():
			next.Labels.Pix[i], next.Base.Pix[i] = 0, 0
		default:
			loose[labels[from]] = true
		}
	}
	for i, instance := range next.Instances {
		next.Instances[i].Class = int(labels[instance.Class])
	}
	next.Issued = max(next.Issued, next.LastID())
	for label := range classes {
		if loose[label] {
			next.separate(label)
		}
	}
	return next.settle()
}

// separate makes an instance of each piece of a class that is none. The specks after the first few
// hundred pieces share one.
func (s *State) separate(class int) {
	const mostPieces = 500
	loose := s.Labels.Clone()
	for i, owner := range s.Owners.Pix {
		if owner > 0 {
			loose.Pix[i] = math.MaxUint8
		}
	}
	pieces := loose.Components(uint8(class))
	ids := make([]uint16, min(slices.Max(pieces.Pix), mostPieces))
	for i := range ids {
		ids[i] = s.add(class, 1)
	}
	for i, piece := range pieces.Pix {
		if piece > 0 {
			s.Owners.Pix[i] = ids[min(piece, mostPieces)-1]
		}
	}
}

// Without returns the state with the first class in place of some instances. It is no correction.
func (s *State) Without(unwanted func(scene.Instance) bool) *State {
	next, ids := s.draft(), []int{}
	for _, instance := range s.Instances {
		if unwanted(instance) {
			ids = append(ids, instance.ID)
		}
	}
	s.eachPixel(ids, func(i int) { next.Labels.Pix[i], next.Base.Pix[i], next.Owners.Pix[i] = 0, 0, 0 })
	return next.settle()
}
