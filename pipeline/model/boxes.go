package model

import (
	"fmt"
	"math/rand/v2"

	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Channels of the default network at 1, 2×2 and 4×4 cells a patch.
const (
	embedded = 256
	coarse   = 128
	middle   = 64
	fine     = 32
)

// classifier names the layer whose outputs are the classes.
const classifier = "context.classes"

// objectPenalty takes back the margin that the class weights, which favour rare classes, add around objects.
const objectPenalty = 0.6

var boxArchitecture = newBoxArchitecture(newBoxNetwork, 2*CellsPerPatch, false)

func newBoxArchitecture(network func(*nn.Params, int, int) Network, pixelsPerPatch int, looks bool) Architecture {
	return Architecture{
		network:        network,
		PixelsPerPatch: pixelsPerPatch,
		NewLoss:        func(card Card) SimilarityLoss { return &boxLoss{classes: card.Classes, looks: looks} },
		Optimiser:      nn.Muon,
		Cuts:           func(classes scene.Classes, label int) bool { return classes[label].HasInstances() },
		Spectrum: func(_ Card, grid *ncut.Grid, outputs nn.Value) (ncut.Spectrum, error) {
			return ncut.NewBoxSpectrum(grid, outputs.Data, outputs.C, looks)
		},
		RuleForK:   "eigenvalues",
		Calibrates: true,
		Stacks:     true,
		Begin:      func(*Card) {},
		Finish:     func(card *Card) { card.ObjectPenalty = objectPenalty },
	}
}

// boxLoss teaches each cell the box of its instance, and how good its guess is.
type boxLoss struct {
	classes scene.Classes
	looks   bool
	target  ncut.Target
}

func (l *boxLoss) SetTruth(owners scene.InstanceMap, objects []Object, r *rand.Rand) {
	grouped := make([]ncut.Object, len(objects))
	for i, object := range objects {
		grouped[i] = ncut.Object{Box: object.Box, Group: l.classes[object.Class].Group}
	}
	l.target.Sample(owners.Pix, owners.W, grouped, r)
}

func (l *boxLoss) Evaluate(gradient, outputs []float32, shape nn.Shape, _ bool) Losses {
	terms := l.target.Loss(gradient, outputs, shape.C)
	losses := Losses{"box": float64(terms.Box), "quality": float64(terms.Quality), "ncut": float64(terms.Cut)}
	if l.looks {
		losses["look"] = float64(l.target.LookLoss(gradient, outputs, shape.C))
	}
	return losses
}

type boxNetwork struct {
	embed, stem, stemDown nn.Conv
	context, ncuts        module
}

// module gathers context with dilated convolutions on the patches, and then doubles the resolution
// twice, each time joined by a guide that has the detail.
type module struct {
	enter   nn.Conv
	dilated []nn.Conv
	stages  [2]stage
	leave   nn.Conv
}

type stage struct{ up, guide, refine nn.Conv }

// levels holds a module's values at 1, 2×2 and 4×4 cells a patch.
type levels [3]nn.Value

func newBoxNetwork(ps *nn.Params, features, classes int) Network {
	return &boxNetwork{
		embed:    ps.Conv("embed", features, embedded, 1, 1, 0.7),
		stem:     ps.Conv("stem", simd.Lanes, fine, 3, 1, 1),
		stemDown: ps.Conv("stem.down", 4*fine, middle, 1, 1, 1),
		context:  newModule(ps, "context", []int{1, 2, 4}, classifier, classes),
		ncuts:    newModule(ps, "ncuts", []int{1, 2, 4, 8, 1}, "ncuts.boxes", simd.Lanes),
	}
}

func newModule(ps *nn.Params, name string, dilations []int, output string, outputs int) module {
	// Branches that are added start small.
	m := module{enter: ps.Conv(name+".enter", embedded, coarse, 1, 1, 0.7)}
	for i, dilation := range dilations {
		m.dilated = append(m.dilated, ps.Conv(fmt.Sprint(name, ".dilated", i), coarse, coarse, 3, dilation, 0.3))
	}
	for i, s := range []struct{ in, out, guideSize int }{{coarse, middle, 1}, {middle, fine, 3}} {
		name := fmt.Sprint(name, ".stage", i)
		m.stages[i] = stage{
			up:     ps.Conv(name+".up", s.in, 4*s.out, 1, 1, 0.5),
			guide:  ps.Conv(name+".guide", s.out, s.out, s.guideSize, 1, 0.5),
			refine: ps.Conv(name+".refine", s.out, s.out, 3, 1, 0.3),
		}
	}
	m.leave = ps.Conv(output, fine, outputs, 1, 1, 0.1)
	m.leave.Weight.Output = true
	return m
}

func (b *boxNetwork) Forward(n nn.Net, features, cells nn.Value) Prediction {
	x, stem := b.embed.ReLU(n, features), b.stem.ReLU(n, cells)
	context := b.context.forward(n, b.context.enter.Linear(n, x), b.stemDown.Linear(n, nn.Unshuffle(n, stem)), stem)
	ncuts := b.ncuts.forward(n, b.ncuts.enter.Linear(n, x, context[0]), context[1], context[2])
	return Prediction{Energies: b.context.leave.Linear(n, context[2]), Similarity: b.ncuts.leave.Linear(n, ncuts[2])}
}

func (m *module) forward(n nn.Net, x nn.Value, guides ...nn.Value) levels {
	x = residual(n, x, m.dilated)
	all := levels{x}
	for i, s := range m.stages {
		x = s.guide.ReLU(n, guides[i], nn.Shuffle(n, s.up.Linear(n, x)))
		x = s.refine.ReLU(n, x, x)
		all[i+1] = x
	}
	return all
}

// residual adds each convolution of the normalised value to it, and normalises the sum.
func residual(n nn.Net, x nn.Value, convs []nn.Conv) nn.Value {
	for _, conv := range convs {
		x = conv.Linear(n, nn.NormReLU(n, x), x)
	}
	return nn.NormReLU(n, x)
}
