package crf

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Dense is plain Frank-Wolfe as the practical writes it, with K as an N×N matrix and a row of φ and of y
// for each of the N pixels. It is for reading, and for a few hundred pixels: the tests hold Solve to it.
// It minimises E_c from the least unaries, and returns the last y and the objective of every iterate.
func Dense(phi, k *mat.Dense, c float64, step Step, iterations int) (y *mat.Dense, objectives []float64, err error) {
	stepSize, err := step.rule()
	if err != nil {
		return nil, nil, err
	}
	// E_c(y) = φᵀy + yᵀQy + (1 − c)·Σ K, where Q = c·diag(deg) − K and deg = K·1.
	var q, qy, qd, g, d mat.Dense
	q.Apply(func(a, b int, weight float64) float64 {
		if a == b {
			return c*floats.Sum(k.RawRowView(a)) - weight
		}
		return -weight
	}, k)

	y = bestVertex(phi)
	for t := 0; ; t++ {
		qy.Mul(&q, y)
		objectives = append(objectives, dot(phi, y)+dot(y, &qy)+(1-c)*mat.Sum(k))
		if t == iterations {
			return y, objectives, nil
		}
		qy.Scale(2, &qy)
		g.Add(phi, &qy)          // the gradient, φ + 2Qy
		d.Sub(bestVertex(&g), y) // the direction, s − y
		qd.Mul(&q, &d)           // along it, E_c changes by dᵀQd·α² + gᵀd·α
		alpha := stepSize(t, dot(&d, &qd), dot(&g, &d))
		d.Scale(alpha, &d)
		y.Add(y, &d)
	}
}

// bestVertex returns the s that minimises gᵀs: each pixel takes the label of its least g.
func bestVertex(g *mat.Dense) *mat.Dense {
	pixels, labels := g.Dims()
	s := mat.NewDense(pixels, labels, nil)
	for a := range pixels {
		s.Set(a, floats.MinIdx(g.RawRowView(a)), 1)
	}
	return s
}

func dot(a, b *mat.Dense) float64 { return floats.Dot(a.RawMatrix().Data, b.RawMatrix().Data) }
