// Package backbone runs DINOv2, a frozen vision transformer that describes each 14×14 patch of a photo.
package backbone

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

const (
	// Patch is the side of a patch in pixels.
	Patch = 14
	// Tokens is about how many patches a photo is resized to. Attention costs its square.
	Tokens = 2400

	expansion = 4 // of the width, in a block's hidden layer
	epsilon   = 1e-6
	// patchValues is a patch's 3·14·14 values, padded to a multiple of simd.Span.
	patchValues = 640
	// run is how many tokens go through the layers between two attentions while they are in cache.
	run = 96
)

// Backbone is the network with its weights packed. It is safe for concurrent use.
type Backbone struct {
	Spec
	Precision simd.Format
	patch     *simd.Linear
	class     []float32 // the class token, with its position added
	positions []float32 // trainedGrid × trainedGrid × Width
	blocks    []block
}

// block holds the layers of one block, with the norms' weights and the layer scales folded in.
type block struct {
	qkv, project, expand, contract *simd.Linear
}

// Features describes a photo on a grid of patches.
type Features struct {
	Rows, Cols int
	Data       []uint16 // bfloat16; the token at (row, col) has its values from (row*Cols+col)*Spec.Channels()
}

// Release lets the features' memory be used again.
func (f Features) Release() { simd.Return(f.Data) }

// Grid returns the rows and columns of about the given number of patches with a photo's aspect.
func Grid(size image.Point, tokens int) (rows, cols int) {
	rows = min(max(1, int(math.Round(math.Sqrt(float64(tokens*size.Y)/float64(size.X))))), tokens)
	cols = min(max(1, int(math.Round(math.Sqrt(float64(tokens*size.X)/float64(size.Y))))), tokens)
	return rows, cols
}

// Features resizes the photo to rows × cols patches and runs the network on it.
func (b *Backbone) Features(ctx context.Context, photo *image.RGBA, rows, cols int) (Features, error) {
	// The class token comes last, so that token i is patch i.
	patches, width := rows*cols, b.Width
	channels, tapEvery := b.Channels(), b.Depth/taps
	n := patches + 1
	x, attended, qkv := simd.Borrow[float32](n*width), simd.Borrow[float32](n*width), simd.Borrow[float32](3*n*width)
	defer simd.Return(x, attended, qkv)
	b.embed(x, resample.Photo(photo, cols*Patch, rows*Patch), rows, cols)

	out := Features{rows, cols, simd.Borrow[uint16](patches * channels)}
	attention := simd.Attention{Tokens: n, Heads: width / simd.HeadSize, Scores: b.Precision, Values: b.Precision.Reduced()}
	for layer := 0; ; layer++ {
		// Finish the block before this layer, and begin this one.
		simd.Ranges(n, run, func(from, to int) {
			x := x[from*width : to*width]
			normed, wide := simd.Borrow[float32](len(x)), simd.Borrow[float32]((to-from)*expansion*width)
			defer simd.Return(normed, wide)
			if layer > 0 {
				last := &b.blocks[layer-1]
				last.project.Apply(x, attended[from*width:to*width], x)
				last.expand.Apply(wide, b.norm(normed, x), nil)
				simd.GELU(wide)
				last.contract.Apply(x, wide, x)
			}
			b.norm(normed, x)
			if layer > 0 && layer%tapEvery == 0 {
				for i := from; i < min(to, patches); i++ {
					simd.Narrow(out.Data[i*channels+(layer/tapEvery-1)*width:][:width], normed[(i-from)*width:])
				}
			}
			if layer < b.Depth {
				b.blocks[layer].qkv.Apply(qkv[3*from*width:], normed, nil)
			}
		})
		if layer == b.Depth || ctx.Err() != nil {
			return out, ctx.Err()
		}
		attention.Apply(attended, qkv)
	}
}

func (b *Backbone) norm(dst, x []float32) []float32 {
	for i := 0; i < len(x); i += b.Width {
		simd.Norm(dst[i:], x[i:i+b.Width], epsilon)
	}
	return dst
}
