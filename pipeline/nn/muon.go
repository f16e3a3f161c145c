package nn

import (
	"cmp"
	"math"

	"streetcut/pipeline/simd"
)

// orthogonalise sets dst to about U·Vᵀ, for the matrix x = U·Σ·Vᵀ with the given columns: the same
// directions, all at the same length. It runs five Newton-Schulz steps x ← x·p(xᵀx) on the small
// Gram matrix, with the polynomial of Jordan et al. (2024), and touches x only at both ends.
func orthogonalise(dst, x []float32, cols int) {
	const steps, a, b, c = 5, 3.4445, -4.7750, 2.0315
	size := cols * cols
	buffer := simd.BorrowZeros[float32](4 * size)
	defer simd.Return(buffer)
	gram, p, product, spare := buffer[:size], buffer[size:2*size], buffer[2*size:3*size], buffer[3*size:]
	addToDiagonal := func(m []float32, v float32) {
		for i := 0; i < size; i += cols + 1 {
			m[i] += v
		}
	}
	simd.Gram(gram, x, cols)
	// No eigenvalue is above top. The constant covers a fading momentum, whose squares underflow.
	top := math.Sqrt(simd.Dot(gram, gram)) + 1e-14
	simd.Scale(gram, gram, float32(1/top))
	addToDiagonal(product, float32(1/math.Sqrt(top)))
	for step := range steps {
		simd.MatMul(p, gram, gram, cols)
		simd.Mix(p, p, gram, c, b)
		addToDiagonal(p, a)
		simd.MatMul(spare, product, p, cols)
		product, spare = spare, product
		if step < steps-1 {
			simd.MatMul(spare, gram, p, cols)
			simd.MatMul(gram, p, spare, cols)
		}
	}
	simd.MatMul(dst, x, product, cols)
}

// muonUpdate writes the step of a hidden layer: its Nesterov momentum, orthogonalised, at about the
// size of an Adam step.
func muonUpdate(update []float32, p *Param, momentum []float32, gradientScale float32) (size float32) {
	const keep, widest, usualDeviation = 0.95, 128, 0.025
	// A wide layer counts as a taller and narrower one, since the cost grows with the cube of the width.
	cols := p.Shape[len(p.Shape)-1]
	if cols%widest == 0 {
		cols = widest
	}
	ahead := simd.Borrow[float32](len(update))
	defer simd.Return(ahead)
	simd.Mix(momentum, momentum, p.Gradient, keep, gradientScale)
	simd.Mix(ahead, momentum, p.Gradient, keep, gradientScale)
	orthogonalise(update, ahead, cols)
	// A layer that starts with larger weights takes larger steps.
	relative := math.Pow(cmp.Or(p.deviation, usualDeviation)/usualDeviation, 0.7)
	return float32(0.2 * relative * math.Sqrt(float64(max(cols, len(update)/cols))))
}
