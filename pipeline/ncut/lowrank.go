package ncut

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Features is the number of columns of the thesis's F, and so the greatest rank of S = FFᵀ.
const Features = 40

// FullRank is the tolerance at which only rounding errors do not count toward a rank.
const FullRank = 1e-10

// principal is the eigendecomposition of AᵀA, by falling eigenvalue.
type principal struct {
	values  []float64
	vectors *mat.Dense
	rank    int // how many values are above the tolerance, as a share of the largest
}

func newPrincipal(a mat.Matrix, tolerance float64) (p principal) {
	var gram mat.SymDense
	var eigen mat.EigenSym
	gram.SymOuterK(1, a.T())
	p.vectors = &mat.Dense{}
	if !eigen.Factorize(&gram, true) {
		return p
	}
	eigen.VectorsTo(p.vectors)
	p.values = eigen.Values(nil)
	slices.Reverse(p.values)
	for i := range p.values {
		slices.Reverse(p.vectors.RawRowView(i))
	}
	for p.rank < len(p.values) && p.values[p.rank] > max(tolerance*p.values[0], 1e-100) {
		p.rank++
	}
	return p
}

// whitening returns the W for which A·W is an orthonormal basis: A's left singular vectors, up to the rank.
func (p principal) whitening() *mat.Dense {
	w := mat.NewDense(len(p.values), p.rank, nil)
	w.Apply(func(i, j int, _ float64) float64 { return p.vectors.At(i, j) / math.Sqrt(p.values[j]) }, w)
	return w
}

// span returns that basis, with the squared singular values. At rank 0 both are nil.
func span(a mat.Matrix, tolerance float64) (basis *mat.Dense, values []float64) {
	p := newPrincipal(a, tolerance)
	if p.rank == 0 {
		return nil, nil
	}
	basis = &mat.Dense{}
	basis.Mul(a, p.whitening())
	return basis, p.values[:p.rank]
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
	rank    int // of S
}

// NewLowRank decomposes the similarity of the rows of F. Eigenvalues of S up to the tolerance, as a share
// of its largest, do not count toward its rank.
func NewLowRank(f *mat.Dense, tolerance float64) *LowRank {
	s := &LowRank{f: f, degrees: degrees(f)}
	s.u, s.values = span(overRoot(s.degrees, f), FullRank)
	s.rank = min(newPrincipal(f, tolerance).rank, len(s.values))
	return s
}

// leading returns U_1:K, or as many columns as the rank allows.
func (s *LowRank) leading(k int) mat.Matrix {
	return s.u.Slice(0, len(s.degrees), 0, min(k, len(s.values)))
}

// embedding returns V = D^-½ U (UᵀD⁻¹U)^-½, up to a rotation. The thesis prints D^½ and D, with
// which L2 is not 0 on an ideal similarity.
func (s *LowRank) embedding(k int) *mat.Dense {
	v, _ := span(overRoot(s.degrees, s.leading(k)), FullRank)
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
