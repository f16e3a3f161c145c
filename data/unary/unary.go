// Package unary reads what a user brings to the CRF, an array of scores or a rough mask, as
// energies at the photo's size, and the features and the compatibility that go with them.
package unary

import (
	"image"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// MaxValues is the most pixels × labels: 2 GB of float32.
const MaxValues = 1 << 29

// storedConfidence is that of a mask whose options have neither Graded nor Confidence.
const storedConfidence = 0.7

// Kind says what an array's numbers are.
type Kind string

// The kinds. With none given, an array must look like probabilities.
const (
	Probabilities Kind = "probabilities"
	Logits        Kind = "logits"
	Energies      Kind = "energies"
)

// Layout says which axis of an array holds the labels.
type Layout string

// The layouts. With none given, the photo's size must tell them apart.
const (
	LabelsLast  Layout = "hwl"
	LabelsFirst Layout = "lhw"
)

// Options say how to read a file.
type Options struct {
	Kind   Kind   `json:"kind,omitempty"`   // for an array
	Layout Layout `json:"layout,omitempty"` // for an array
	// Graded makes a mask certain far from its edges, and doubtful near them, and reads a soft one as probabilities.
	Graded bool `json:"graded,omitempty"`
	// Confidence is instead the probability of a mask's label everywhere; the other labels share the rest.
	Confidence float64 `json:"confidence,omitempty"`
	// Unknown is the mask's value for "no label": a number, or a colour as #rrggbb.
	Unknown string `json:"unknown,omitempty"`
	// Labels is how many labels there are, if a mask does not have them all.
	Labels int `json:"labels,omitempty"`
	// Stretch takes scores or a mask of any size and aspect.
	Stretch bool `json:"stretch,omitempty"`
	// Admit, if set, is told how many labels there are before memory is taken for them, and may refuse.
	Admit func(labels int) error `json:"-"`
}

func (o Options) check() error {
	switch {
	case o.Kind != "" && o.Kind != Probabilities && o.Kind != Logits && o.Kind != Energies:
		return fault.Malformed.Errorf("--unary-kind is %q, not probabilities, logits or energies", o.Kind)
	case o.Layout != "" && o.Layout != LabelsLast && o.Layout != LabelsFirst:
		return fault.Malformed.Errorf("--layout is %q, not hwl or lhw", o.Layout)
	case o.Labels < 0 || o.Labels == 1 || o.Labels > scene.MaxClasses:
		return fault.Malformed.Errorf("--labels is %d; it must be from 2 to %d", o.Labels, scene.MaxClasses)
	case o.Confidence >= 0 && o.Confidence <= 1:
		return nil
	}
	return fault.Malformed.Errorf("--confidence is %v, not a probability", o.Confidence)
}

// Unary is the energy of each label at each pixel, all finite, and what the labels stand for.
type Unary struct {
	Energies *scene.Scores
	Legend
	// Mask is the labelling that graded energies were made of, unless it had unknown pixels. It may be smaller.
	Mask scene.LabelMap
}

// Plain returns the labelling without a CRF.
func (u Unary) Plain() scene.LabelMap {
	if u.Mask.Pix != nil {
		return u.Mask.Resize(u.Energies.W, u.Energies.H)
	}
	return u.Energies.ArgMin()
}

// Read reads an array or a mask, whichever src holds, for a photo.
func Read(src npy.Source, photo *image.RGBA, options Options) (*Unary, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	array, other, err := npy.Open(src)
	if err != nil {
		return nil, err
	}
	if array == nil {
		m, err := decodeMask(other, photo.Rect.Size(), options.Stretch)
		if err != nil {
			return nil, err
		}
		return fromMask(m, photo, options)
	}
	a, err := chooseAxes(array.Shape, photo.Rect.Size(), options)
	if err != nil {
		return nil, err
	}
	return readArray(array, a, photo, options)
}

// checkSize refuses scores past the limits. A thin photo counts as one tile wide, as it is stored, and a
// row of points as what it is.
func (o Options) checkSize(photo image.Point, labels int) error {
	if labels > scene.MaxClasses {
		return fault.TooLarge.Errorf("there are %d labels, and the limit is %d", labels, scene.MaxClasses)
	}
	rows := max(photo.Y, simd.Span)
	if photo.Y == 1 {
		rows = 1
	}
	if max(photo.X, simd.Span)*rows > MaxValues/max(labels, 2) {
		return fault.TooLarge.Errorf("%d×%d pixels with %d labels are past the limit of %d pixels × labels", photo.X, photo.Y, labels, MaxValues)
	}
	if o.Admit == nil {
		return nil
	}
	return o.Admit(max(labels, 2))
}
