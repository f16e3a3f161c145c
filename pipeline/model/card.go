package model

import (
	"image"
	"math"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// Card is all that a model's file says besides its weights.
type Card struct {
	Preset   Preset        `json:"architecture"`
	Classes  scene.Classes `json:"classes"`
	Backbone backbone.Spec `json:"backbone,omitzero"` // whose features the weights were trained on
	// ObjectPenalty is added to the energy of every class that has instances.
	ObjectPenalty float32 `json:"objectPenalty,omitempty"`
	// SeatRiders makes a rider of a person whose box sits on a cycle's.
	SeatRiders bool `json:"seatRiders,omitempty"`
	// Kernels are the CRF's settings for a photo of ReferencePixels.
	Kernels filter.Kernels `json:"kernels"`
	// Terms limit the use of the weights, where the training data asks for that.
	Terms string `json:"terms,omitempty"`
	// HeldOut has the fingerprints of a few photos that training held out of each data set.
	HeldOut []string `json:"heldOut,omitempty"`
}

// Architecture returns what the preset names, or nil.
func (c Card) Architecture() *Architecture { return architectures[c.Preset] }

// RunsOn refuses any backbone but the one that the weights were trained on.
func (c Card) RunsOn(b backbone.Spec) error {
	if !c.Backbone.Accepts(b) {
		return fault.Conflict.Errorf("the model was trained on %v, and this is %v: give --backbone the weights that it was trained on", c.Backbone, b)
	}
	return nil
}

// ReferencePixels is the size of the photo that the backbone sees.
const ReferencePixels = backbone.Tokens * backbone.Patch * backbone.Patch

// KernelsFor returns the CRF's settings for a photo of the given size.
func (c Card) KernelsFor(size image.Point) filter.Kernels {
	return c.Kernels.Scaled(math.Sqrt(float64(size.X*size.Y) / ReferencePixels))
}
