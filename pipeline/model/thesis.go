package model

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// rankTolerance is that of a new model. With a fine one, L3 is content with any F that spans the instances;
// with this one, they have to be among the leading eigenvectors.
const rankTolerance = 1e-3

func (c Card) rankTolerance() float64 { return max(c.RankTolerance, ncut.FullRank) }

var thesisArchitecture = Architecture{
	network:        newThesisNetwork,
	PixelsPerPatch: 2 * CellsPerPatch,
	NewLoss: func(card Card) SimilarityLoss {
		return &projectorLoss{subject: Subject(card.Classes), tolerance: card.rankTolerance()}
	},
	Optimiser: nn.AdamW,
	Cuts:      func(classes scene.Classes, label int) bool { return label == Subject(classes) },
	Spectrum: func(card Card, grid *ncut.Grid, outputs nn.Value) (ncut.Spectrum, error) {
		return ncut.NewFeatureSpectrum(grid, outputs.Data, outputs.C, card.rankTolerance())
	},
	RuleForK:     "rank",
	Begin:        func(card *Card) { card.RankTolerance = rankTolerance },
	Finish:       func(card *Card) { card.ObjectPenalty = objectPenalty },
	RanksByShape: true,
}

// thesisNetwork is Figure 4.2 of the thesis on this backbone: heat maps at 2×2 cells a patch from
// Yu and Koltun's ten-layer context module, and from those alone the features F of each patch.
type thesisNetwork struct {
	frontEnd      nn.Conv
	context       []nn.Conv
	heatMaps      nn.Conv
	before, after []nn.Conv // the pool
}

// The thesis gives no kernel counts but the last.
const contextKernels = 32

func newThesisNetwork(ps *nn.Params, features, classes int) Network {
	t := &thesisNetwork{frontEnd: ps.Conv("context.front", features, 4*contextKernels, 1, 1, 1)}
	for i, dilation := range []int{1, 1, 2, 4, 8, 16, 32, 64, 1} {
		t.context = append(t.context, ps.Conv(fmt.Sprint("context.dilated", i), contextKernels, contextKernels, 3, dilation, 0.05))
		t.context[i].Weight.Identity = true
	}
	t.heatMaps = ps.Conv(classifier, contextKernels, classes, 1, 1, 0) // at 0, so that the padding stays 0
	t.heatMaps.Weight.Output = true
	in := classes
	for i, out := range []int{16, 32, 32, 32, 32, 32, 32, simd.Padded(ncut.Features)} {
		conv := ps.Conv(fmt.Sprint("ncuts.conv", i), in, out, 3, 1, 1)
		if i < 2 {
			t.before = append(t.before, conv)
		} else {
			t.after = append(t.after, conv)
		}
		in = out
	}
	t.after[len(t.after)-1].Bias.Frozen = true // at 0: the last layer has none
	return t
}

func chain(n nn.Net, x nn.Value, convs []nn.Conv) nn.Value {
	for _, conv := range convs {
		x = conv.ReLU(n, x)
	}
	return x
}

func (*thesisNetwork) ContextSteps(steps int) int { return min((steps+1)/2, 24000) }

// Context returns the heat maps, as energies.
func (t *thesisNetwork) Context(n nn.Net, features nn.Value) nn.Value {
	return t.heatMaps.Linear(n, chain(n, nn.Shuffle(n, t.frontEnd.ReLU(n, features)), t.context))
}

// Ncuts returns F, in the first ncut.Features channels.
func (t *thesisNetwork) Ncuts(n nn.Net, heatMaps nn.Value) nn.Value {
	return chain(n, nn.MaxPool(n, chain(n, heatMaps, t.before)), t.after)
}

func (t *thesisNetwork) Forward(n nn.Net, features, _ nn.Value) Prediction {
	heatMaps := t.Context(n, features)
	return Prediction{Energies: heatMaps, Similarity: t.Ncuts(n, heatMaps)}
}

// Subject returns the one class that the thesis's method splits: car, or else the first that has
// instances, or else −1.
func Subject(classes scene.Classes) int {
	if car := classes.Index("car"); car >= 0 && classes[car].HasInstances() {
		return car
	}
	return slices.IndexFunc(classes, scene.Class.HasInstances)
}

// projectorLoss is L3 on the patches of the subject class's instances, found by majority vote.
type projectorLoss struct {
	subject   int
	tolerance float64
	patches   []int
	partition ncut.Partition
}

func (l *projectorLoss) SetTruth(owners scene.InstanceMap, objects []Object, _ *rand.Rand) {
	l.patches, l.partition = nil, nil
	parts := map[uint16]int{}
	for patch, owner := range owners.Majority(CellsPerPatch).Pix {
		if owner == 0 || objects[owner-1].Class != l.subject {
			continue
		}
		if _, known := parts[owner]; !known {
			parts[owner] = len(parts)
		}
		l.patches, l.partition = append(l.patches, patch), append(l.partition, parts[owner])
	}
}

func (l *projectorLoss) Evaluate(gradient, outputs []float32, shape nn.Shape, measure bool) Losses {
	clear(gradient)
	if l.patches == nil {
		return nil
	}
	f := ncut.Rows(outputs, shape.C, l.patches)
	loss, slopes, rank := ncut.L3(f, l.partition, l.tolerance)
	for i, patch := range l.patches {
		for j, slope := range slopes.RawRowView(i) {
			gradient[patch*shape.C+j] = float32(slope)
		}
	}
	losses := Losses{"L3": loss, rankMeasure: float64(rank)}
	if measure {
		losses[cutMeasure], losses[l1Measure], losses[l2Measure] = ncut.NewLowRank(f, l.tolerance).Measures(l.partition)
	}
	return losses
}
