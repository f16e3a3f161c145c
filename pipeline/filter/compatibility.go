package filter

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"streetcut/pipeline/simd"
)

// affinity is A = −μ, as L×L numbers or as its diagonal. Nil is I, which the Potts model has.
type affinity []float32

func checkCompatibility(mu []float32, labels int) error {
	switch {
	case mu == nil:
		return nil
	case len(mu) != labels && len(mu) != labels*labels:
		return fmt.Errorf("the compatibility has %d numbers; %d labels need that many, or %[2]d×%[2]d", len(mu), labels)
	}
	for i, cost := range mu {
		if l, m := i/labels, i%labels; !(math.Abs(float64(cost)) <= MaxWeight) {
			return fmt.Errorf("the compatibility has the value %g; its values must be within ±%g", cost, MaxWeight)
		} else if len(mu) > labels && cost != mu[m*labels+l] {
			return fmt.Errorf("the compatibility must be symmetric, but has %g at [%d, %d] and %g at [%[3]d, %[2]d]", cost, l, m, mu[m*labels+l])
		}
	}
	return nil
}

func newAffinity(mu []float32) affinity {
	a := slices.Clone(mu)
	simd.Scale(a, a, -1)
	return a
}

// apply multiplies each row of vertices by A.
func (a affinity) apply(vertices []float32, labels int) {
	if a == nil {
		return
	}
	width := rowWidth(labels)
	simd.Ranges(len(vertices)/width, 16*simd.Span, func(from, to int) {
		planes, mixed := simd.BorrowZeros[float32](width*simd.Span), simd.BorrowZeros[float32](width*simd.Span)
		defer simd.Return(planes, mixed)
		for rows := range slices.Chunk(vertices[from*width:to*width], width*simd.Span) {
			simd.Transpose(planes, simd.Span, rows, width, len(rows)/width, width)
			if len(a) > labels {
				simd.PlaneMatMul(mixed[:labels*simd.Span], a, planes)
			} else {
				for l, scale := range a {
					simd.Scale(mixed[l*simd.Span:][:simd.Span], planes[l*simd.Span:], scale)
				}
			}
			simd.Transpose(rows, width, mixed, simd.Span, width, len(rows)/width)
		}
	})
}

// extremes returns A's greatest entry, and its strength, which are both 1 for I. The strength is the most that a
// neighbour's label can favour one label over another, or the greatest |eigenvalue| along the simplex if that is more.
func (a affinity) extremes(labels int) (greatest, strength float64) {
	if a == nil {
		return 1, 1
	}
	full := mat.NewDense(labels, labels, nil)
	for i, value := range a {
		row := i / labels
		if len(a) == labels {
			row = i
		}
		full.Set(row, i%labels, float64(value))
	}
	for l := range labels {
		strength = max(strength, mat.Max(full.RowView(l))-mat.Min(full.RowView(l)))
	}
	greatest = mat.Max(full)
	for range 2 { // takes out the means of the rows, and then those of the columns
		means := make([]float64, labels)
		for l := range means {
			means[l] = mat.Sum(full.RowView(l)) / float64(labels)
		}
		var centred mat.Dense
		centred.Apply(func(i, j int, _ float64) float64 { return full.At(j, i) - means[j] }, full)
		full = &centred
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(labels, full.RawMatrix().Data), false)
	values := eigen.Values(nil)
	return greatest, max(strength, -values[0], values[labels-1])
}
