package model

import (
	"cmp"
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
	// Tuning changes that backbone. It lies among the file's weights, and all parts of a stack share it.
	Tuning *backbone.Tuning `json:"-"`
	// Tokens is about how many patches a photo is resized to, if not backbone.Tokens.
	Tokens int `json:"tokens,omitempty"`
	// SecondLook is how many patches more a part with small objects may be given.
	SecondLook int `json:"secondLook,omitempty"`
	// ObjectPenalty is added to the energy of every class that has instances.
	ObjectPenalty float32 `json:"objectPenalty,omitempty"`
	// SeatRiders makes a rider of a person whose box sits on a cycle's.
	SeatRiders bool `json:"seatRiders,omitempty"`
	// RankTolerance is the share of the largest eigenvalue up to which others do not count toward the rank
	// of the thesis's S.
	RankTolerance float64 `json:"rankTolerance,omitempty"`
	// Kernels are the CRF's settings for a photo of ReferencePixels.
	Kernels     filter.Kernels `json:"kernels"`
	Calibration Calibration    `json:"calibration,omitzero"`
	// Terms limit the use of the weights, where the training data asks for that.
	Terms string `json:"terms,omitempty"`
	// HeldOut has the fingerprints of a few photos that training held out of each data set.
	HeldOut []string `json:"heldOut,omitempty"`

	added map[int]Card // in a stack, the part that each added class comes from
}

// Architecture returns what the preset names, or nil.
func (c Card) Architecture() *Architecture { return architectures[c.Preset] }

// mostTokens bounds the memory that a model's file can ask for.
const mostTokens = 4096

// CheckTokens refuses a number of patches that is out of range.
func (c Card) CheckTokens() error {
	for _, tokens := range []int{c.Tokens, c.SecondLook} {
		if tokens < 0 || tokens > mostTokens {
			return fault.Malformed.Errorf("a look at a photo takes 0 to %d patches, not %d", mostTokens, tokens)
		}
	}
	return nil
}

// Grid returns the rows and columns of patches that a photo is resized to.
func (c Card) Grid(size image.Point) (rows, cols int) {
	return backbone.Grid(size, cmp.Or(c.Tokens, backbone.Tokens))
}

// Pixels returns about how many pixels those patches have.
func (c Card) Pixels() float64 {
	return float64(cmp.Or(c.Tokens, backbone.Tokens) * backbone.Patch * backbone.Patch)
}

// RunsOn refuses any backbone but the one that the weights were trained on.
func (c Card) RunsOn(b backbone.Spec) error {
	if !c.Backbone.Accepts(b) {
		return fault.Conflict.Errorf("the model was trained on %v, and this is %v: give --backbone the weights that it was trained on", c.Backbone, b)
	}
	return nil
}

// ReferencePixels is the size of photo that a card's kernels are given for.
const ReferencePixels = backbone.Tokens * backbone.Patch * backbone.Patch

// KernelsFor returns the CRF's settings for a photo of the given size.
func (c Card) KernelsFor(size image.Point) filter.Kernels {
	return c.Kernels.Scaled(math.Sqrt(float64(size.X*size.Y) / ReferencePixels))
}
