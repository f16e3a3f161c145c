package backbone

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

// Load packs the weights in a DINOv2's model.safetensors for the given precision. It takes the sizes
// from the file, and works out its SHA-256 unless that is given. It keeps no reference to data.
func Load(data []byte, digest string, precision simd.Format) (*Backbone, error) {
	file, err := tensorfile.Parse(data)
	if err != nil {
		return nil, err
	}
	b := &Backbone{Spec: Spec{Width: file.Len("embeddings.cls_token"), SHA256: digest}, Precision: precision}
	for file.Len(fmt.Sprintf("encoder.layer.%d.norm1.weight", b.Depth)) > 0 {
		b.Depth++
	}
	if err := b.Check(); err != nil {
		return nil, fmt.Errorf("not a DINOv2, with embeddings.cls_token and its blocks: %w", err)
	}
	if digest == "" {
		var hashing sync.WaitGroup
		hashing.Go(func() { b.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data)) })
		defer hashing.Wait()
	}
	width, hidden := b.Width, expansion*b.Width
	b.blocks = make([]block, b.Depth)
	class := file.Tensor("embeddings.cls_token", 1, 1, width)
	positions := file.Tensor("embeddings.position_embeddings", 1, 1+trainedGrid*trainedGrid, width)
	patch := file.Tensor("embeddings.patch_embeddings.projection.weight", width, 3, Patch, Patch)
	patchBias := file.Tensor("embeddings.patch_embeddings.projection.bias", width)
	for i := range b.blocks {
		l := loader{file, fmt.Sprintf("encoder.layer.%d.", i), precision, width}
		b.blocks[i] = block{
			qkv:      l.afterNorm("norm1", width, "attention.attention.query", "attention.attention.key", "attention.attention.value"),
			project:  l.beforeScale("attention.output.dense", width, "layer_scale1"),
			expand:   l.afterNorm("norm2", hidden, "mlp.fc1"),
			contract: l.beforeScale("mlp.fc2", hidden, "layer_scale2"),
		}
	}
	if file.Err != nil {
		return nil, fmt.Errorf("not a DINOv2: %w", file.Err)
	}
	b.class, b.positions = slices.Clone(class), slices.Clone(positions[width:])
	simd.Add(b.class, positions, 1)
	b.patch = simd.NewLinear(simd.Float32, patchValues, width, func(j int, row []float32) float32 {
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
	width  int
}

func (l loader) layer(name string, out, in int) (weight, bias []float32) {
	return l.file.Tensor(l.prefix+name+".weight", out, in), l.file.Tensor(l.prefix+name+".bias", out)
}

// afterNorm stacks layers and folds in the norm before them: W(γ·x + β) + b = (W·γ)x + (Wβ + b).
func (l loader) afterNorm(norm string, out int, names ...string) *simd.Linear {
	gamma, beta := l.file.Tensor(l.prefix+norm+".weight", l.width), l.file.Tensor(l.prefix+norm+".bias", l.width)
	weights, biases := make([][]float32, len(names)), make([][]float32, len(names))
	for i, name := range names {
		weights[i], biases[i] = l.layer(name, out, l.width)
	}
	if l.file.Err != nil {
		return nil
	}
	return simd.NewLinear(l.format, l.width, out*len(names), func(j int, row []float32) float32 {
		weight := weights[j/out][j%out*l.width:]
		simd.Mul(row, weight, gamma)
		return biases[j/out][j%out] + float32(simd.Dot(beta, weight))
	})
}

// beforeScale folds in the layer scale that follows a layer.
func (l loader) beforeScale(name string, in int, scale string) *simd.Linear {
	weight, bias := l.layer(name, l.width, in)
	lambda := l.file.Tensor(l.prefix+scale+".lambda1", l.width)
	if l.file.Err != nil {
		return nil
	}
	return simd.NewLinear(l.format, in, l.width, func(j int, row []float32) float32 {
		simd.Scale(row, weight[j*in:], lambda[j])
		return bias[j] * lambda[j]
	})
}
