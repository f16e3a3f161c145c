package ncut

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Partition is the thesis's E: the part of each row, numbered from 0 without gaps.
type Partition []int

// K returns the number of parts.
func (e Partition) K() int { return slices.Max(e) + 1 }

// project returns RᵀA, where R = W^½ E (EᵀWE)^-½ is an orthonormal basis of the partition under the
// row weights W. Nil weights are all 1.
func (e Partition) project(a mat.Matrix, weights []float64) (sums *mat.Dense, sizes []float64) {
	_, columns := a.Dims()
	sums, sizes = mat.NewDense(e.K(), columns, nil), make([]float64, e.K())
	row := make([]float64, columns)
	for i, part := range e {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		floats.AddScaled(sums.RawRowView(part), math.Sqrt(weight), mat.Row(row, i, a))
		sizes[part] += weight
	}
	for part, size := range sizes {
		floats.Scale(1/math.Sqrt(size), sums.RawRowView(part))
	}
	return sums, sizes
}

// projectorDistance returns ½‖QQᵀ − RRᵀ‖² for orthonormal Q and R, given RᵀQ.
func projectorDistance(overlap *mat.Dense) float64 {
	r, q := overlap.Dims()
	return float64(r+q)/2 - math.Pow(mat.Norm(overlap, 2), 2)
}

// L3 returns ½‖SS⁺ − Π_E‖² (equation 3.14), its gradient by F (3.15 and 3.16), and the rank of S at a
// tolerance. With an orthonormal basis Q = F·W of what that keeps, the gradient is −2(I − QQᵀ)·Π_E·Q·Wᵀ.
func L3(f *mat.Dense, e Partition, tolerance float64) (loss float64, gradient *mat.Dense, rank int) {
	n, columns := f.Dims()
	gradient = mat.NewDense(n, columns, nil)
	p := newPrincipal(f, tolerance)
	if p.rank == 0 {
		return float64(e.K()) / 2, gradient, 0
	}
	q, w := &mat.Dense{}, p.whitening()
	q.Mul(f, w)
	overlap, sizes := e.project(q, nil)
	var inner, outside mat.Dense
	inner.Mul(overlap.T(), overlap)
	outside.Mul(q, &inner)
	for i, part := range e {
		floats.AddScaled(outside.RawRowView(i), -1/math.Sqrt(sizes[part]), overlap.RawRowView(part))
	}
	gradient.Mul(&outside, w.T())
	gradient.Scale(2, gradient)
	return projectorDistance(overlap), gradient, p.rank
}

// Measures returns the normalized cut of a partition (equation 3.2), L1 (3.6) and L2 (3.7).
func (s *LowRank) Measures(e Partition) (ncut, l1, l2 float64) {
	k := float64(e.K())
	if s.values == nil {
		return k, k / 2, k / 2
	}
	within, _ := e.project(overRoot(s.degrees, s.f), s.degrees)
	first, _ := e.project(s.leading(e.K()), s.degrees)
	second, _ := e.project(s.embedding(e.K()), nil)
	return k - math.Pow(mat.Norm(within, 2), 2), projectorDistance(first), projectorDistance(second)
}

// Rows returns F for some cells of a grid of outputs with stride numbers a cell.
func Rows(outputs []float32, stride int, cells []int) *mat.Dense {
	f := mat.NewDense(len(cells), Features, nil)
	f.Apply(func(i, j int, _ float64) float64 { return float64(outputs[cells[i]*stride+j]) }, f)
	return f
}
