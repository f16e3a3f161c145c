package child

import (
	"context"
	"image"
	"slices"
	"strconv"

	"streetcut/app/budget"
	"streetcut/data/photo"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/simd"
)

// inference asks for pydensecrf's mean field, or for its divergence.
type inference struct {
	Token                 string // is the same for as long as the model is
	Width, Height, Labels int
	Unary                 *block
	Terms                 []term

	Marginals  *block
	Iterations int
	Resume     bool
	Divergence bool
}

type term struct {
	Weight                        float64
	Position                      bool
	Colour, Values, Compatibility *block
	Sigma                         []float64
	Normalisation                 filter.Normalisation
}

// prepared is the latest problem, which stepwise inference asks for again and again.
type prepared struct {
	token string
	crf.Problem
}

func (s *Server) floats(b *block) []float32 {
	if b == nil {
		return nil
	}
	return simd.As[float32](s.bytes(b))
}

// infer returns the divergence as text, since JSON has no infinity.
func (s *Server) infer(ctx context.Context, r *inference) (divergence string, err error) {
	size := image.Pt(r.Width, r.Height)
	err = s.Engine.Budget.Run(ctx, 2*budget.Scores(size, r.Labels), func(lease *budget.Lease) error {
		if s.latest.token != r.Token {
			if err := s.prepare(lease, r); err != nil {
				return err
			}
		}
		if err := lease.Need(budget.Solve(size, r.Labels, s.latest.Filter.Size(), crf.Method{Solver: crf.MeanField})); err != nil {
			return err
		}
		if r.Divergence {
			divergence = strconv.FormatFloat(s.latest.Divergence(s.floats(r.Marginals)), 'g', -1, 64)
			return nil
		}
		return s.latest.Infer(ctx, s.floats(r.Marginals), r.Iterations, r.Resume)
	})
	return divergence, err
}

func (s *Server) forget() {
	if s.latest.token != "" {
		s.latest.Release()
		s.latest = prepared{}
	}
}

func (s *Server) prepare(lease *budget.Lease, r *inference) error {
	s.forget()
	m := crf.Model{Width: r.Width, Height: r.Height, Labels: r.Labels, Unary: s.floats(r.Unary)}
	for _, t := range r.Terms {
		own := filter.Term{
			Weight: t.Weight, Position: t.Position, Sigma: t.Sigma, Normalisation: t.Normalisation,
			Values: slices.Collect(slices.Chunk(s.floats(t.Values), r.Width*r.Height)), Compatibility: s.floats(t.Compatibility),
		}
		if t.Colour != nil {
			own.Colour = &image.RGBA{Pix: simd.Borrow[uint8](4 * r.Width * r.Height), Stride: 4 * r.Width, Rect: image.Rect(0, 0, r.Width, r.Height)}
			defer simd.Return(own.Colour.Pix)
			photo.Widen(own.Colour.Pix, s.bytes(t.Colour))
		}
		m.Terms = append(m.Terms, own)
	}
	if err := m.Check(); err != nil {
		return fault.Malformed.Errorf("%w", err)
	}
	size := image.Pt(r.Width, r.Height)
	if err := lease.NeedFilter(size, m.Terms, 2*budget.Scores(size, r.Labels)); err != nil {
		return err
	}
	p, err := m.Problem()
	if err != nil {
		return err
	}
	s.latest = prepared{r.Token, p}
	return nil
}
