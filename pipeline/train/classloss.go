package train

import (
	"math"
	"slices"

	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// classWeight keeps the boxes' larger gradients from taking over the layers that both modules share.
const classWeight = 3

// balance returns class weights that fall as frequency^-0.3 and average classWeight over the counted pixels.
func balance(counts []float64) []float32 {
	var total, weighted float64
	for _, n := range counts {
		total += n
	}
	weights := make([]float32, len(counts))
	for class, n := range counts {
		weights[class] = float32(math.Pow(n/max(total, 1)+0.002, -0.3))
		weighted += n * float64(weights[class])
	}
	simd.Scale(weights, weights, float32(classWeight*max(total, 1)/max(weighted, 1)))
	return weights
}

// classLoss is the cross-entropy on sets of classes, −log of their summed probability, so that a
// merged label teaches what it knows and no more. A cell's target is the 2×2 labels spread over it.
func classLoss(gradient, energies []float32, shape nn.Shape, v *view, weights []float32) float32 {
	// members lists the classes of each label; Void has none.
	var members [256][]uint8
	var labelWeight [256]float32
	classes, cells := len(weights), shape.H*shape.W
	for class := range classes {
		members[class] = []uint8{uint8(class)}
	}
	copy(members[classes:scene.Void], v.Sets)
	for label, set := range members {
		for i, class := range set {
			if w := weights[class] / float32(4*cells); i == 0 || w < labelWeight[label] {
				labelWeight[label] = w
			}
		}
	}
	labels := v.labels.Resize(2*shape.W, 2*shape.H)

	const run = 16 * simd.Span
	losses := make([]float32, (cells+run-1)/run)
	simd.Ranges(cells, run, func(from, to int) {
		buffer := simd.BorrowZeros[float32]((2*classes + 9) * simd.Span)
		defer simd.Return(buffer)
		p, slopes, rest := buffer[:classes*simd.Span], buffer[classes*simd.Span:][:classes*simd.Span], buffer[2*classes*simd.Span:]
		total, likelihoods, shares := (*simd.Plane)(rest), rest[simd.Span:][:4*simd.Span], rest[5*simd.Span:]
		clear(gradient[from*shape.C : to*shape.C])
		for first := from; first < to; first += simd.Span {
			n, terms := min(simd.Span, to-first), 0
			simd.Transpose(p, simd.Span, energies[first*shape.C:], shape.C, n, classes)
			simd.Softmin(p, p, total, p)
			clear(slopes)
			clear(total[:])
			x, y := first%shape.W, first/shape.W
			for i := range n {
				at := 2*y*labels.W + 2*x
				four := [4]uint8{labels.Pix[at], labels.Pix[at+1], labels.Pix[at+labels.W], labels.Pix[at+labels.W+1]}
				distinct, repeats := four[:], float32(1)
				if four == [4]uint8{four[0], four[0], four[0], four[0]} {
					distinct, repeats = four[:1], 4
				}
				for _, label := range distinct {
					likelihood, weight := float32(1e-20), repeats*labelWeight[label]
					for _, class := range members[label] {
						likelihood += p[int(class)*simd.Span+i]
					}
					for _, class := range members[label] {
						slopes[int(class)*simd.Span+i] += weight / likelihood
					}
					total[i] += weight
					likelihoods[terms], shares[terms], terms = likelihood, weight, terms+1
				}
				x++
				if x == shape.W {
					x, y = 0, y+1
				}
			}
			simd.Log(likelihoods[:terms], likelihoods)
			losses[from/run] -= float32(simd.Dot(likelihoods[:terms], shares))
			// By the energy of class l: p_l·(Σ weight·[l in the set]/likelihood − Σ weight).
			simd.PlaneSub(slopes, slopes, total)
			simd.Mul(slopes, slopes, p)
			simd.Transpose(gradient[first*shape.C:], shape.C, slopes, simd.Span, classes, n)
		}
	})
	return float32(simd.Dot(losses, slices.Repeat([]float32{1}, len(losses))))
}
