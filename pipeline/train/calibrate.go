package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"streetcut/pipeline/model"
)

// outcome is an instance of a validation photo.
type outcome struct {
	evidence model.Evidence
	right    bool
}

const (
	// priorWeight holds the weights near those that a model had, where a few photos say little.
	priorWeight = 2
	// A model that misses many objects would need every speck to make up the count, so the threshold has bounds.
	lowestThreshold, highestThreshold = 0.2, 0.6
	// fewestObjects is how many the validation photos need for a threshold to be chosen on them.
	fewestObjects = 30
)

// calibrate fits the scores to the outcomes by Newton's method, and chooses the threshold above which
// there are as many instances as true objects.
func calibrate(prior model.Calibration, outcomes []outcome, objects int) model.Calibration {
	const rounds, longestStep = 30, 1
	c, n := prior, len(prior.Weights)
	weights := mat.NewVecDense(n, c.Weights[:])
	for range rounds {
		slope, curvature := mat.NewVecDense(n, nil), mat.NewSymDense(n, nil)
		for i := range n {
			slope.SetVec(i, priorWeight*(c.Weights[i]-prior.Weights[i]))
			curvature.SetSym(i, i, priorWeight)
		}
		for _, o := range outcomes {
			p, x := c.Score(o.evidence), mat.NewVecDense(n, o.evidence[:])
			curvature.SymRankOne(curvature, p*(1-p), x)
			if o.right {
				p--
			}
			slope.AddScaledVec(slope, p, x)
		}
		var step mat.VecDense
		if step.SolveVec(curvature, slope) != nil {
			return prior
		}
		weights.AddScaledVec(weights, -1/max(1, step.Norm(2)/longestStep), &step)
	}
	if objects < fewestObjects {
		c.Threshold = min(c.Threshold, lowestThreshold)
		return c
	}
	scores := make([]float64, max(len(outcomes), objects))
	for i, o := range outcomes {
		scores[i] = c.Score(o.evidence)
	}
	slices.SortFunc(scores, func(a, b float64) int { return cmp.Compare(b, a) })
	c.Threshold = min(max(math.Round(100*scores[objects-1])/100, lowestThreshold), highestThreshold)
	return c
}
