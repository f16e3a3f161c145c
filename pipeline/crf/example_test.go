package crf_test

import (
	"context"
	"fmt"
	"log"

	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
)

// Six points lie in two clusters of depth. The unaries are wrong about one point of each.
func Example() {
	problem, err := crf.Model{
		Width: 6, Height: 1, Labels: 2,
		Unary: []float32{
			0, 1, 0, 2, 0, 2, // label 0
			2, 0, 2, 0, 1, 0, // label 1
		},
		Terms: []filter.Term{{
			Weight: 5, Values: [][]float32{{1.0, 1.1, 1.2, 7.0, 7.1, 7.2}}, Sigma: []float64{0.5}, Normalisation: filter.Symmetric,
		}},
	}.Problem()
	if err != nil {
		log.Fatal(err)
	}
	result, err := crf.Solve(context.Background(), problem, crf.Method{Solver: crf.Convex}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d\n", result.Labels.Pix)
	// Output: [0 0 0 1 1 1]
}
