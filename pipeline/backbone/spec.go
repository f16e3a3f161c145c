package backbone

import (
	"fmt"

	"streetcut/pipeline/simd"
)

// Spec says which backbone it is: its sizes, and the digest of its weights. A model's card names the
// one that it was trained on, and so does the key of every cached feature.
type Spec struct {
	Width int `json:"width"`
	Depth int `json:"depth"`
	// SHA256 is that of the weights' file, in hexadecimal. It is empty in a card of format 1.
	SHA256 string `json:"sha256,omitempty"`
}

// Small is facebook/dinov2-small, the default.
var Small = Spec{Width: 384, Depth: 12, SHA256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"}

// taps is how many evenly spaced blocks give the features: 3, 6, 9 and 12 of Small.
const taps = 4

// Channels returns how many features a patch has.
func (s Spec) Channels() int { return taps * s.Width }

// Check refuses sizes that the kernels cannot run.
func (s Spec) Check() error {
	const widest = 2048
	if s.Width < 1 || s.Width > widest || s.Width%simd.HeadSize != 0 || s.Depth < 1 || s.Depth%taps != 0 {
		return fmt.Errorf("a backbone's width is a multiple of %d up to %d, and its depth one of %d; this has %d and %d",
			simd.HeadSize, widest, taps, s.Width, s.Depth)
	}
	return nil
}

// Accepts reports whether a model that was trained on s can run on another backbone.
func (s Spec) Accepts(other Spec) bool {
	if s.SHA256 == "" {
		other.SHA256 = ""
	}
	return s == other
}

func (s Spec) String() string {
	if s.Accepts(Small) {
		return "DINOv2-small"
	}
	return fmt.Sprintf("a backbone of %d blocks of width %d, with the SHA-256 %.12s…", s.Depth, s.Width, s.SHA256)
}
