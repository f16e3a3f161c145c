package backbone

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/vit"
)

// Tuning is what a model has changed in its backbone: each matrix W of the blocks becomes W + up·down,
// a product of low rank (Hu et al., LoRA). It is added when the weights are packed, so it costs a photo
// nothing. A nil Tuning changes nothing, and no Tuning is ever changed.
type Tuning struct {
	Tensors []tensorfile.Tensor // up and down of each layer in turn
	digest  string
}

// ReadTuning returns the tuning that a model's file has for its backbone, or nil.
func ReadTuning(file *tensorfile.File, s Spec) (*Tuning, error) {
	rank := file.Len(blockName(0)+"."+contract+".up") / s.Width
	if rank == 0 {
		return nil, nil
	}
	if rank%simd.Lanes != 0 {
		return nil, fmt.Errorf("the rank of a backbone's tuning is a multiple of %d, not %d", simd.Lanes, rank)
	}
	t, hash, hidden := &Tuning{}, sha256.New(), vit.Expansion*s.Width
	for block := range s.Depth {
		for _, layer := range []struct {
			name    string
			out, in int
		}{
			{query, s.Width, s.Width}, {key, s.Width, s.Width}, {value, s.Width, s.Width},
			{project, s.Width, s.Width}, {expand, hidden, s.Width}, {contract, s.Width, hidden},
		} {
			name := blockName(block) + "." + layer.name
			t.Tensors = append(t.Tensors,
				tensorfile.Tensor{Name: name + ".up", Shape: []int{layer.out, rank}, Half: true},
				tensorfile.Tensor{Name: name + ".down", Shape: []int{rank, layer.in}, Half: true})
		}
	}
	for i, tensor := range t.Tensors {
		data, err := file.Finite(tensor.Name, tensor.Shape...)
		if err != nil {
			return nil, err
		}
		t.Tensors[i].Data = slices.Clone(data) // which outlives the file
		hash.Write(file.Bytes(tensor.Name))
	}
	t.digest = fmt.Sprintf("%x", hash.Sum(nil))
	return t, nil
}

// Digest tells tunings apart. It is empty for none.
func (t *Tuning) Digest() string {
	if t == nil {
		return ""
	}
	return t.digest
}

// applier returns a function that gives a layer's weights with their change. They last for two more
// calls, which lets Q, K and V be packed together.
func (t *Tuning) applier() func(layer string, weights []float32) []float32 {
	var buffers [3][]float32
	return func(layer string, weights []float32) []float32 {
		i := slices.IndexFunc(t.Tensors, func(tensor tensorfile.Tensor) bool { return tensor.Name == layer+".up" })
		if i < 0 || t.Tensors[i].Shape[0]*t.Tensors[i+1].Shape[1] != len(weights) { // no model runs on such a backbone
			return weights
		}
		up, down, tuned := t.Tensors[i], t.Tensors[i+1], slices.Grow(buffers[0][:0], len(weights))[:len(weights)]
		buffers = [3][]float32{buffers[1], buffers[2], tuned}
		product := simd.Conv{H: 1, W: up.Shape[0], In: up.Shape[1], Out: down.Shape[1], Size: 1, Format: simd.Float32}
		product.Forward(tuned, up.Data, down.Data, nil, weights, false)
		return tuned
	}
}
