package train

import (
	"math/rand/v2"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
)

// Losses holds the terms of the loss by name. The loss is their sum.
type Losses map[string]float64

// Total returns the sum of the terms.
func (l Losses) Total() (total float64) {
	for _, term := range l {
		total += term
	}
	return total
}

// objective holds the target of the current view, and adds up the losses against it.
type objective struct {
	state  *State
	view   *view
	target ncut.Target
	sums   Losses
}

func (o *objective) aim(v *view, r *rand.Rand) {
	objects := make([]ncut.Object, len(v.Objects))
	for i, object := range v.Objects {
		objects[i] = ncut.Object{Box: object.Box, Group: o.state.Model.Classes[object.Class].Group}
	}
	o.view = v
	o.target.Sample(v.owners, v.Cols*model.CellsPerPatch, objects, r)
}

// describe names each output that has a loss, with that loss.
func (o *objective) describe(p model.Prediction, minimise func(nn.Value, nn.Loss)) {
	energies, outputs := p.Energies.Shape, p.Similarity.Shape
	minimise(p.Energies, func(gradient, x []float32) float32 {
		loss := classLoss(gradient, x, energies, o.view, o.state.ClassWeights)
		o.sums["class"] += float64(loss)
		return loss
	})
	minimise(p.Similarity, func(gradient, x []float32) float32 {
		losses := o.target.Loss(gradient, x, outputs.C)
		o.sums["box"] += float64(losses.Box)
		o.sums["quality"] += float64(losses.Quality)
		o.sums["ncut"] += float64(losses.Cut)
		return losses.Box + losses.Quality + losses.Cut
	})
}

// mean returns the losses for each of n views, and starts the sums again.
func (o *objective) mean(n int) Losses {
	losses := o.sums
	for name := range losses {
		losses[name] /= float64(n)
	}
	o.sums = Losses{}
	return losses
}
