package runs

import (
	"cmp"
	"math"

	"streetcut/data/dataset"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/train"
)

// withStreets adds generated streets to an addition's sources, which may show none: it then learns that
// poles and cars are background, and sees its own objects pasted among them. They count as much as a set
// of two photos would, which is a third of the steps beside ten.
func withStreets(sources []train.Source, classes scene.Classes) []train.Source {
	var weights, roots float64
	for _, source := range sources {
		root := math.Sqrt(float64(source.Examples.Len()))
		weights, roots = weights+cmp.Or(source.Weight, root), roots+root
	}
	return append(sources, train.Source{Examples: dataset.Streets(classes), Weight: math.Sqrt2 * weights / roots})
}
