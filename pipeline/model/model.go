// Package model holds the two trained modules that follow the backbone: the context module, which
// scores the classes, and the ncuts module, which makes the features of the similarity.
package model

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Model is a network with its weights. Predict is safe for concurrent use.
type Model struct {
	Card
	Params nn.Params
	Network
	Likeness *Likeness // of an addition; it may be nil

	parts []*Model // of a stack, which has no Params or Network of its own
}

// Prediction is the output of the two modules. Their channels are padded to a multiple of simd.Lanes.
type Prediction struct {
	Energies   nn.Value // of the classes: negated logits
	Similarity nn.Value // the features that the similarity of two cells is made of
	Zoom       int      // how many times finer than the network's own a second look has made the grids; 0 without one
}

// Release lets the memory of a prediction from Predict be used again.
func (p Prediction) Release() { simd.Return(p.Energies.Data, p.Similarity.Data) }

// build returns a model whose weights are all 0.
func build(card Card) (*Model, error) {
	if len(card.Classes) < 2 || len(card.Classes) > scene.MaxClasses {
		return nil, fmt.Errorf("a model has 2 to %d classes, not %d", scene.MaxClasses, len(card.Classes))
	}
	if card.Architecture() == nil {
		return nil, fmt.Errorf("the architecture %q is unknown", card.Preset)
	}
	if err := cmp.Or(card.CheckTokens(), card.Backbone.Check(), card.Kernels.Check()); err != nil {
		return nil, err
	}
	m := &Model{Card: card}
	m.Network = card.Architecture().network(&m.Params, card.Backbone.Channels(), simd.Padded(len(card.Classes)))
	return m, nil
}

// New returns a model with random weights and gentle CRF settings.
func New(preset Preset, classes scene.Classes, on backbone.Spec, seed uint64) (*Model, error) {
	gentle := filter.Kernels{Bilateral: filter.Bilateral{Weight: 2, XY: 20, RGB: 12}, Spatial: filter.Spatial{XY: 1}, Normalisation: filter.Symmetric}
	m, err := build(Card{Preset: preset, Classes: classes, Backbone: on, Kernels: gentle})
	if err == nil {
		m.Architecture().Begin(&m.Card)
		m.Params.Randomise(rand.New(rand.NewPCG(seed, 0)))
	}
	return m, err
}

// Clone returns a copy of a plain model with its own weights.
func (m *Model) Clone() *Model {
	clone, err := m.Adapt(m.Classes)
	if err != nil {
		panic(err) // m was built from the same card
	}
	clone.Likeness = m.Likeness // which never changes
	return clone
}

// Adapt returns a copy of a plain model for other classes. A class that it has by name keeps its
// weights, and the others start at 0.
func (m *Model) Adapt(classes scene.Classes) (*Model, error) {
	card := m.Card
	card.Classes = classes
	adapted, err := build(card)
	if err != nil {
		return nil, err
	}
	for i, p := range adapted.Params {
		old := m.Params[i]
		if p.Name != classifier+".weight" && p.Name != classifier+".bias" {
			if len(p.Data) != len(old.Data) {
				return nil, fmt.Errorf("a %s model cannot change from %d classes to %d", m.Preset, len(m.Classes), len(classes))
			}
			copy(p.Data, old.Data)
			continue
		}
		width, oldWidth := p.Shape[len(p.Shape)-1], old.Shape[len(old.Shape)-1]
		for label, class := range classes {
			for row, from := 0, m.Classes.Index(class.Name); from >= 0 && row*width < len(p.Data); row++ {
				p.Data[row*width+label] = old.Data[row*oldWidth+from]
			}
		}
	}
	return adapted, nil
}

// StartsWith reports whether a model's first classes are the given ones.
func (c Card) StartsWith(classes scene.Classes) bool {
	return len(classes) <= len(c.Classes) && slices.Equal(c.Classes[:len(classes)], classes)
}

// First returns a model that shares m's weights, and chooses among its first n classes alone. It is only for predicting.
func (m *Model) First(n int) *Model {
	fewer := *m
	fewer.Classes = m.Classes[:n]
	return &fewer
}

// penaliseObjects adds to the energy of every class that has instances, in rows of stride energies.
func (c Card) penaliseObjects(energies []float32, stride int, penalty float32) {
	for label, class := range c.Classes {
		for i := label; class.HasInstances() && penalty != 0 && i < len(energies); i += stride {
			energies[i] += penalty
		}
	}
}

// Predict runs the network on a photo's features, widened to float32, with products in the given format.
func (m *Model) Predict(format simd.Format, features []float32, rows, cols int, photo *image.RGBA) Prediction {
	in := m.Input(rows, cols)
	cells := simd.Borrow[float32](in.Cells.Len())
	defer simd.Return(cells)
	m.Cells(cells, photo, rows, cols)
	var p Prediction
	var classes scene.Classes
	for i, part := range m.Parts() {
		n := &nn.Eager{Format: format}
		own := part.Forward(n, n.Input(in.Features, features), n.Input(in.Cells, cells))
		n.Release(own.Energies, own.Similarity)
		part.penaliseObjects(own.Energies.Data, own.Energies.C, part.ObjectPenalty)
		if part.Likeness != nil {
			part.Likeness.penalise(own.Energies, features, in.Features)
		}
		if i == 0 {
			p, classes = own, part.Classes
		} else {
			p, classes = overlay(p, classes, own, part.Classes), withAdded(classes, part.Classes)
		}
	}
	return p
}
