// Package vit has what the vision transformers share: the embedding of patches, and the blocks.
package vit

import (
	"context"
	"image"

	"streetcut/pipeline/simd"
)

const (
	// Expansion is that of the width, in a block's hidden layer.
	Expansion = 4
	// Epsilon is that of the norms.
	Epsilon = 1e-6

	// run is how many tokens go through the layers between two attentions while they are in cache.
	run = 96
)

// Standard maps a channel's byte to its value under ImageNet's mean and deviation.
var Standard = func() (table [3][256]float32) {
	mean, deviation := [3]float32{0.485, 0.456, 0.406}, [3]float32{0.229, 0.224, 0.225}
	for c := range table {
		for v := range table[c] {
			table[c][v] = (float32(v)/255 - mean[c]) / deviation[c]
		}
	}
	return table
}()

// Patches is the layer that makes a token of each square of pixels.
type Patches struct {
	side  int
	layer *simd.Linear
}

// Add adds the patches of one row to its tokens.
func (p Patches) Add(tokens []float32, photo *image.RGBA, row int) {
	cols := len(tokens) / p.layer.Out
	pixels := simd.Borrow[float32](cols * p.layer.In)
	defer simd.Return(pixels)
	for col := range cols {
		patch := pixels[col*p.layer.In:][:p.layer.In]
		clear(patch[3*p.side*p.side:])
		for y := range p.side {
			rgba := photo.Pix[photo.PixOffset(col*p.side, row*p.side+y):][:4*p.side]
			for c := range Standard {
				dst := patch[(c*p.side+y)*p.side:][:p.side]
				for i := range dst {
					dst[i] = Standard[c][rgba[4*i+c]]
				}
			}
		}
	}
	p.layer.Apply(tokens, pixels, tokens)
}

// Block holds the layers of one block, with the norms' weights and any layer scales folded in.
type Block struct {
	QKV, Project, Expand, Contract *simd.Linear
}

// Run takes the tokens x through the blocks. attend computes a block's attention from rows of Q, K and V.
// tap, unless it is nil, is shown the normalised tokens from first on, after so many blocks.
func Run(ctx context.Context, blocks []Block, x []float32, attend func(block int, dst, qkv []float32), tap func(blocks, first int, normed []float32)) error {
	width := blocks[0].QKV.In
	attended, qkv := simd.Borrow[float32](len(x)), simd.Borrow[float32](3*len(x))
	defer simd.Return(attended, qkv)
	for layer := 0; ; layer++ {
		// Finish the block before this layer, and begin this one.
		simd.Ranges(len(x)/width, run, func(from, to int) {
			x := x[from*width : to*width]
			normed, wide := simd.Borrow[float32](len(x)), simd.Borrow[float32](Expansion*len(x))
			defer simd.Return(normed, wide)
			if layer > 0 {
				last := &blocks[layer-1]
				last.Project.Apply(x, attended[from*width:to*width], x)
				last.Expand.Apply(wide, norm(normed, x, width), nil)
				simd.GELU(wide)
				last.Contract.Apply(x, wide, x)
			}
			norm(normed, x, width)
			if tap != nil {
				tap(layer, from, normed)
			}
			if layer < len(blocks) {
				blocks[layer].QKV.Apply(qkv[3*from*width:], normed, nil)
			}
		})
		if layer == len(blocks) || ctx.Err() != nil {
			return ctx.Err()
		}
		attend(layer, attended, qkv)
	}
}

func norm(dst, x []float32, width int) []float32 {
	for i := 0; i < len(x); i += width {
		simd.Norm(dst[i:], x[i:i+width], Epsilon)
	}
	return dst
}
