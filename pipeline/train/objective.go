package train

import (
	"math/rand/v2"

	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
)

// objective holds the truth of the current view, and adds up the losses against it.
type objective struct {
	state        *State
	view         *view
	similarity   model.SimilarityLoss
	measured     bool // since the last mean
	sums, counts model.Losses
}

func newObjective(state *State) *objective {
	m := state.Model
	return &objective{state: state, similarity: m.Architecture().NewLoss(m.Card), sums: model.Losses{}, counts: model.Losses{}}
}

func (o *objective) setView(v *view, r *rand.Rand) {
	o.view = v
	o.similarity.SetTruth(scene.InstanceMap{W: v.Cols * model.CellsPerPatch, H: v.Rows * model.CellsPerPatch, Pix: v.owners}, v.Objects, r)
}

// add notes the terms of a loss, and returns their sum.
func (o *objective) add(losses model.Losses) float32 {
	for name, value := range losses {
		o.sums[name] += value
		o.counts[name]++
	}
	return float32(losses.Total())
}

// classLoss returns the loss of the context module's output.
func (o *objective) classLoss(shape nn.Shape) nn.Loss {
	return func(gradient, x []float32) float32 {
		return o.add(model.Losses{"class": float64(classLoss(gradient, x, shape, o.view, o.state.ClassWeights))})
	}
}

// similarityLoss returns the loss of the ncuts module's output.
func (o *objective) similarityLoss(shape nn.Shape) nn.Loss {
	return func(gradient, x []float32) float32 {
		losses := o.similarity.Evaluate(gradient, x, shape, o.state.Step%reportEvery == 0 || !o.measured)
		o.measured = o.measured || losses != nil
		return o.add(losses)
	}
}

// mean returns the mean of each figure, and starts the sums again.
func (o *objective) mean() model.Losses {
	losses := o.sums
	for name, count := range o.counts {
		losses[name] /= count
	}
	o.sums, o.counts, o.measured = model.Losses{}, model.Losses{}, false
	return losses
}
