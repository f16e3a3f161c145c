// Package sam runs Segment Anything (Kirillov et al., 2023), which outlines the object at a click or in a box.
//
// A Network's encoder describes a part of a photo once, in about half a second. Its decoder then answers
// each prompt in milliseconds. A Session chooses those parts, and keeps their embeddings.
package sam

import (
	"fmt"
	"slices"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/vit"
)

// SHA256 is that of facebook/sam-vit-base's model.safetensors.
const SHA256 = "892c410e496344e527255ccdcb2cb7244a609acb5389c7c4fdba1288f861c579"

const (
	patch       = 16  // the side of a token, in pixels
	trainedGrid = 64  // the side of the position table, and so the longest that a grid can have
	channels    = 256 // of an embedding
)

// Network is the model with its weights packed. It is safe for concurrent use.
type Network struct {
	encoder
	decoder
}

// Load packs the weights in a model.safetensors for the given precision. It keeps no reference to data.
func Load(data []byte, precision simd.Format) (*Network, error) {
	file, err := tensorfile.Parse(data)
	if err != nil {
		return nil, err
	}
	n := &Network{
		loadEncoder(vit.Loader{File: file, Format: precision}.Within("vision_encoder")),
		loadDecoder(vit.Loader{File: file, Format: precision.Reduced()}),
	}
	if file.Err != nil {
		return nil, fmt.Errorf("not the model.safetensors of facebook/sam-vit-base: %w", file.Err)
	}
	return n, nil
}

// norm is a layer norm with its weights.
type norm struct{ gamma, beta []float32 }

func loadNorm(l vit.Loader, name string, width int) norm {
	return norm{slices.Clone(l.Values(name+".weight", width)), slices.Clone(l.Values(name+".bias", width))}
}

// apply normalises each row of x.
func (n norm) apply(x []float32) {
	for row := range slices.Chunk(x, len(n.gamma)) {
		simd.Norm(row, row, vit.Epsilon)
		simd.Mul(row, row, n.gamma)
		simd.Add(row, n.beta, 1)
	}
}

// inRuns calls body on all cores for runs of n tokens that stay in cache.
func inRuns(n int, body func(from, to int)) { simd.Ranges(n, 96, body) }
