// Package model holds the two trained modules that follow the backbone: the context module, which
// scores the classes, and the ncuts module, which makes the features of the similarity.
package model

import (
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Preset names an architecture.
type Preset string

// The presets.
const (
	// Default predicts each cell's instance as a box, at 4×4 cells a patch.
	Default Preset = "default"
	// Thesis is the network of "Deep Normalized Cuts": 40 features for each patch, and S = FFᵀ.
	Thesis Preset = "thesis"
)

// Card is all that a model's file says besides its weights.
type Card struct {
	Preset  Preset        `json:"architecture"`
	Classes scene.Classes `json:"classes"`
	// Kernels are the CRF's settings for a photo of ReferencePixels.
	Kernels filter.Kernels `json:"kernels"`
	// Terms limit the use of the weights, where the training data asks for that.
	Terms string `json:"terms,omitempty"`
}

// ReferencePixels is the size of the photo that the backbone sees.
const ReferencePixels = backbone.Tokens * backbone.Patch * backbone.Patch

// KernelsFor returns the CRF's settings for a photo of the given size.
func (c Card) KernelsFor(size image.Point) filter.Kernels {
	return c.Kernels.Scaled(math.Sqrt(float64(size.X*size.Y) / ReferencePixels))
}

// Model is a network with its weights. Predict is safe for concurrent use.
type Model struct {
	Card
	Params nn.Params
	Network
}

// Network is the one description of an architecture, for training and for inference.
type Network interface {
	// Forward takes the backbone's features and the photo's cells, as Cells makes them.
	Forward(n nn.Net, features, cells nn.Value) Prediction
}

// Prediction is the output of the two modules. Their channels are padded to a multiple of simd.Lanes.
type Prediction struct {
	Energies   nn.Value // of the classes: negated logits
	Similarity nn.Value // the features that the similarity of two cells is made of
}

// Release lets the memory of a prediction from Predict be used again.
func (p Prediction) Release() { simd.Return(p.Energies.Data, p.Similarity.Data) }

// build returns a model whose weights are all 0.
func build(card Card) (*Model, error) {
	if len(card.Classes) < 2 || len(card.Classes) > scene.MaxClasses {
		return nil, fmt.Errorf("a model has 2 to %d classes, not %d", scene.MaxClasses, len(card.Classes))
	}
	m, padded := &Model{Card: card}, simd.Padded(len(card.Classes))
	switch card.Preset {
	case Default:
		m.Network = newBoxNetwork(&m.Params, padded)
	case Thesis:
		m.Network = newThesisNetwork(&m.Params, padded)
	default:
		return nil, fmt.Errorf("the architecture %q is unknown", card.Preset)
	}
	return m, card.Kernels.Check()
}

// New returns a model with random weights and gentle CRF settings.
func New(preset Preset, classes scene.Classes, seed uint64) (*Model, error) {
	gentle := filter.Kernels{Bilateral: filter.Bilateral{Weight: 2, XY: 20, RGB: 12}, Spatial: filter.Spatial{XY: 1}, Normalisation: filter.Symmetric}
	m, err := build(Card{Preset: preset, Classes: classes, Kernels: gentle})
	if err == nil {
		m.Params.Randomise(rand.New(rand.NewPCG(seed, 0)))
	}
	return m, err
}

// Clone returns a copy with its own weights.
func (m *Model) Clone() *Model {
	clone, err := m.Adapt(m.Classes)
	if err != nil {
		panic(err) // m was built from the same card
	}
	return clone
}

// Adapt returns a copy of the model for other classes. A class that it has by name keeps its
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

// PenaliseObjects adds to the energy of every class that has instances.
func (m *Model) PenaliseObjects(energy float32) {
	bias := m.Params[slices.IndexFunc(m.Params, func(p *nn.Param) bool { return p.Name == classifier+".bias" })]
	for label, class := range m.Classes {
		if class.HasInstances() {
			bias.Data[label] += energy
		}
	}
}

// Predict runs the network on a photo's features, widened to float32, with products in the given format.
func (m *Model) Predict(format simd.Format, features []float32, rows, cols int, photo *image.RGBA) Prediction {
	in := NewInput(rows, cols)
	cells := simd.Borrow[float32](in.Cells.Len())
	defer simd.Return(cells)
	Cells(cells, photo, rows, cols)
	n := &nn.Eager{Format: format}
	p := m.Forward(n, n.Input(in.Features, features), n.Input(in.Cells, cells))
	n.Release(p.Energies, p.Similarity)
	return p
}
