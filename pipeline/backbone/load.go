package backbone

import (
	"fmt"
	"slices"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

// Load packs the weights in facebook/dinov2-small's model.safetensors for the given precision.
// It keeps no reference to data.
func Load(data []byte, precision simd.Format) (*Backbone, error) {
	file, err := tensorfile.Parse(data)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Precision: precision}
	class := file.Tensor("embeddings.cls_token", 1, 1, Width)
	positions := file.Tensor("embeddings.position_embeddings", 1, 1+trainedGrid*trainedGrid, Width)
	patch := file.Tensor("embeddings.patch_embeddings.projection.weight", Width, 3, Patch, Patch)
	patchBias := file.Tensor("embeddings.patch_embeddings.projection.bias", Width)
	for i := range b.blocks {
		l := loader{file, fmt.Sprintf("encoder.layer.%d.", i), precision}
		b.blocks[i] = block{
			qkv:      l.afterNorm("norm1", Width, "attention.attention.query", "attention.attention.key", "attention.attention.value"),
			project:  l.beforeScale("attention.output.dense", Width, "layer_scale1"),
			expand:   l.afterNorm("norm2", hidden, "mlp.fc1"),
			contract: l.beforeScale("mlp.fc2", hidden, "layer_scale2"),
		}
	}
	if file.Err != nil {
		return nil, fmt.Errorf("not DINOv2-small: %w", file.Err)
	}
	b.class, b.positions = slices.Clone(class), slices.Clone(positions[Width:])
	simd.Add(b.class, positions, 1)
	b.patch = simd.NewLinear(simd.Float32, patchValues, Width, func(j int, row []float32) float32 {
		clear(row[copy(row, patch[j*3*Patch*Patch:][:3*Patch*Patch]):])
		return patchBias[j]
	})
	return b, nil
}

// loader packs the layers of one block. They are nil once the file has an error.
type loader struct {
	file   *tensorfile.File
	prefix string
	format simd.Format
}

func (l loader) layer(name string, out, in int) (weight, bias []float32) {
	return l.file.Tensor(l.prefix+name+".weight", out, in), l.file.Tensor(l.prefix+name+".bias", out)
}

// afterNorm stacks layers and folds in the norm before them: W(γ·x + β) + b = (W·γ)x + (Wβ + b).
func (l loader) afterNorm(norm string, out int, names ...string) *simd.Linear {
	gamma, beta := l.file.Tensor(l.prefix+norm+".weight", Width), l.file.Tensor(l.prefix+norm+".bias", Width)
	weights, biases := make([][]float32, len(names)), make([][]float32, len(names))
	for i, name := range names {
		weights[i], biases[i] = l.layer(name, out, Width)
	}
	if l.file.Err != nil {
		return nil
	}
	return simd.NewLinear(l.format, Width, out*len(names), func(j int, row []float32) float32 {
		weight := weights[j/out][j%out*Width:]
		simd.Mul(row, weight, gamma)
		return biases[j/out][j%out] + float32(simd.Dot(beta, weight))
	})
}

// beforeScale folds in the layer scale that follows a layer.
func (l loader) beforeScale(name string, in int, scale string) *simd.Linear {
	weight, bias := l.layer(name, Width, in)
	lambda := l.file.Tensor(l.prefix+scale+".lambda1", Width)
	if l.file.Err != nil {
		return nil
	}
	return simd.NewLinear(l.format, in, Width, func(j int, row []float32) float32 {
		simd.Scale(row, weight[j*in:], lambda[j])
		return bias[j] * lambda[j]
	})
}
