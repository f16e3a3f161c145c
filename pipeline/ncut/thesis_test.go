package ncut

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The functions here are the thesis's formulas on N×N matrices.

func times(factors ...mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Product(factors...)
	return &product
}

func eigen(a mat.Matrix) ([]float64, *mat.Dense) {
	n, _ := a.Dims()
	var e mat.EigenSym
	var vectors mat.Dense
	e.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data), true)
	e.VectorsTo(&vectors)
	return e.Values(nil), &vectors
}

// power raises a symmetric matrix on its range: power(a, -1) is the pseudo-inverse.
func power(a mat.Matrix, p float64) *mat.Dense {
	values, vectors := eigen(a)
	top := floats.Max(values)
	for i, v := range values {
		values[i] = math.Pow(v, p)
		if v < 1e-10*top {
			values[i] = 0
		}
	}
	return times(vectors, mat.NewDiagDense(len(values), values), vectors.T())
}

func projector(a mat.Matrix) *mat.Dense { return times(a, power(times(a.T(), a), -1), a.T()) }

func halfDistance(a, b mat.Matrix) float64 {
	var d mat.Dense
	d.Sub(a, b)
	return math.Pow(mat.Norm(&d, 2), 2) / 2
}

// thesisCase returns features with a dead channel, and a partition with its indicator matrix.
func thesisCase(seed uint64) (f, e *mat.Dense, parts Partition) {
	const n, columns, k = 30, 7, 3
	r := rand.New(rand.NewPCG(seed, 0))
	f, e = mat.NewDense(n, columns, nil), mat.NewDense(n, k, nil)
	for i := range n {
		parts = append(parts, i*i/7%k)
		e.Set(i, parts[i], 1)
		for j := range columns - 1 {
			f.Set(i, j, 0.01+max(0, r.NormFloat64()))
		}
	}
	return f, e, parts
}

func TestL3AndItsGradientEqualTheFullFormulas(t *testing.T) {
	for seed := range uint64(5) {
		f, e, parts := thesisCase(seed)
		s := times(f, f.T())
		inverse, outside := power(s, -1), mat.NewDense(len(parts), len(parts), nil)
		outside.Scale(-1, times(s, inverse))
		for i := range parts {
			outside.Set(i, i, 1+outside.At(i, i))
		}
		// ∂L3/∂S = −2·sym((I − SS⁺)·Π_E·S⁺), and ∂L3/∂F = 2·∂L3/∂S·F.
		var want mat.Dense
		bySimilarity := times(outside, projector(e), inverse)
		want.Add(times(bySimilarity, f), times(bySimilarity.T(), f))
		want.Scale(-2, &want)

		loss, gradient, rank := L3(f, parts, FullRank)
		if full := halfDistance(times(s, inverse), projector(e)); math.Abs(loss-full) > 1e-9 || rank != 6 || !mat.EqualApprox(gradient, &want, 1e-9) {
			t.Errorf("seed %d: L3 is %g, want %g; rank %d; gradient off by %g", seed, loss, full, rank, halfDistance(gradient, &want))
		}
		const h = 1e-6
		f.Set(4, 2, f.At(4, 2)+h)
		if moved, _, _ := L3(f, parts, FullRank); math.Abs((moved-loss)/h-gradient.At(4, 2)) > 1e-4 {
			t.Errorf("seed %d: the slope is %g, and the gradient says %g", seed, (moved-loss)/h, gradient.At(4, 2))
		}
	}
}

func TestSpectrumAndMeasuresEqualTheFullFormulas(t *testing.T) {
	for seed := range uint64(5) {
		f, e, parts := thesisCase(seed)
		n, k, s := len(parts), parts.K(), times(f, f.T())
		d := mat.NewDiagDense(n, nil)
		for i := range n {
			d.SetDiag(i, floats.Sum(s.RawRowView(i)))
		}
		values, vectors := eigen(times(power(d, -0.5), s, power(d, -0.5)))
		u := vectors.Slice(0, n, n-k, n)
		v := times(power(d, -0.5), u, power(times(u.T(), power(d, -1), u), -0.5))
		want := []float64{
			float64(k) - mat.Trace(times(e.T(), s, e, power(times(e.T(), d, e), -1))),
			halfDistance(times(u, u.T()), projector(times(power(d, 0.5), e))),
			halfDistance(times(v, v.T()), projector(e)),
			values[n-1], values[n-2], values[n-6],
		}
		low := NewLowRank(f, FullRank)
		cut, l1, l2 := low.Measures(parts)
		if got := []float64{cut, l1, l2, low.values[0], low.values[1], low.values[5]}; !floats.EqualApprox(got, want, 1e-8) {
			t.Errorf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestAnIdealSimilarityHasNoLossAndIsCutExactly(t *testing.T) {
	_, f, parts := thesisCase(0)
	low := NewLowRank(f, FullRank)
	cut, l1, l2 := low.Measures(parts)
	if l3, _, rank := L3(f, parts, FullRank); max(cut, l1, l2, l3) > 1e-9 || rank != parts.K() {
		t.Errorf("ncut %g, L1 %g, L2 %g, L3 %g, rank %d", cut, l1, l2, l3, rank)
	}
	found := low.Cluster(parts.K())
	for i := range parts {
		for j := range parts {
			if (found[i] == found[j]) != (parts[i] == parts[j]) {
				t.Fatalf("found %v, want %v", found, parts)
			}
		}
	}
}

func TestFeaturesOfZeroGiveOnePart(t *testing.T) {
	f, parts := mat.NewDense(3, 4, nil), Partition{0, 1, 1}
	if loss, gradient, rank := L3(f, parts, FullRank); loss != 1 || rank != 0 || mat.Norm(gradient, 2) != 0 {
		t.Errorf("loss %g, rank %d", loss, rank)
	}
	if found := NewLowRank(f, FullRank).Cluster(2); Partition(found).K() != 1 {
		t.Errorf("found %v", found)
	}
}
