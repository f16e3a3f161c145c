package train

import (
	"maps"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
)

// Losses holds the terms of the loss by name, and the figures that are only measured.
type Losses map[string]float64

// The figures that the thesis's preset measures and does not minimise.
const cutMeasure, l1Measure, l2Measure, rankMeasure = "ncut of the truth", "L1", "L2", "rank"

// Total returns the sum of the terms.
func (l Losses) Total() (total float64) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if !slices.Contains([]string{cutMeasure, l1Measure, l2Measure, rankMeasure}, name) {
			total += l[name]
		}
	}
	return total
}

// objective holds the target of the current view, and adds up the losses against it.
type objective struct {
	state        *State
	view         *view
	target       ncut.Target
	sums, counts Losses
}

func newObjective(state *State) *objective {
	return &objective{state: state, sums: Losses{}, counts: Losses{}}
}

func (o *objective) aim(v *view, r *rand.Rand) {
	if o.view = v; o.state.Model.Preset == model.Thesis {
		return
	}
	objects := make([]ncut.Object, len(v.Objects))
	for i, object := range v.Objects {
		objects[i] = ncut.Object{Box: object.Box, Group: o.state.Model.Classes[object.Class].Group}
	}
	o.target.Sample(v.owners, v.Cols*model.CellsPerPatch, objects, r)
}

func (o *objective) note(name string, value float64) {
	o.sums[name] += value
	o.counts[name]++
}

// classLoss returns the loss of the context module's output.
func (o *objective) classLoss(shape nn.Shape) nn.Loss {
	return func(gradient, x []float32) float32 {
		loss := classLoss(gradient, x, shape, o.view, o.state.ClassWeights)
		o.note("class", float64(loss))
		return loss
	}
}

// similarityLoss returns the loss of the ncuts module's output.
func (o *objective) similarityLoss(shape nn.Shape) nn.Loss {
	return func(gradient, x []float32) float32 {
		if o.state.Model.Preset == model.Thesis {
			return o.featureLoss(gradient, x, shape, o.state.Step%reportEvery == 0 || o.counts[l1Measure] == 0)
		}
		losses := o.target.Loss(gradient, x, shape.C)
		o.note("box", float64(losses.Box))
		o.note("quality", float64(losses.Quality))
		o.note("ncut", float64(losses.Cut))
		return losses.Box + losses.Quality + losses.Cut
	}
}

// mean returns the mean of each figure, and starts the sums again.
func (o *objective) mean() Losses {
	losses := o.sums
	for name, count := range o.counts {
		losses[name] /= count
	}
	o.sums, o.counts = Losses{}, Losses{}
	return losses
}
