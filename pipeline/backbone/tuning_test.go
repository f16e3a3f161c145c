package backbone_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/testenv/sure"
)

func TestATuningGivesTheFeaturesOfTheSummedWeights(t *testing.T) {
	const rank = 16
	plain, r := backbonetest.New(1, simd.Float32), rand.New(rand.NewPCG(1, 2))
	summed := backbonetest.File(1)
	weights := sure.Get(tensorfile.Parse(summed)) // whose tensors share its memory
	var tensors []tensorfile.Tensor
	random := func(name string, rows, cols int) []float32 {
		data := make([]float32, rows*cols)
		for i := range data {
			data[i] = float32(r.IntN(17)-8) / 32 // which bfloat16 holds exactly
		}
		tensors = append(tensors, tensorfile.Tensor{Name: name, Shape: []int{rows, cols}, Data: data, Half: true})
		return data
	}
	for block := range plain.Depth {
		for _, layer := range []string{"attention.attention.query", "attention.attention.key", "attention.attention.value", "attention.output.dense", "mlp.fc1", "mlp.fc2"} {
			name := fmt.Sprintf("encoder.layer.%d.%s", block, layer)
			out := weights.Len(name + ".bias")
			in := weights.Len(name+".weight") / out
			up, down, w := random(name+".up", out, rank), random(name+".down", rank, in), weights.Tensor(name+".weight", out, in)
			for i := range len(w) * rank {
				at, k := i/rank, i%rank
				w[at] += up[at/in*rank+k] * down[k*in+at%in]
			}
		}
	}
	read := func(tensors []tensorfile.Tensor) (*backbone.Tuning, error) {
		var file bytes.Buffer
		sure.OK(t, tensorfile.Write(&file, nil, tensors))
		return backbone.ReadTuning(sure.Get(tensorfile.Parse(file.Bytes())), plain.Spec)
	}
	tuning := sure.Get(read(tensors))
	got := features(t, sure.Get(backbone.Load(backbonetest.File(1), "", tuning, simd.Float32)))
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.04 }
	if !slices.EqualFunc(got, features(t, sure.Get(backbone.Load(summed, "", nil, simd.Float32))), near) || slices.EqualFunc(got, features(t, plain), near) {
		t.Error("the tuned features are not those of the summed weights, or are the plain ones")
	}
	tensors[0].Data[0]++
	if other := sure.Get(read(tensors)); other.Digest() == tuning.Digest() {
		t.Error("two tunings have one digest")
	}
	if _, err := read(tensors[1:]); err == nil {
		t.Error("a tuning that lacks a tensor was read")
	}
}
