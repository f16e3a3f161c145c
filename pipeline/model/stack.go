package model

import (
	"fmt"
	"slices"
	"strings"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// A stack is a model with classes added to it. Each addition is a network of its own, which tells its
// classes from the background. Wherever it sees background, the parts below it decide, exactly as they
// did alone. So a few photos of a new class, which show no street, cannot make a model forget streets.

// MaxAdditions bounds the time that a stack takes, as each runs on every photo.
const MaxAdditions = 7

// Stack returns the model that is made of a base and any additions, which it shares.
func Stack(parts ...*Model) (*Model, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	m := &Model{Card: parts[0].Card, parts: parts}
	m.added = map[int]Card{}
	for _, addition := range parts[1:] {
		if !m.Architecture().Stacks || addition.Preset != m.Preset || addition.Backbone.Width != m.Backbone.Width || addition.Classes.Index(scene.Background) < 0 {
			return nil, fmt.Errorf("this %s model cannot be added to that %s model", addition.Preset, m.Preset)
		}
		known := len(m.Classes)
		m.Classes = withAdded(m.Classes, addition.Classes)
		for class := known; class < len(m.Classes); class++ {
			m.added[class] = addition.Card
		}
		m.HeldOut = slices.Compact(slices.Sorted(slices.Values(slices.Concat(m.HeldOut, addition.HeldOut))))
		m.AddTerms(addition.Terms)
	}
	if len(m.Classes) > scene.MaxClasses || len(parts) > 1+MaxAdditions {
		return nil, fmt.Errorf("a model has up to %d classes, added in up to %d runs; train on all the data sets in one run", scene.MaxClasses, MaxAdditions)
	}
	return m, nil
}

func withAdded(classes, added scene.Classes) scene.Classes {
	for _, class := range added {
		if class.Name != scene.Background && classes.Index(class.Name) < 0 {
			classes = append(slices.Clip(classes), class)
		}
	}
	return classes
}

// AddTerms appends terms of use, unless the card has them.
func (c *Card) AddTerms(terms string) {
	if !strings.Contains(c.Terms, terms) {
		c.Terms = strings.TrimSpace(c.Terms + " " + strings.TrimSpace(strings.TrimPrefix(terms, c.Terms)))
	}
}

// Parts returns the base and then the additions. A plain model is its own base.
func (m *Model) Parts() []*Model {
	if m.parts == nil {
		return []*Model{m}
	}
	return m.parts
}

// Extend returns the parts of a model that is to learn some classes and keep its others, and which one
// to train: a new addition if the labels leave classes of the base to their background, and else a copy
// of the base. An earlier addition that has only those classes is replaced, and lends its weights.
func (m *Model) Extend(classes scene.Classes) (parts []*Model, trained int, err error) {
	base := m.Parts()[0]
	start := base
	parts = []*Model{base}
	for _, addition := range m.Parts()[1:] {
		if classes.Covers(withAdded(nil, addition.Classes)) {
			start = addition
		} else {
			parts = append(parts, addition)
		}
	}
	if m.Architecture().Stacks && classes.Index(scene.Background) >= 0 && !classes.Covers(base.Classes) {
		parts, trained = append(parts, nil), len(parts)
	} else {
		start = base
	}
	if parts[trained], err = start.Adapt(classes); err == nil {
		_, err = Stack(parts...)
	}
	return parts, trained, err
}

// Nearest returns the part that has most of some classes, to start a plain model of them from.
func (m *Model) Nearest(classes scene.Classes) *Model {
	lacking := func(part *Model) int { return len(withAdded(part.Classes, classes)) - len(part.Classes) }
	return slices.MinFunc(m.Parts(), func(a, b *Model) int { return lacking(a) - lacking(b) })
}

// nearTie is how far an added class may lose in a cell that the CRF could still give it.
const nearTie = 2

// overlay returns the prediction for some classes with an addition's laid over it, and releases both. An
// added class wins over the best of the others by as much as it does over the addition's background.
// A class that both have is found wherever either finds it.
func overlay(below Prediction, classes scene.Classes, above Prediction, added scene.Classes) Prediction {
	all, background := withAdded(classes, added), added.Index(scene.Background)
	shape := nn.Shape{H: below.Energies.H, W: below.Energies.W, C: simd.Padded(len(all))}
	out := Prediction{Energies: nn.Value{Shape: shape, Data: simd.BorrowZeros[float32](shape.Len())}, Similarity: below.Similarity}
	defer simd.Return(below.Energies.Data, above.Energies.Data, above.Similarity.Data)
	targets := make([]int, len(added))
	for label, class := range added {
		targets[label] = all.Index(class.Name)
	}
	finer := shape.W / below.Similarity.W // than the similarity's grid
	simd.Ranges(shape.H*shape.W, 4*finer*shape.W, func(from, to int) {
		for cell := from; cell < to; cell++ {
			energies, own := out.Energies.Data[cell*shape.C:][:shape.C], above.Energies.Data[cell*above.Energies.C:]
			copy(energies, below.Energies.Data[cell*below.Energies.C:][:len(classes)])
			best := max(slices.Index(energies, slices.Min(energies[:len(classes)])), 0)
			least, margin := energies[best], float32(nearTie)
			if classes[best].HasInstances() {
				margin = 0
			}
			for label, target := range targets {
				if label == background {
					continue
				}
				energy := least + own[label] - own[background]
				if target >= len(classes) || energy < min(energies[target], least) {
					energies[target] = energy
				}
				if c := out.Similarity.C; energy < least+margin && all[target].HasInstances() {
					at := (cell/shape.W/finer*out.Similarity.W + cell%shape.W/finer) * c
					copy(out.Similarity.Data[at:][:c], above.Similarity.Data[at:])
				}
			}
		}
	})
	return out
}
