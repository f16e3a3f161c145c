package sam

import (
	"context"
	"fmt"
	"image"
	"slices"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

const (
	width, depth = 768, 12
	// Every third block attends to all tokens, and the others within square windows.
	globalEvery, window = 3, 14
)

type encoder struct {
	precision simd.Format
	patches   vit.Patches
	positions []float32 // trainedGrid × trainedGrid × width
	blocks    []vit.Block
	relative  []simd.Relative
	outside   [][]float32 // each block's Q, K and V for the zeros that fill a window past the grid

	narrow    *simd.Linear
	smooth    []float32 // 3 × 3 × channels × channels
	neckNorms [2]norm
}

func isGlobal(block int) bool { return block%globalEvery == globalEvery-1 }

func loadEncoder(l vit.Loader) encoder {
	e := encoder{
		precision: l.Format, patches: l.Patches("patch_embed.projection", width, patch),
		positions: slices.Clone(l.Values("pos_embed", 1, trainedGrid, trainedGrid, width)),
		neckNorms: [2]norm{loadNorm(l, "neck.layer_norm1", channels), loadNorm(l, "neck.layer_norm2", channels)},
	}
	for i := range depth {
		l, side := l.Within(fmt.Sprint("layers.", i)), window
		if isGlobal(i) {
			side = trainedGrid
		}
		e.blocks = append(e.blocks, vit.Block{
			QKV:      l.AfterNorm("layer_norm1", 3*width, width, "attn.qkv"),
			Project:  l.Linear("attn.proj", width, width, nil),
			Expand:   l.AfterNorm("layer_norm2", vit.Expansion*width, width, "mlp.lin1"),
			Contract: l.Linear("mlp.lin2", width, vit.Expansion*width, nil),
		})
		e.relative = append(e.relative, simd.Relative{
			Down:   slices.Clone(l.Values("attn.rel_pos_h", 2*side-1, simd.HeadSize)),
			Across: slices.Clone(l.Values("attn.rel_pos_w", 2*side-1, simd.HeadSize)),
		})
		e.outside = append(e.outside, slices.Clone(l.Values("attn.qkv.bias", 3*width)))
	}
	narrow, smooth := l.Values("neck.conv1.weight", channels, width, 1, 1), l.Values("neck.conv2.weight", channels, channels, 3, 3)
	if l.Err != nil {
		return e
	}
	e.narrow = simd.NewLinear(l.Format.Reduced(), width, channels, func(j int, row []float32) float32 {
		copy(row, narrow[j*width:])
		return 0
	})
	e.smooth = make([]float32, len(smooth))
	for i, weight := range smooth {
		out, in, tap := i/9/channels, i/9%channels, i%9
		e.smooth[(tap*channels+in)*channels+out] = weight
	}
	return e
}

// view is a part of a photo, and the grid of tokens that it is resized to.
type view struct {
	part       image.Rectangle
	rows, cols int
}

// embedding describes a view.
type embedding struct {
	view
	tokens []float32 // rows × cols × channels
}

// embed runs the encoder on the view's own tokens, where the original pads every photo to 64 × 64 of them.
func (e *encoder) embed(ctx context.Context, photo *image.RGBA, v view) (*embedding, error) {
	pixels := resample.Photo(photo.SubImage(v.part).(*image.RGBA), v.cols*patch, v.rows*patch)
	n := v.rows * v.cols
	x, narrowed := simd.Borrow[float32](n*width), simd.Borrow[float32](n*channels)
	defer simd.Return(x, narrowed)
	simd.Parallel(v.rows, func(row int) {
		tokens := x[row*v.cols*width:][:v.cols*width]
		copy(tokens, e.positions[row*trainedGrid*width:])
		e.patches.Add(tokens, pixels, row)
	})
	if err := vit.Run(ctx, e.blocks, x, func(block int, dst, qkv []float32) { e.attend(block, dst, qkv, v) }, nil); err != nil {
		return nil, err
	}
	inRuns(n, func(from, to int) {
		e.narrow.Apply(narrowed[from*channels:], x[from*width:to*width], nil)
		e.neckNorms[0].apply(narrowed[from*channels : to*channels])
	})
	out := &embedding{v, simd.Alloc[float32](n * channels)}
	conv := simd.Conv{H: v.rows, W: v.cols, In: channels, Out: channels, Size: 3, Dilation: 1, Format: e.precision.Reduced()}
	conv.Forward(out.tokens, narrowed, e.smooth, nil, nil, false)
	inRuns(n, func(from, to int) { e.neckNorms[1].apply(out.tokens[from*channels : to*channels]) })
	return out, nil
}

func (e *encoder) attend(block int, dst, qkv []float32, v view) {
	onGrid := func(rows, cols int) simd.Attention {
		a := simd.SelfAttention(rows*cols, width, e.precision)
		a.Relative, a.Relative.Cols = e.relative[block], cols
		return a
	}
	if isGlobal(block) {
		onGrid(v.rows, v.cols).ApplyJoined(dst, qkv)
		return
	}
	across, down := (v.cols+window-1)/window, (v.rows+window-1)/window
	simd.Parallel(across*down, func(i int) {
		top, left := i/across*window, i%across*window
		rows, cols := min(window, v.rows-top), min(window, v.cols-left)
		in, out := simd.Borrow[float32](window*window*3*width), simd.Borrow[float32](rows*window*width)
		defer simd.Return(in, out)
		for place := range window * window {
			token := e.outside[block]
			if y, x := place/window, place%window; y < rows && x < cols {
				token = qkv[((top+y)*v.cols+left+x)*3*width:][:3*width]
			}
			copy(in[place*3*width:], token)
		}
		onGrid(window, window).ApplyJoined(out, in)
		for y := range rows {
			copy(dst[((top+y)*v.cols+left)*width:], out[y*window*width:][:cols*width])
		}
	})
}
