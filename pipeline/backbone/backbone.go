// Package backbone runs DINOv2-small, a frozen vision transformer that describes each 14×14 patch of a photo.
package backbone

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

// The sizes of the network.
const (
	Patch    = 14
	Width    = 384
	Channels = Width * depth / tapEvery // of a token's features
	// Tokens is about how many patches a photo is resized to. Attention costs its square.
	Tokens = 2400

	depth    = 12
	tapEvery = 3 // the features are the outputs of blocks 3, 6, 9 and 12
	heads    = Width / simd.HeadSize
	hidden   = 4 * Width
	epsilon  = 1e-6
	// patchValues is a patch's 3·14·14 values, padded to a multiple of simd.Span.
	patchValues = 640
	// run is how many tokens go through the layers between two attentions while they are in cache.
	run = 96
)

// Backbone is the network with its weights packed. It is safe for concurrent use.
type Backbone struct {
	Precision simd.Format
	patch     *simd.Linear
	class     []float32 // the class token, with its position added
	positions []float32 // trainedGrid × trainedGrid × Width
	blocks    [depth]block
}

// block holds the layers of one block, with the norms' weights and the layer scales folded in.
type block struct {
	qkv, project, expand, contract *simd.Linear
}

// Features describes a photo on a grid of patches.
type Features struct {
	Rows, Cols int
	Data       []uint16 // bfloat16; the token at (row, col) has Channels values from (row*Cols+col)*Channels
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
	patches := rows * cols
	n := patches + 1
	x, attended, qkv := simd.Borrow[float32](n*Width), simd.Borrow[float32](n*Width), simd.Borrow[float32](3*n*Width)
	defer simd.Return(x, attended, qkv)
	b.embed(x, resample.Photo(photo, cols*Patch, rows*Patch), rows, cols)

	out := Features{rows, cols, simd.Borrow[uint16](patches * Channels)}
	attention := simd.Attention{Tokens: n, Heads: heads, Scores: b.Precision, Values: b.Precision.Reduced()}
	for layer := 0; ; layer++ {
		// Finish the block before this layer, and begin this one.
		simd.Ranges(n, run, func(from, to int) {
			x := x[from*Width : to*Width]
			normed, wide := simd.Borrow[float32](len(x)), simd.Borrow[float32]((to-from)*hidden)
			defer simd.Return(normed, wide)
			if layer > 0 {
				last := &b.blocks[layer-1]
				last.project.Apply(x, attended[from*Width:to*Width], x)
				last.expand.Apply(wide, norm(normed, x), nil)
				simd.GELU(wide)
				last.contract.Apply(x, wide, x)
			}
			norm(normed, x)
			if layer > 0 && layer%tapEvery == 0 {
				for i := from; i < min(to, patches); i++ {
					simd.Narrow(out.Data[i*Channels+(layer/tapEvery-1)*Width:][:Width], normed[(i-from)*Width:])
				}
			}
			if layer < depth {
				b.blocks[layer].qkv.Apply(qkv[3*from*Width:], normed, nil)
			}
		})
		if layer == depth || ctx.Err() != nil {
			return out, ctx.Err()
		}
		attention.Apply(attended, qkv)
	}
}

func norm(dst, x []float32) []float32 {
	for i := 0; i < len(x); i += Width {
		simd.Norm(dst[i:], x[i:i+Width], epsilon)
	}
	return dst
}
