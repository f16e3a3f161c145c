package vit

import (
	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

// Loader packs the layers of a PyTorch checkpoint whose names start with Prefix. They are nil once the
// file has an error.
type Loader struct {
	*tensorfile.File
	Prefix string
	Format simd.Format
	// Change, if it is set, replaces the weights of each linear layer.
	Change func(layer string, weights []float32) []float32
}

// Within returns the loader of a part.
func (l Loader) Within(name string) Loader {
	l.Prefix += name + "."
	return l
}

// Values returns a tensor, in the file's memory.
func (l Loader) Values(name string, shape ...int) []float32 { return l.Tensor(l.Prefix+name, shape...) }

func (l Loader) layer(name string, out, in int) (weight, bias []float32) {
	weight = l.Values(name+".weight", out, in)
	if l.Change != nil {
		weight = l.Change(l.Prefix+name, weight)
	}
	return weight, l.Values(name+".bias", out)
}

// Linear packs a layer whose outputs are then multiplied by scale, unless that is nil. They are padded
// to whole vectors.
func (l Loader) Linear(name string, out, in int, scale []float32) *simd.Linear {
	weight, bias := l.layer(name, out, in)
	if l.Err != nil {
		return nil
	}
	return simd.NewLinear(l.Format, in, simd.Padded(out), func(j int, row []float32) float32 {
		j, factor := min(j, out-1), float32(1)
		if scale != nil {
			factor = scale[j]
		}
		simd.Scale(row, weight[j*in:], factor)
		return bias[j] * factor
	})
}

// AfterNorm stacks layers and folds in the norm before them: W(γ·x + β) + b = (W·γ)x + (Wβ + b).
func (l Loader) AfterNorm(norm string, out, in int, names ...string) *simd.Linear {
	gamma, beta := l.Values(norm+".weight", in), l.Values(norm+".bias", in)
	weights, biases := make([][]float32, len(names)), make([][]float32, len(names))
	for i, name := range names {
		weights[i], biases[i] = l.layer(name, out, in)
	}
	if l.Err != nil {
		return nil
	}
	return simd.NewLinear(l.Format, in, out*len(names), func(j int, row []float32) float32 {
		weight := weights[j/out][j%out*in:]
		simd.Mul(row, weight, gamma)
		return biases[j/out][j%out] + float32(simd.Dot(beta, weight))
	})
}

// Patches packs the convolution that embeds patches of a side, in float32.
func (l Loader) Patches(name string, width, side int) Patches {
	weight, bias := l.Values(name+".weight", width, 3, side, side), l.Values(name+".bias", width)
	if l.Err != nil {
		return Patches{}
	}
	values := 3 * side * side
	return Patches{side, simd.NewLinear(simd.Float32, (values+simd.Span-1)/simd.Span*simd.Span, width, func(j int, row []float32) float32 {
		clear(row[copy(row, weight[j*values:][:values]):])
		return bias[j]
	})}
}
