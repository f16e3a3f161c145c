package ncut

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// FeatureSpectrum is the Spectrum of the thesis's similarity, S = FFᵀ.
type FeatureSpectrum struct {
	LowRank
	grid *Grid
}

// NewFeatureSpectrum takes F from a grid of outputs with stride numbers a cell.
func NewFeatureSpectrum(grid *Grid, outputs []float32, stride int, tolerance float64) (*FeatureSpectrum, error) {
	s, cells := &FeatureSpectrum{grid: grid}, make([]int, len(grid.Cells))
	for i, c := range grid.Cells {
		cells[i] = c.Y*grid.W + c.X
	}
	if len(cells) == 0 {
		return s, nil
	}
	f := Rows(outputs, stride, cells)
	s.LowRank = *NewLowRank(f, tolerance)
	if s.values == nil && mat.Norm(f, 1) != 0 { // only F = 0 has rank 0
		return nil, ErrNoSpectrum
	}
	return s, nil
}

// Eigenvalues implements Spectrum.
func (s *FeatureSpectrum) Eigenvalues() []float64 { return s.values }

// K is the rank of S, the thesis's rule where the true number is not given.
func (s *FeatureSpectrum) K() int { return s.rank }

// Cut implements Spectrum.
func (s *FeatureSpectrum) Cut(k int) *Assignment {
	owner := s.Cluster(k)
	if k == 0 && s.K() > 0 { // at rank 0, all cells are one part
		owner = slices.Repeat([]int{-1}, len(owner))
	}
	return &Assignment{s.grid, max(1, min(k, len(s.values))), owner, func(cell, part int) float32 {
		if owner[cell] == part {
			return 1
		}
		return 0
	}}
}

// Similarity returns S_ab/√(S_aa·S_bb), which lies between 0 and 1.
func (s *FeatureSpectrum) Similarity(a, b int) float32 {
	x, y := s.f.RawRowView(a), s.f.RawRowView(b)
	return float32(floats.Dot(x, y) / math.Sqrt(floats.Dot(x, x)*floats.Dot(y, y)+1e-100))
}

// Coordinates implements Spectrum.
func (s *FeatureSpectrum) Coordinates(cell, leading int, visit func(int, float64)) {
	for k := range min(leading, s.rank) {
		visit(k, s.u.At(cell, k))
	}
}
