package nn

import "streetcut/pipeline/simd"

// Shuffle doubles the height and width: the four quarters of a pixel's channels become 2×2 pixels.
func Shuffle(n Net, x Value) Value {
	return n.apply(operation{
		name: "shuffle", shape: Shape{2 * x.H, 2 * x.W, x.C / 4},
		forward: func(fine []float32, in [][]float32) {
			eachPair(x.Shape, in[0], fine, func(coarse, fine []float32) { copy(fine, coarse) })
		},
		backward: func(n Net, _ int, _, dy Value) Value { return Unshuffle(n, dy) },
	}, x)
}

// Unshuffle undoes Shuffle.
func Unshuffle(n Net, x Value) Value {
	shape := Shape{x.H / 2, x.W / 2, 4 * x.C}
	return n.apply(operation{
		name: "unshuffle", shape: shape,
		forward: func(coarse []float32, in [][]float32) {
			eachPair(shape, coarse, in[0], func(coarse, fine []float32) { copy(coarse, fine) })
		},
		backward: func(n Net, _ int, _, dy Value) Value { return Shuffle(n, dy) },
	}, x)
}

// eachPair visits each half of a coarse pixel with the two fine pixels that it stands for.
func eachPair(s Shape, coarse, fine []float32, visit func(coarse, fine []float32)) {
	half := s.C / 2
	simd.Ranges(s.H, 1+elementRun/(s.W*s.C), func(from, to int) {
		for y := 2 * from; y < 2*to; y++ {
			for x := range s.W {
				visit(coarse[(y/2*s.W+x)*s.C+y%2*half:][:half], fine[(y*s.W+x)*half:][:half])
			}
		}
	})
}
