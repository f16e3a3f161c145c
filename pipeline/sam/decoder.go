package sam

import (
	"fmt"
	"slices"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

const (
	// answers is how many masks the decoder gives: one for a prompt that is clear, and three readings of one that is not.
	answers = 4
	// A token has 4×4 logits, in the order of its quarters and then of theirs.
	cellsPerSide, cellsPerToken = 4, 16

	heads, hidden = 8, 2048
	// The channels after each doubling of the resolution.
	doubled, redoubled = 64, 32
)

// decoder is a transformer in which a prompt's tokens and the photo's attend to each other.
type decoder struct {
	prompter
	outputs []float32 // the token of the scores, and one for each answer
	layers  [2]twoWay
	last    attention
	norm    norm

	double, redouble *simd.Linear // transposed convolutions: a token to its four quarters
	doubleNorm       norm
	filters          [answers]perceptron // each gives the weights that make a mask of the redoubled channels
	scores           perceptron
}

type twoWay struct {
	self, toPhoto, toPrompt attention
	mix                     perceptron
	norms                   [4]norm
}

func loadDecoder(l vit.Loader) decoder {
	d := decoder{prompter: loadPrompter(l)}
	l = l.Within("mask_decoder")
	d.outputs = slices.Concat(l.Values("iou_token.weight", 1, channels), l.Values("mask_tokens.weight", answers, channels))
	for i := range d.layers {
		l := l.Within(fmt.Sprint("transformer.layers.", i))
		d.layers[i] = twoWay{
			self:     loadAttention(l.Within("self_attn"), channels),
			toPhoto:  loadAttention(l.Within("cross_attn_token_to_image"), channels/2),
			toPrompt: loadAttention(l.Within("cross_attn_image_to_token"), channels/2),
			mix:      perceptron{l.Linear("mlp.lin1", hidden, channels, nil), l.Linear("mlp.lin2", channels, hidden, nil)},
		}
		for j := range d.layers[i].norms {
			d.layers[i].norms[j] = loadNorm(l, fmt.Sprint("layer_norm", j+1), channels)
		}
	}
	d.last = loadAttention(l.Within("transformer.final_attn_token_to_image"), channels/2)
	d.norm, d.doubleNorm = loadNorm(l, "transformer.layer_norm_final_attn", channels), loadNorm(l, "upscale_layer_norm", doubled)
	d.double, d.redouble = loadDoubling(l.Within("upscale_conv1"), channels, doubled), loadDoubling(l.Within("upscale_conv2"), doubled, redoubled)
	for i := range d.filters {
		d.filters[i] = loadHead(l.Within(fmt.Sprint("output_hypernetworks_mlps.", i)), redoubled)
	}
	d.scores = loadHead(l.Within("iou_prediction_head"), answers)
	return d
}

func loadDoubling(l vit.Loader, in, out int) *simd.Linear {
	weight, bias := l.Values("weight", in, out, 2, 2), l.Values("bias", out)
	if l.Err != nil {
		return nil
	}
	return simd.NewLinear(l.Format, in, 4*out, func(j int, row []float32) float32 {
		for i := range row {
			row[i] = weight[(i*out+j%out)*4+j/out]
		}
		return bias[j%out]
	})
}

// decode returns the answers to a prompt. earlier, unless it is nil, is an answer on the same embedding to improve on.
func (d *decoder) decode(e *embedding, prompt Prompt, earlier *Mask) (masks [answers]*Mask) {
	asked := d.appendTokens(slices.Clone(d.outputs), prompt, e.view)
	query := sequence{slices.Clone(asked), make([]float32, len(asked))}
	photo := sequence{simd.Borrow[float32](len(e.tokens)), simd.Borrow[float32](len(e.tokens))}
	defer simd.Return(photo.tokens, photo.places)
	simd.Parallel(e.rows, func(row int) {
		first, n := row*e.cols*channels, e.cols*channels
		tokens := photo.tokens[first:][:n]
		copy(tokens, e.tokens[first:])
		copy(photo.places[first:][:n], d.places[row*trainedGrid*channels:])
		if earlier != nil {
			d.mask.add(tokens, earlier.logits[row*e.cols*cellsPerToken:][:e.cols*cellsPerToken])
			return
		}
		for token := range slices.Chunk(tokens, channels) {
			simd.Add(token, d.noMask, 1)
		}
	})
	for i, layer := range d.layers {
		layer.self.apply(query, query, i > 0, layer.norms[0])
		query.places = asked
		layer.toPhoto.apply(query, photo, true, layer.norms[1])
		simd.Add(query.tokens, layer.mix.apply(query.tokens), 1)
		layer.norms[2].apply(query.tokens)
		layer.toPrompt.apply(photo, query, true, layer.norms[3])
	}
	d.last.apply(query, photo, true, d.norm)

	scores := d.scores.apply(query.tokens[:channels])
	var filters [answers][]float32
	for i := range masks {
		filters[i] = d.filters[i].apply(query.tokens[(1+i)*channels:][:channels])
		masks[i] = &Mask{Score: min(max(float64(scores[i]), 0), 1), view: e.view, logits: make([]float32, e.rows*e.cols*cellsPerToken)}
	}
	d.draw(masks, filters, photo.tokens)
	return masks
}

// draw doubles the tokens' resolution twice, and applies each mask's filter.
func (d *decoder) draw(masks [answers]*Mask, filters [answers][]float32, tokens []float32) {
	filter := simd.NewLinear(simd.Float32, 4*redoubled, 4*answers, func(j int, row []float32) float32 {
		clear(row)
		copy(row[j/answers*redoubled:], filters[j%answers])
		return 0
	})
	inRuns(len(tokens)/channels, func(from, to int) {
		cells := (to - from) * cellsPerToken
		coarse, fine, logits := simd.Borrow[float32](cells/4*doubled), simd.Borrow[float32](cells*redoubled), simd.Borrow[float32](cells*answers)
		defer simd.Return(coarse, fine, logits)
		d.double.Apply(coarse, tokens[from*channels:to*channels], nil)
		d.doubleNorm.apply(coarse)
		simd.GELU(coarse)
		d.redouble.Apply(fine, coarse, nil)
		simd.GELU(fine)
		filter.Apply(logits, fine, nil)
		for i, logit := range logits {
			masks[i%answers].logits[from*cellsPerToken+i/answers] = logit
		}
	})
}

// sequence is tokens with their positions, which are added to queries and keys but not to values.
type sequence struct{ tokens, places []float32 }

type attention struct{ query, key, value, out *simd.Linear }

func loadAttention(l vit.Loader, inner int) attention {
	project := func(name string) *simd.Linear { return l.Linear(name, inner, channels, nil) }
	return attention{project("q_proj"), project("k_proj"), project("v_proj"), l.Linear("out_proj", channels, inner, nil)}
}

// apply replaces the tokens of x by what they find among those of other, or adds it to them, and normalises them.
func (a attention) apply(x, other sequence, residual bool, after norm) {
	inner, queries, keys := a.query.Out, len(x.tokens)/channels, len(other.tokens)/channels
	q, found := simd.Borrow[float32](queries*inner), simd.Borrow[float32](queries*inner)
	k, v := simd.Borrow[float32](keys*inner), simd.Borrow[float32](keys*inner)
	defer simd.Return(q, found, k, v)
	inRuns(queries, func(from, to int) { x.project(q, a.query, 1, from, to) })
	inRuns(keys, func(from, to int) {
		other.project(k, a.key, 1, from, to)
		other.project(v, a.value, 0, from, to)
	})
	simd.Attention{Keys: keys, Heads: heads, Size: inner / heads, Stride: inner}.Apply(found, q, k, v)
	inRuns(queries, func(from, to int) {
		tokens := x.tokens[from*channels : to*channels]
		if !residual {
			clear(tokens)
		}
		a.out.Apply(tokens, found[from*inner:to*inner], tokens)
		after.apply(tokens)
	})
}

// project applies a layer to some tokens, with a multiple of their positions added.
func (s sequence) project(dst []float32, layer *simd.Linear, placed float32, from, to int) {
	x := simd.Borrow[float32]((to - from) * channels)
	defer simd.Return(x)
	simd.Mix(x, s.tokens[from*channels:], s.places[from*channels:], 1, placed)
	layer.Apply(dst[from*layer.Out:], x, nil)
}

// perceptron is layers with a ReLU between each two.
type perceptron []*simd.Linear

func loadHead(l vit.Loader, out int) perceptron {
	return perceptron{l.Linear("proj_in", channels, channels, nil), l.Linear("layers.0", channels, channels, nil), l.Linear("proj_out", out, channels, nil)}
}

func (p perceptron) apply(x []float32) []float32 {
	x = slices.Clone(x)
	for i, layer := range p {
		if i > 0 {
			simd.Gate(x, x, x)
		}
		y := make([]float32, len(x)/layer.In*layer.Out)
		layer.Apply(y, x, nil)
		x = y
	}
	return x
}
