package ncut

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Features is the number of columns of the thesis's F, and so the greatest rank of S = FFᵀ.
const Features = 40

// principal returns the eigenvalues of AᵀA that are above 1e-10 of the largest, falling, with
// their eigenvectors as columns. Their number is the rank of A; at rank 0 both are nil.
func principal(a mat.Matrix) ([]float64, *mat.Dense) {
	var gram mat.SymDense
	var eigen mat.EigenSym
	var all mat.Dense
	gram.SymOuterK(1, a.T())
	if !eigen.Factorize(&gram, true) {
		return nil, nil
	}
	eigen.VectorsTo(&all)
	rising, n := eigen.Values(nil), gram.SymmetricDim()
	var values []float64
	for i := n - 1; i >= 0 && rising[i] > 1e-10*rising[n-1] && rising[i] > 1e-100; i-- {
		values = append(values, rising[i])
	}
	if values == nil {
		return nil, nil
	}
	vectors := mat.NewDense(n, len(values), nil)
	vectors.Apply(func(i, j int, _ float64) float64 { return all.At(i, n-1-j) }, vectors)
	return values, vectors
}

// span returns an orthonormal basis of A's columns, its left singular vectors, with the squared
// singular values and the matrix W for which the basis is A·W.
func span(a mat.Matrix) (basis, w *mat.Dense, values []float64) {
	if values, w = principal(a); values == nil {
		return nil, nil, nil
	}
	w.Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(values[j]) }, w)
	basis = &mat.Dense{}
	basis.Mul(a, w)
	return basis, w, values
}

// degrees returns the diagonal of D = diag(S·1) = diag(F·Fᵀ1), kept away from 0.
func degrees(f *mat.Dense) []float64 {
	n, columns := f.Dims()
	sum, d := make([]float64, columns), make([]float64, n)
	for i := range n {
		floats.Add(sum, f.RawRowView(i))
	}
	least := 1e-9*floats.Dot(sum, sum)/float64(n) + 1e-100
	for i := range d {
		d[i] = max(floats.Dot(sum, f.RawRowView(i)), least)
	}
	return d
}

// overRoot returns D^-½·A.
func overRoot(d []float64, a mat.Matrix) *mat.Dense {
	var scaled mat.Dense
	scaled.Apply(func(i, _ int, v float64) float64 { return v / math.Sqrt(d[i]) }, a)
	return &scaled
}

// LowRank is the spectrum of D^-½ S D^-½ for S = FFᵀ, which needs no N×N matrix: its eigenvectors
// are the left singular vectors of D^-½ F.
type LowRank struct {
	f, u    *mat.Dense
	degrees []float64
	values  []float64
}

// NewLowRank decomposes the similarity of the rows of F.
func NewLowRank(f *mat.Dense) *LowRank {
	s := &LowRank{f: f, degrees: degrees(f)}
	s.u, _, s.values = span(overRoot(s.degrees, f))
	return s
}

// leading returns U_1:K, or as many columns as the rank allows.
func (s *LowRank) leading(k int) mat.Matrix {
	return s.u.Slice(0, len(s.degrees), 0, min(k, len(s.values)))
}

// embedding returns V = D^-½ U (UᵀD⁻¹U)^-½, up to a rotation. The thesis prints D^½ and D, with
// which L2 is not 0 on an ideal similarity.
func (s *LowRank) embedding(k int) *mat.Dense {
	v, _, _ := span(overRoot(s.degrees, s.leading(k)))
	return v
}

// Cluster is Algorithm 3.1: k-means on the rows of V. It returns each row's part.
func (s *LowRank) Cluster(k int) []int {
	if s.values == nil || k == 0 {
		return make([]int, len(s.degrees))
	}
	v, ones := s.embedding(k), make([]float64, len(s.degrees))
	floats.AddConst(1, ones)
	return kMeans(v, ones, pivots(v))
}
