package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func noise(r *rand.Rand, n int, scale float32) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = scale * float32(r.NormFloat64())
	}
	return x
}

func positive(x []float32) []float32 {
	for i, v := range x {
		x[i] = v*v + 0.01
	}
	return x
}

func integers[T Number](r *rand.Rand, n, below int) []T {
	x := make([]T, n)
	for i := range x {
		x[i] = T(r.IntN(below))
	}
	return x
}

func floats[T Number](x []T) []float32 {
	out := make([]float32, len(x))
	for i, v := range x {
		out[i] = float32(v)
	}
	return out
}

func widened(words []float32) []float32 {
	out := make([]float32, 2*len(words))
	widenGo(out, As[uint16](words))
	return out
}

func near(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d values, want %d", len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("value %d of %d is %g, want %g", i, len(want), got[i], want[i])
		}
	}
}

func eachVariant(t *testing.T, test func(t *testing.T)) {
	defer func(was variant) { active = was }(active)
	for _, active = range variants {
		t.Run(active.name, test)
	}
}

func productCase(f Format) func(r *rand.Rand, n int) []float32 {
	return func(r *rand.Rand, n int) []float32 {
		rows, cols, depth := n, Lanes*(1+n%7), 1+n%13
		operand := func(words int) []float32 {
			x := noise(r, words, 1)
			switch f {
			case BFloat16:
				pairGo(x, x, noise(r, words, 1))
			case Int16:
				pairInt16Go(x, x, noise(r, words, 1), 100)
			case Int8:
				x = As[float32](integers[uint8](r, 4*words, 256))
			}
			return x
		}
		t := tile{
			a: operand(rows*depth + 9), aRow: depth, aStep: 1, taps: []int{0, 2, 9}[:1+n%3], depth: depth,
			b: operand(3 * depth * cols), bStep: cols, c: noise(r, (rows+1)*(cols+3), 1), cRow: cols + 3, rows: rows, cols: cols,
			aScale: noise(r, rows, 0.01), bScale: noise(r, cols, 0.01), bOffset: floats(integers[int32](r, cols, 9999)), floor: noFloor,
		}
		if n%2 == 1 {
			t.aRow, t.aStep, t.bias, t.floor = 1, rows, noise(r, cols, 1), 0
		}
		if n%5 < 3 {
			t.add = t.c
		}
		multiply(f, t, 1)
		return t.c
	}
}

// on runs f on three random arrays of n values times size, and returns the first.
func on(size int, f func(a, b, c []float32)) func(r *rand.Rand, n int) []float32 {
	return func(r *rand.Rand, n int) []float32 {
		a := noise(r, n*size, 3)
		f(a, noise(r, n*size, 3), noise(r, n*size, 3))
		return a
	}
}

func latticeCase(f func(values []float32, width int, vertices, next []int32, weights, pixels []float32)) func(r *rand.Rand, n int) []float32 {
	return func(r *rand.Rand, n int) []float32 {
		values, pixels := noise(r, 50*4*n, 1), noise(r, Span*4*n, 1)
		for corners := 2; corners <= 7; corners++ {
			f(values, 4*n, integers[int32](r, corners*Span, 25), make([]int32, corners*Span), noise(r, corners*Span, 1), pixels)
		}
		return append(values, pixels...)
	}
}

func transposeCase(r *rand.Rand, rows, cols int) []float32 {
	dst := noise(r, cols*(rows+2), 1)
	Transpose(dst, rows+2, noise(r, rows*(cols+1), 1), cols+1, rows, cols)
	return dst
}

// cases has an entry for every field of kernels. Each makes inputs of size n and returns the outputs.
var cases = map[string]func(r *rand.Rand, n int) []float32{
	"product":      productCase(Float32),
	"productBF16":  productCase(BFloat16),
	"productInt8":  productCase(Int8),
	"productInt16": productCase(Int16),
	"toInt16": on(2*Lanes, func(a, b, _ []float32) {
		active.toInt16(As[uint16](a)[:len(b)], b, 999)
		copy(a, floats(As[uint16](a)))
	}),
	"pairInt16": on(Lanes, func(a, b, c []float32) { active.pairInt16(a, b, c, 999); copy(a, floats(As[uint16](a))) }),
	"largest":   on(Lanes, func(a, b, _ []float32) { a[0] = active.largest(b) }),
	"planeExpInt16": on(2*Span, func(a, b, c []float32) {
		PlaneMin((*Plane)(c), b)
		active.planeExpInt16(a[:len(a)/2], b, c)
		Scale(a, floats(As[uint16](a)), 2e-5) // the two may differ by a step
	}),
	"mix":         on(3, func(a, b, c []float32) { Mix(a, b, c, 0.3, -2) }),
	"mul":         on(3, Mul),
	"gate":        on(3, Gate),
	"dot":         on(3, func(a, b, c []float32) { a[0] = float32(Dot(b, c)) / 9 }),
	"gelu":        on(3, func(a, _, _ []float32) { a[0] = 1e4; GELU(a) }),
	"exp":         on(3, func(a, b, _ []float32) { b[0] = -1e9; Exp(a, b) }),
	"log":         on(3, func(a, b, _ []float32) { Log(a, positive(b)) }),
	"inverseRoot": on(3, func(a, b, _ []float32) { InverseRoot(a, b) }),
	"norm":        on(8, func(a, b, _ []float32) { Norm(a, b, 0.1) }),
	"addBytes":    on(3, func(a, b, _ []float32) { AddBytes(a, As[uint8](b), 0.1) }),
	"toBytes": on(3, func(a, b, _ []float32) {
		Scale(b, b, 70)
		ToBytes(As[uint8](a)[:len(b)], b)
		copy(a, floats(As[uint8](a)))
	}),
	"narrow": on(6, func(a, b, _ []float32) { Narrow(As[uint16](a)[:len(b)], b); copy(a, widened(a[:len(a)/2])) }),
	"widen":  on(3, func(a, b, c []float32) { pairGo(b, b, c); Widen(a, As[uint16](b)) }),
	"pair":   on(Lanes, func(a, b, c []float32) { active.pair(a, b, c); copy(a, widened(a)) }),
	"adam": func(r *rand.Rand, n int) []float32 {
		w, m, v, average := noise(r, 3*n, 1), noise(r, 3*n, 1), positive(noise(r, 3*n, 1)), noise(r, 3*n, 1)
		Adam(w, noise(r, 3*n, 1), m, v, average, AdamRates{0.5, 0.9, 0.99, 0.1, 2, 0.01, 0.95, 0.2})
		return slices.Concat(w, m, v, average)
	},
	"quantise": func(r *rand.Rand, n int) []float32 {
		dst := make([]float32, n*Span/4)
		scale, sum := active.quantise(dst, noise(r, n*Span, 5), uint32(n%2*128))
		return append(floats(As[uint8](dst)), scale, sum)
	},
	"interleave":   func(r *rand.Rand, n int) []float32 { return transposeCase(r, n, 32+n%3) },
	"deinterleave": func(r *rand.Rand, n int) []float32 { return transposeCase(r, 32+n%3, n) },
	"planeMin":     on(Span, func(a, b, _ []float32) { PlaneMin((*Plane)(a), b) }),
	"planeSub":     on(Span, func(a, b, c []float32) { PlaneSub(a, b, (*Plane)(c)) }),
	"planeMul":     on(Span, func(a, b, c []float32) { PlaneMul(a, b, (*Plane)(c)) }),
	"planeMulAdd":  on(Span, func(a, b, c []float32) { PlaneMulAdd(a, b, (*Plane)(c)) }),
	"planeExp":     on(Span, func(a, b, c []float32) { active.planeExp(a, b, c[:Span]) }),
	"planeSoftmin": on(Span, func(a, b, c []float32) { Softmin(a, b, (*Plane)(c), nil) }),
	"planeDot":     on(Span, func(a, b, c []float32) { a[0] = float32(PlaneDot(a, b, (*Plane)(c))) / 99 }),
	"planeExpBF16": on(2*Span, func(a, b, c []float32) {
		active.planeExpBF16(a[:len(a)/2], b, c)
		logGo(a, widened(a[:len(a)/2]))
		Scale(a, a, 0.002) // the two may differ by bfloat16's last place
	}),
	"planeArgMin": func(r *rand.Rand, n int) []float32 {
		var low, high [Span]uint8
		x := floats(integers[uint8](r, 3*n*Span, 200))
		ArgMin(&low, x)
		ArgMax(&high, x)
		return floats(append(low[:], high[:]...))
	},
	"planeOneHot": func(r *rand.Rand, n int) []float32 {
		dst := noise(r, n*Span, 1)
		OneHot(dst, (*[Span]uint8)(integers[uint8](r, Span, n+1)))
		return dst
	},
	"planeBelow": func(r *rand.Rand, n int) []float32 {
		dst, level := make([]uint8, n), noise(r, Span, 1)
		Scale(level, positive(level), -1)
		Below(dst, floats(integers[uint8](r, n*Span, 1)), (*Plane)(level))
		x := positive(noise(r, n*Span, 1))
		x[r.IntN(len(x))] = -99
		some := make([]uint8, n)
		Below(some, x, (*Plane)(level))
		return floats(append(dst, some...))
	},
	"planeProject": on(Span, func(a, b, c []float32) {
		var level Plane
		Project(a, b, c, (*Plane)(slices.Repeat([]float32{0.5, 3, 40, 7}, Span/4)), &level)
		Add(a[:Span], level[:], 0.01)
	}),
	"convolve": on(3*Span, func(a, b, c []float32) { Convolve(a, 2*Span, b, Span+1, 3, c[:7], len(a)/(3*Span)) }),
	"channels": func(r *rand.Rand, _ int) []float32 {
		dst := make([]float32, 3*Span)
		Channels(dst, integers[uint8](r, 4*Span, 256))
		return dst
	},
	"embed": func(r *rand.Rand, n int) []float32 {
		var strides Strides
		for i := range strides {
			strides[i] = r.Uint32()
		}
		size := (2 + n%MaxDimensions) * Span
		keys, weights := make([]uint32, 2*size), make([]float32, size)
		Embed(keys, keys[size:], weights, noise(r, size-Span, 30), &strides)
		return append(weights, floats(As[uint8](keys))...)
	},
	"splat": latticeCase(Splat),
	"slice": latticeCase(Slice),
	"blur": latticeCase(func(values []float32, width int, vertices, _ []int32, _, dst []float32) {
		Blur(dst, values[3*width:], values, values[width:], width, vertices[:2*41])
	}),
}

func TestEveryKernelMatchesItsTwin(t *testing.T) {
	sizes := []int{1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 16, 19, 22, 37, 64, 83}
	for field := range reflect.TypeFor[kernels]().Fields() {
		run, ok := cases[field.Name]
		if !ok {
			t.Fatalf("kernel %s has no case", field.Name)
		}
		want := map[int][]float32{}
		was := active
		active = variants[len(variants)-1]
		for _, n := range sizes {
			want[n] = run(rand.New(rand.NewPCG(1, uint64(n))), n)
		}
		active = was
		t.Run(field.Name, func(t *testing.T) {
			eachVariant(t, func(t *testing.T) {
				for _, n := range sizes {
					t.Run(fmt.Sprint(n), func(t *testing.T) { near(t, run(rand.New(rand.NewPCG(1, uint64(n))), n), want[n], 3e-5) })
				}
			})
		})
	}
}
