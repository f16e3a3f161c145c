package nn

import (
	"math"
	"math/rand/v2"

	"streetcut/pipeline/simd"
)

// Conv is a convolution that keeps the size of its input.
type Conv struct {
	Weight, Bias            *Param
	In, Out, Size, Dilation int
}

// Conv adds a layer of size × size taps, with He's initialisation times gain.
func (ps *Params) Conv(name string, in, out, size, dilation int, gain float64) Conv {
	weight := &Param{Name: name + ".weight", Shape: []int{size, size, in, out}, Data: simd.Alloc[float32](size * size * in * out)}
	weight.deviation = gain * math.Sqrt(2/float64(size*size*in))
	bias := &Param{Name: name + ".bias", Shape: []int{out}, Data: simd.Alloc[float32](out)}
	*ps = append(*ps, weight, bias)
	return Conv{weight, bias, in, out, size, dilation}
}

// Randomise draws the weights to start training from.
func (ps Params) Randomise(r *rand.Rand) {
	for _, p := range ps {
		for i := range p.Data {
			p.Data[i] = float32(p.deviation * r.NormFloat64())
		}
		if p.Identity {
			channels := p.Shape[len(p.Shape)-1]
			centre := p.Data[(len(p.Data)-channels*channels)/2:]
			for c := range channels {
				centre[c*channels+c]++
			}
		}
	}
}

// Linear returns conv(x), plus the residual if one is given.
func (c Conv) Linear(n Net, x Value, residual ...Value) Value { return c.apply(n, x, residual, false) }

// ReLU returns max(0, Linear).
func (c Conv) ReLU(n Net, x Value, residual ...Value) Value { return c.apply(n, x, residual, true) }

func (c Conv) apply(n Net, x Value, residual []Value, relu bool) Value {
	conv := simd.Conv{H: x.H, W: x.W, In: c.In, Out: c.Out, Size: c.Size, Dilation: c.Dilation, Format: n.format()}
	shape, weight, bias := Shape{x.H, x.W, c.Out}, n.weight(c.Weight), n.weight(c.Bias)
	if x.C != c.In || len(residual) > 0 && residual[0].Shape != shape {
		panic("nn: the input of " + c.Weight.Name + " has the wrong shape")
	}
	var gated Value // the gradient before the ReLU, which all the inputs share
	return n.apply(operation{
		name: "conv", shape: shape,
		forward: func(y []float32, in [][]float32) {
			var add []float32
			if len(in) > 3 {
				add = in[3]
			}
			conv.Forward(y, in[0], in[1], in[2], add, relu)
		},
		backward: func(n Net, i int, y, dy Value) Value {
			if relu {
				if gated.node == nil {
					gated = step(n, "gate", shape, gate, dy, y)
				}
				dy = gated
			}
			switch i {
			case 0:
				return step(n, "convInput", x.Shape, conv.InputGradient, dy, weight)
			case 1:
				return step(n, "convWeight", weight.Shape, conv.WeightGradient, x, dy)
			case 2:
				return n.apply(operation{name: "convBias", shape: bias.Shape, forward: sumPixels}, dy)
			}
			return dy
		},
	}, append([]Value{x, weight, bias}, residual...)...)
}

// step applies a function of two values that is never differentiated.
func step(n Net, name string, shape Shape, f func(dst, a, b []float32), a, b Value) Value {
	return n.apply(operation{name: name, shape: shape, forward: func(out []float32, in [][]float32) { f(out, in[0], in[1]) }}, a, b)
}

// elementRun is how many numbers one task of an element-wise operation takes.
const elementRun = 1 << 15

func gate(dst, dy, y []float32) {
	simd.Ranges(len(dst), elementRun, func(from, to int) { simd.Gate(dst[from:to], dy[from:], y[from:]) })
}

// sumPixels sets out to the sum of each channel. It adds many pixels side by side first.
func sumPixels(out []float32, in [][]float32) {
	wide := simd.BorrowZeros[float32](32 * len(out))
	defer simd.Return(wide)
	for x := in[0]; len(x) > 0; x = x[min(len(x), len(wide)):] {
		simd.Add(wide[:min(len(x), len(wide))], x, 1)
	}
	clear(out)
	for i := 0; i < len(wide); i += len(out) {
		simd.Add(out, wide[i:], 1)
	}
}
