package model

import (
	"maps"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
)

// Preset names an architecture.
type Preset string

// The presets.
const (
	// Default predicts each cell's instance as a box, at 4×4 cells a patch.
	Default Preset = "default"
	// Fine is Default with a wider decoder that ends at 8×8 cells a patch, and a look beside each box.
	Fine Preset = "fine"
	// Thesis is the network of "Deep Normalized Cuts": 40 features for each patch, and S = FFᵀ.
	Thesis Preset = "thesis"
)

var architectures = map[Preset]*Architecture{Default: &boxArchitecture, Fine: &fineArchitecture, Thesis: &thesisArchitecture}

// Architecture is all that differs between presets. Nothing else asks which one a model has.
type Architecture struct {
	// network describes the forward pass, and adds its weights to the list.
	network func(ps *nn.Params, features, classes int) Network
	// PixelsPerPatch is the resolution at which the network sees the photo, beside the backbone's features.
	PixelsPerPatch int

	// NewLoss returns the loss that teaches the similarity.
	NewLoss   func(Card) SimilarityLoss
	Optimiser nn.Method // the default one

	// Cuts reports whether a class's pixels are split into instances.
	Cuts func(classes scene.Classes, label int) bool
	// Spectrum decomposes the similarity of a grid's cells.
	Spectrum func(card Card, grid *ncut.Grid, outputs nn.Value) (ncut.Spectrum, error)
	RuleForK string // what the number of instances is read from

	// Calibrates says that training ends by calibrating the scores, and choosing their threshold.
	Calibrates bool
	// RanksByShape lowers the score of a part that fills little of its box, as the cells predict no quality.
	RanksByShape bool
	// Stacks says that a cell's similarity means the same in any network, so that one can be added to another.
	Stacks bool

	// Begin completes the card of a new model, and Finish that of one that has been trained.
	Begin, Finish func(*Card)
}

// Network is the one description of a forward pass, for training and for inference.
type Network interface {
	// Forward takes the backbone's features and the photo's cells, as Cells makes them.
	Forward(n nn.Net, features, cells nn.Value) Prediction
}

// Staged is a network whose context module is trained first, and then frozen while the ncuts module is.
type Staged interface {
	// ContextSteps returns how many of a run's steps the first stage takes.
	ContextSteps(steps int) int
	// Context returns the energies of the classes, at 2×2 cells a patch.
	Context(n nn.Net, features nn.Value) nn.Value
	Ncuts(n nn.Net, energies nn.Value) nn.Value
}

// Object is a true instance, with its box in cells.
type Object struct {
	Class int
	Box   ncut.Box
}

// SimilarityLoss compares the ncuts module's outputs with one photo's instances at a time.
type SimilarityLoss interface {
	// SetTruth takes a map of the cells, which has i+1 on objects[i].
	SetTruth(owners scene.InstanceMap, objects []Object, r *rand.Rand)
	// Evaluate returns the terms of the loss, and writes the gradient of their Total. With measure, it
	// adds the figures that are costly and only plotted.
	Evaluate(gradient, outputs []float32, shape nn.Shape, measure bool) Losses
}

// Losses holds the terms of a loss by name, and the figures that are only measured.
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
