package model

import (
	"fmt"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// ThesisNetwork is Figure 4.2 of the thesis on this backbone: heat maps at 2×2 cells a patch from
// Yu and Koltun's ten-layer context module, and from those alone the features F of each patch.
type ThesisNetwork struct {
	frontEnd      nn.Conv
	context       []nn.Conv
	heatMaps      nn.Conv
	before, after []nn.Conv // the pool
}

// The thesis gives no kernel counts but the last.
const contextKernels = 32

func newThesisNetwork(ps *nn.Params, classes int) *ThesisNetwork {
	t := &ThesisNetwork{frontEnd: ps.Conv("context.front", backbone.Channels, 4*contextKernels, 1, 1, 1)}
	for i, dilation := range []int{1, 1, 2, 4, 8, 16, 32, 64, 1} {
		t.context = append(t.context, ps.Conv(fmt.Sprint("context.dilated", i), contextKernels, contextKernels, 3, dilation, 0.05))
		t.context[i].Weight.Identity = true
	}
	t.heatMaps = ps.Conv(classifier, contextKernels, classes, 1, 1, 0) // at 0, so that the padding stays 0
	t.heatMaps.Weight.Output = true
	in := classes
	for i, out := range []int{16, 32, 32, 32, 32, 32, 32, simd.Padded(ncut.Features)} {
		if conv := ps.Conv(fmt.Sprint("ncuts.conv", i), in, out, 3, 1, 1); i < 2 {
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

// Context returns the heat maps, as energies.
func (t *ThesisNetwork) Context(n nn.Net, features nn.Value) nn.Value {
	return t.heatMaps.Linear(n, chain(n, nn.Shuffle(n, t.frontEnd.ReLU(n, features)), t.context))
}

// Ncuts returns F, in the first ncut.Features channels.
func (t *ThesisNetwork) Ncuts(n nn.Net, heatMaps nn.Value) nn.Value {
	return chain(n, nn.MaxPool(n, chain(n, heatMaps, t.before)), t.after)
}

// Forward implements Network.
func (t *ThesisNetwork) Forward(n nn.Net, features, _ nn.Value) Prediction {
	heatMaps := t.Context(n, features)
	return Prediction{heatMaps, t.Ncuts(n, heatMaps)}
}

// Subject returns the one class that the thesis's method splits: car, or else the first that has
// instances, or else −1.
func Subject(classes scene.Classes) int {
	if car := classes.Index("car"); car >= 0 && classes[car].HasInstances() {
		return car
	}
	return slices.IndexFunc(classes, scene.Class.HasInstances)
}
