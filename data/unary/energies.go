package unary

import (
	"cmp"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

const (
	// floor is added to every probability, so that a zero has the energy 18.4.
	floor = 1e-8
	// sumTolerance is how far from 1 the sum of numbers may be that are taken for probabilities unasked.
	sumTolerance = 0.02
)

// eachTile calls do on all cores, with a tile's planes, its first pixel and how many pixels it has.
func eachTile(s *scene.Scores, do func(tile []float32, x, y, n int)) {
	simd.Parallel(s.H, func(y int) {
		for t := range scene.Across(s.W) {
			x := t * simd.Span
			do(s.Tile(y*scene.Across(s.W)+t), x, y, min(simd.Span, s.W-x))
		}
	})
}

func planeSum(tile []float32) (sum simd.Plane) {
	for plane := range slices.Chunk(tile, simd.Span) {
		simd.Add(sum[:], plane, 1)
	}
	return sum
}

// complement sets the probability of label 0 from that of label 1.
func complement(s *scene.Scores) {
	eachTile(s, func(tile []float32, _, _, n int) {
		for i := range n {
			tile[i] = 1 - tile[simd.Span+i]
		}
	})
}

// checkProbabilities refuses negative values and, if the kind is a guess, sums that are not 1.
func checkProbabilities(s *scene.Scores, guessed bool) error {
	const advice = "say what the array holds with --unary-kind probabilities, logits or energies"
	problems := make([]error, s.H)
	eachTile(s, func(tile []float32, x, y, n int) {
		var low simd.Plane
		simd.PlaneMin(&low, tile)
		sum := planeSum(tile)
		for i := 0; i < n && problems[y] == nil; i++ {
			switch {
			case low[i] < 0 && !guessed:
				problems[y] = fault.Malformed.Errorf("the values at row %d, column %d are not probabilities: they leave [0, 1]", y, x+i)
			case low[i] < 0:
				problems[y] = fault.Malformed.Errorf("the values are ambiguous, as those at row %d, column %d leave [0, 1]: %s", y, x+i, advice)
			case guessed && max(sum[i]-1, 1-sum[i]) > sumTolerance:
				problems[y] = fault.Malformed.Errorf("the values are ambiguous, as those at row %d, column %d sum to %.4g: %s", y, x+i, sum[i], advice)
			}
		}
	})
	return cmp.Or(problems...)
}

// toEnergies replaces probabilities by −log(p/Σp) and logits by −log softmax. Padding stays zero.
func toEnergies(s *scene.Scores, kind Kind) {
	if kind == Energies {
		return
	}
	floors := slices.Repeat([]float32{floor}, s.L*simd.Span)
	eachTile(s, func(tile []float32, _, _, n int) {
		if kind == Logits {
			logSoftmax(tile)
		} else {
			scale := planeSum(tile)
			for i, sum := range scale {
				scale[i] = 1 / max(sum, 1e-30)
			}
			simd.PlaneMul(tile, tile, &scale)
			simd.Add(tile, floors, 1)
			simd.Log(tile, tile)
		}
		var sign simd.Plane
		for i := range n {
			sign[i] = -1
		}
		simd.PlaneMul(tile, tile, &sign)
	})
}

// logSoftmax replaces z by z − max z − log Σ exp(z − max z), which keeps what a softmax rounds to zero.
func logSoftmax(tile []float32) {
	var low, sum, term simd.Plane
	simd.Scale(tile, tile, -1)
	simd.PlaneMin(&low, tile)
	simd.PlaneSub(tile, tile, &low)
	simd.Scale(tile, tile, -1)
	for plane := range slices.Chunk(tile, simd.Span) {
		simd.Exp(term[:], plane)
		simd.Add(sum[:], term[:], 1)
	}
	simd.Log(sum[:], sum[:])
	simd.PlaneSub(tile, tile, &sum)
}
