package sam

import (
	"fmt"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/vit"
)

// Prompt points at an object, in a photo's pixels.
type Prompt struct {
	Box    image.Rectangle // around it; empty for none
	Clicks []Click         // in the order that they were made
	// Reading chooses among the ways to read the box or the first click, such as a whole thing or its part.
	Reading int
	// Seen, if it is not 0, is the longer side of the part of the photo that the person has zoomed in on.
	Seen int
	// Quick accepts a Rough mask in place of waiting for a crop's embedding.
	Quick bool
}

// The limits of a prompt.
const (
	MaxClicks = 32
	Readings  = answers - 1
)

// Check refuses a prompt that does not point at anything in a photo of a size.
func (p Prompt) Check(size image.Point) error {
	photo := image.Rectangle{Max: size}
	switch {
	case len(p.Clicks) > MaxClicks:
		return fault.Malformed.Errorf("an object takes up to %d points; the brush can do the rest", MaxClicks)
	case p.Reading < 0 || p.Reading >= Readings:
		return fault.Malformed.Errorf("the reading must be from 0 to %d", Readings-1)
	case p.Box != image.Rectangle{} && !p.Box.Overlaps(photo):
		return fault.Malformed.Errorf("the box has no pixel of the photo, which is %d×%d", size.X, size.Y)
	case slices.ContainsFunc(p.Clicks, func(c Click) bool { return !c.In(photo) }):
		return fault.Malformed.Errorf("a point is not on the photo, which is %d×%d", size.X, size.Y)
	case p.Box.Empty() && (len(p.Clicks) == 0 || p.Clicks[0].Outside):
		return fault.Malformed.Errorf("give a box around the object, or first a point on it")
	}
	return nil
}

// Click is a pixel of the object, or one that is not.
type Click struct {
	image.Point
	Outside bool
}

// prompter makes tokens of a prompt.
type prompter struct {
	frequencies []float32    // 2 × channels/2
	places      []float32    // trainedGrid × trainedGrid × channels: each token's position
	kinds       [4][]float32 // outside, inside, and a box's first and last corner
	padding     []float32    // stands in for a box
	noMask      []float32
	mask        maskReader
}

func loadPrompter(l vit.Loader) prompter {
	p := prompter{frequencies: slices.Clone(l.Values("shared_image_embedding.positional_embedding", 2, channels/2))}
	l = l.Within("prompt_encoder")
	token := func(name string) []float32 { return slices.Clone(l.Values(name+".weight", 1, channels)) }
	for i := range p.kinds {
		p.kinds[i] = token(fmt.Sprint("point_embed.", i))
	}
	p.padding, p.noMask, p.mask = token("not_a_point_embed"), token("no_mask_embed"), loadMaskReader(l.Within("mask_embed"))
	if l.Err != nil {
		return p
	}
	p.places = make([]float32, trainedGrid*trainedGrid*channels)
	inRuns(trainedGrid*trainedGrid, func(from, to int) {
		for i := from; i < to; i++ {
			p.place(p.places[i*channels:], float64(i%trainedGrid)+0.5, float64(i/trainedGrid)+0.5)
		}
	})
	return p
}

// place writes the Fourier features of a position that is given in tokens.
func (p *prompter) place(dst []float32, x, y float64) {
	const half = channels / 2
	for i := range half {
		turns := (2*x/trainedGrid-1)*float64(p.frequencies[i]) + (2*y/trainedGrid-1)*float64(p.frequencies[half+i])
		sin, cos := math.Sincos(2 * math.Pi * turns)
		dst[i], dst[half+i] = float32(sin), float32(cos)
	}
}

// appendTokens adds one for each click, and two for the box.
func (p *prompter) appendTokens(tokens []float32, prompt Prompt, v view) []float32 {
	// As in the original, half a pixel of the resized view is added to each position.
	add := func(x, y float64, kind int) {
		token := make([]float32, channels)
		x = (x - float64(v.part.Min.X)) * float64(v.cols) / float64(v.part.Dx())
		y = (y - float64(v.part.Min.Y)) * float64(v.rows) / float64(v.part.Dy())
		p.place(token, x+0.5/patch, y+0.5/patch)
		simd.Add(token, p.kinds[kind], 1)
		tokens = append(tokens, token...)
	}
	for _, click := range prompt.Clicks {
		kind := 1
		if click.Outside {
			kind = 0
		}
		add(float64(click.X)+0.5, float64(click.Y)+0.5, kind)
	}
	if prompt.Box.Empty() {
		return append(tokens, p.padding...)
	}
	add(float64(prompt.Box.Min.X), float64(prompt.Box.Min.Y), 2)
	add(float64(prompt.Box.Max.X), float64(prompt.Box.Max.Y), 3)
	return tokens
}

// maskReader makes a token of the 4×4 logits that an earlier answer had there, by two strided convolutions.
type maskReader struct {
	first, second *simd.Linear // 16 logits to 2×2×4 channels, and those to 16
	norms         [2]norm
	widen         *simd.Linear
}

func loadMaskReader(l vit.Loader) (m maskReader) {
	w1, b1 := l.Values("conv1.weight", 4, 1, 2, 2), l.Values("conv1.bias", 4)
	w2, b2 := l.Values("conv2.weight", cellsPerToken, 4, 2, 2), l.Values("conv2.bias", cellsPerToken)
	w3, b3 := l.Values("conv3.weight", channels, cellsPerToken, 1, 1), l.Values("conv3.bias", channels)
	m.norms = [2]norm{loadNorm(l, "layer_norm1", 4), loadNorm(l, "layer_norm2", cellsPerToken)}
	if l.Err != nil {
		return m
	}
	m.first = simd.NewLinear(simd.Float32, cellsPerToken, cellsPerToken, func(j int, row []float32) float32 {
		clear(row)
		copy(row[j/4*4:], w1[j%4*4:][:4])
		return b1[j%4]
	})
	m.second = simd.NewLinear(simd.Float32, cellsPerToken, cellsPerToken, func(j int, row []float32) float32 {
		simd.Transpose(row, 4, w2[j*cellsPerToken:], 4, 4, 4)
		return b2[j]
	})
	m.widen = simd.NewLinear(simd.Float32, cellsPerToken, channels, func(j int, row []float32) float32 {
		copy(row, w3[j*cellsPerToken:])
		return b3[j]
	})
	return m
}

// add adds what the logits of some tokens say to those tokens.
func (m maskReader) add(tokens, logits []float32) {
	x, y := simd.Borrow[float32](len(logits)), simd.Borrow[float32](len(logits))
	defer simd.Return(x, y)
	m.first.Apply(x, logits, nil)
	m.norms[0].apply(x)
	simd.GELU(x)
	m.second.Apply(y, x, nil)
	m.norms[1].apply(y)
	simd.GELU(y)
	m.widen.Apply(tokens, y, tokens)
}
