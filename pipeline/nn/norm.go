package nn

import (
	"math"

	"streetcut/pipeline/simd"
)

const normEpsilon = 1e-5

// NormReLU gives each pixel's channels mean 0 and variance 1, and then sets the negative ones to 0.
func NormReLU(n Net, x Value) Value {
	return n.apply(operation{
		name: "normReLU", shape: x.Shape,
		forward: func(out []float32, in [][]float32) {
			simd.Ranges(len(out), elementRun/x.C*x.C, func(from, to int) {
				for i := from; i < to; i += x.C {
					simd.Norm(out[i:], in[0][i:i+x.C], normEpsilon)
				}
				simd.Gate(out[from:to], out[from:], out[from:])
			})
		},
		backward: func(n Net, _ int, _, dy Value) Value {
			return step(n, "normInput", x.Shape, func(dx, dy, in []float32) {
				simd.Ranges(len(dx), elementRun/x.C*x.C, func(from, to int) { normGradient(dx[from:to], dy[from:], in[from:], x.C) })
			}, dy, x)
		},
	}, x)
}

// normGradient sets dx = (g − mean(g) − z·mean(g·z))/σ for each pixel, where z is x normalised, and g
// is dy where z is positive.
func normGradient(dx, dy, x []float32, channels int) {
	buffer, size := simd.Borrow[float32](2*channels), float64(channels)
	defer simd.Return(buffer)
	z, ones := buffer[:channels], buffer[channels:]
	for c := range ones {
		ones[c] = 1
	}
	for i := 0; i < len(dx); i += channels {
		g, pixel := dx[i:i+channels], x[i:i+channels]
		simd.Norm(z, pixel, normEpsilon)
		simd.Gate(g, dy[i:], z)
		mean := simd.Dot(pixel, ones) / size
		scale := 1 / math.Sqrt(max(simd.Dot(pixel, pixel)/size-mean*mean, 0)+normEpsilon)
		level := simd.Dot(g, ones) / size
		simd.Mix(g, g, z, float32(scale), float32(-scale*simd.Dot(g, z)/size))
		simd.Add(g, ones, float32(-scale*level))
	}
}
