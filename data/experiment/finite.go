package experiment

import (
	"context"
	"io"
	"math"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/train"
)

// Train is train.Run that also ends with nn.ErrNotFinite, in place of the event, when a loss is not finite.
func Train(ctx context.Context, p train.Problem, state *train.State, observe train.Observer) (*model.Model, error) {
	return train.Run(ctx, p, state, func(event train.Event) error {
		var losses train.Losses
		switch e := event.(type) {
		case train.Progress:
			losses = e.Losses
		case train.Validation:
			losses = e.Losses
		}
		if overflown(losses.Total()) {
			return nn.ErrNotFinite
		}
		return observe(event)
	})
}

// Checkpoint returns state.Write, but for weights that are not finite, so that they never replace good ones.
func Checkpoint(state *train.State) func(io.Writer) error {
	return func(w io.Writer) error {
		for _, p := range state.Model.Params {
			if slices.ContainsFunc(p.Data, overflown) {
				return nn.ErrNotFinite
			}
		}
		return state.Write(w)
	}
}

func overflown[T float32 | float64](x T) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }
