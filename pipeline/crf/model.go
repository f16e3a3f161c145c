package crf

import (
	"context"
	"fmt"
	"image"
	"iter"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Model is a dense CRF on plain slices. A list of points, or a volume, has the Height 1.
type Model struct {
	Width, Height, Labels int
	// Unary has the energy of label l at (x, y) at (l·Height + y)·Width + x. For Solve they must be finite.
	Unary []float32
	Terms []filter.Term
}

// Check returns an error that names the first thing that does not fit.
func (m Model) Check() error {
	if min(m.Width, m.Height, m.Labels) < 1 || len(m.Unary) != m.Width*m.Height*m.Labels {
		return fmt.Errorf("there are %d unaries for %d×%d pixels with %d labels", len(m.Unary), m.Width, m.Height, m.Labels)
	}
	for _, t := range m.Terms {
		if err := t.Check(image.Pt(m.Width, m.Height), m.Labels); err != nil {
			return err
		}
	}
	return nil
}

// Problem checks the model and prepares it for solving. The problem keeps none of its slices.
func (m Model) Problem() (Problem, error) {
	if err := m.Check(); err != nil {
		return Problem{}, err
	}
	k := filter.Build(image.Pt(m.Width, m.Height), m.Terms) // first, as the unaries can then have the memory that it is done with
	return Problem{scene.ScoresOf(m.Width, m.Height, m.Labels, m.Unary), k}, nil
}

// rows returns a tile's part of q, which has the labels of each pixel in turn, and how many pixels that is.
func (p Problem) rows(q []float32, tile int) ([]float32, int) {
	x, y, n := p.Filter.Pixels(tile)
	return q[(y*p.Unary.W+x)*p.Unary.L:], n
}

func (p Problem) load(y, q []float32, tile int) {
	rows, n := p.rows(q, tile)
	if n < simd.Span {
		clear(y)
	}
	simd.Transpose(y, simd.Span, rows, p.Unary.L, n, p.Unary.L)
}

// Infer runs mean field, for any number of labels, and writes the marginals to q: the labels of each pixel in
// turn. It starts from softmax(−φ), or with resume from q.
func (p Problem) Infer(ctx context.Context, q []float32, iterations int, resume bool) error {
	f := &meanField{Problem: p, keep: func(tile int, y, room []float32) {
		rows, n := p.rows(q, tile)
		simd.Transpose(room, p.Unary.L, y, simd.Span, p.Unary.L, simd.Span) // in cache, as its stores are scattered
		copy(rows, room[:n*p.Unary.L])
	}}
	if resume {
		f.from = func(tile int, y []float32) { p.load(y, q, tile) }
	}
	f.start(iterations)
	defer f.finish(new(Result))
	for k := 0; k < iterations && ctx.Err() == nil; k++ {
		f.findDirection()
		f.move(k)
	}
	return ctx.Err()
}

// Divergence returns qᵀ(log q + φ − 2Kq) for marginals as Infer writes them. pydensecrf calls that the KL
// divergence; it counts each pair twice, and leaves out the partition function.
func (p Problem) Divergence(q []float32) float64 {
	product := p.Filter.NewProduct(p.Unary.L, filter.OneWay)
	defer product.Release()
	total := p.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		y, costs := p.planes(), p.planes()
		defer simd.Return(y, costs)
		for tile := range tiles {
			p.load(y, q, tile)
			product.Splat(band, tile, y)
			for l := range p.Unary.L {
				simd.Mix(plane(costs, l), plane(y, l), tiny, 1, 1)
			}
			simd.Log(costs, costs)
			simd.Add(costs, p.Unary.Tile(tile), 1)
			s.unary += simd.Dot(y, costs)
		}
		return s
	})
	return total.unary - 2*product.Replace(true)
}
