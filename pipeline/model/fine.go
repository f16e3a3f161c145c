package model

import (
	"fmt"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/simd"
)

// fineArchitecture is cut and trained as the default one is. bench/street/train.py trains the same
// network together with its backbone.
var fineArchitecture = newBoxArchitecture(newFineNetwork, 4*CellsPerPatch, true)

// fineNetwork has one decoder for both modules. It doubles the resolution twice, each time joined by
// the photo's own pixels, and once more for the classes.
type fineNetwork struct {
	stem          [2]nn.Conv
	levels        [3]level
	up, classes   nn.Conv
	refine, leave nn.Conv
}

// level is a part of the decoder at one resolution. The first has no guide.
type level struct {
	enter, guide nn.Conv
	blocks       []nn.Conv
}

func newFineNetwork(ps *nn.Params, features, classes int) Network {
	const finest = 64 // channels at 4×4 cells a patch, which is also what their pixels have
	f := &fineNetwork{stem: [2]nn.Conv{ps.Conv("stem.0", finest, finest, 1, 1, 1), ps.Conv("stem.1", finest, finest, 3, 1, 0.7)}}
	for i, s := range []struct {
		in, channels, guide int
		dilations           []int
	}{{features, 256, 0, []int{1, 2}}, {256, 128, 4 * finest, []int{1, 2, 1}}, {128, finest, finest, []int{1, 1}}} {
		l, name := &f.levels[i], fmt.Sprint("levels.", i)
		if i == 0 {
			l.enter = ps.Conv(name+".enter", s.in, s.channels, 1, 1, 0.7)
		} else {
			l.enter, l.guide = ps.Conv(name+".enter", s.in, 4*s.channels, 1, 1, 0.7), ps.Conv(name+".guide", s.guide, s.channels, 1, 1, 0.3)
		}
		for j, dilation := range s.dilations {
			l.blocks = append(l.blocks, ps.Conv(fmt.Sprint(name, ".blocks.", j), s.channels, s.channels, 3, dilation, 0.3))
		}
	}
	f.up, f.classes = ps.Conv("context.up", finest, 2*finest, 1, 1, 1), ps.Conv(classifier, finest/2, classes, 1, 1, 0.1)
	f.refine, f.leave = ps.Conv("ncuts.refine", finest, finest, 3, 1, 1), ps.Conv("ncuts.boxes", finest, simd.Lanes, 1, 1, 0.1)
	f.classes.Weight.Output, f.leave.Weight.Output = true, true
	return f
}

func (f *fineNetwork) Forward(n nn.Net, features, cells nn.Value) Prediction {
	stem := f.stem[0].ReLU(n, cells)
	stem = f.stem[1].ReLU(n, stem, stem)
	x := residual(n, f.levels[0].enter.Linear(n, features), f.levels[0].blocks)
	for i, guide := range []nn.Value{nn.Unshuffle(n, stem), stem} {
		l := &f.levels[i+1]
		x = residual(n, l.guide.Linear(n, guide, nn.Shuffle(n, l.enter.Linear(n, x))), l.blocks)
	}
	return Prediction{Energies: f.classes.Linear(n, nn.Shuffle(n, f.up.ReLU(n, x))), Similarity: f.leave.Linear(n, f.refine.ReLU(n, x))}
}
