// Package backbonetest makes a backbone that is small enough for any test, and needs no download.
package backbonetest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

// File returns the safetensors file of a DINOv2 with four narrow blocks and random weights.
func File(seed uint64) []byte {
	const width, depth, positions = 64, 4, 1 + 37*37
	var tensors []tensorfile.Tensor
	r := rand.New(rand.NewPCG(seed, 0))
	add := func(name string, mean, deviation float64, shape ...int) {
		data := []float32{0}
		for _, n := range shape {
			data = slices.Repeat(data, n)
		}
		for i := range data {
			data[i] = float32(mean + deviation*r.NormFloat64())
		}
		tensors = append(tensors, tensorfile.Tensor{Name: name, Shape: shape, Data: data})
	}
	layer := func(name string, out, in int) {
		add(name+".weight", 0, 1/math.Sqrt(float64(in)), out, in)
		add(name+".bias", 0, 0.1, out)
	}
	add("embeddings.cls_token", 0, 1, 1, 1, width)
	add("embeddings.position_embeddings", 0, 0.1, 1, positions, width)
	add("embeddings.patch_embeddings.projection.weight", 0, 0.04, width, 3, backbone.Patch, backbone.Patch)
	add("embeddings.patch_embeddings.projection.bias", 0, 0.1, width)
	for i := range depth {
		block := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"attention.query", "attention.key", "attention.value", "output.dense"} {
			layer(block+"attention."+name, width, width)
		}
		layer(block+"mlp.fc1", 4*width, width)
		layer(block+"mlp.fc2", width, 4*width)
		for _, n := range []string{"1", "2"} {
			add(block+"norm"+n+".weight", 1, 0.1, width)
			add(block+"norm"+n+".bias", 0, 0.1, width)
			add(block+"layer_scale"+n+".lambda1", 0.3, 0.1, width)
		}
	}
	var file bytes.Buffer
	if err := tensorfile.Write(&file, nil, tensors); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// New returns the backbone of File(seed).
func New(seed uint64, precision simd.Format) *backbone.Backbone {
	b, err := backbone.Load(File(seed), "", nil, precision)
	if err != nil {
		panic(err)
	}
	return b
}
