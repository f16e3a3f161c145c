// Package backbone runs DINOv2, a vision transformer that describes each 14×14 patch of a photo.
package backbone

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

const (
	// Patch is the side of a patch in pixels.
	Patch = 14
	// Tokens is about how many patches a photo is resized to, unless its model says otherwise. Attention costs its square.
	Tokens = 2400
)

// Backbone is the network with its weights packed. It is safe for concurrent use.
type Backbone struct {
	Spec
	Tuning    *Tuning
	Precision simd.Format
	patches   vit.Patches
	class     []float32 // the class token, with its position added
	positions []float32 // trainedGrid × trainedGrid × Width
	blocks    []vit.Block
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
	x := simd.Borrow[float32]((patches + 1) * width)
	defer simd.Return(x)
	b.embed(x, resample.Photo(photo, cols*Patch, rows*Patch), rows, cols)

	out := Features{rows, cols, simd.Borrow[uint16](patches * channels)}
	attention := simd.SelfAttention(patches+1, width, b.Precision)
	attend := func(_ int, dst, qkv []float32) { attention.ApplyJoined(dst, qkv) }
	return out, vit.Run(ctx, b.blocks, x, attend, func(blocks, first int, normed []float32) {
		if blocks == 0 || blocks%tapEvery != 0 {
			return
		}
		for i := first; i < min(first+len(normed)/width, patches); i++ {
			simd.Narrow(out.Data[i*channels+(blocks/tapEvery-1)*width:][:width], normed[(i-first)*width:])
		}
	})
}
