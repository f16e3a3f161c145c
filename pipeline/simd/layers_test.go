package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

var tolerances = map[Format]float64{Float32: 1e-4, BFloat16: 0.02, Int8: 0.06, Int16: 0.004}

func TestLinearIsAMatrixProduct(t *testing.T) {
	const in, out, rows = 192, 80, 13
	r := rand.New(rand.NewPCG(1, 2))
	w, bias, x, residual := noise(r, out*in, 0.05), noise(r, out, 1), noise(r, rows*in, 1), noise(r, rows*out, 1)
	want := slices.Clone(residual)
	for i := range want {
		want[i] += bias[i%out] + dotGo(x[i/out*in:][:in], w[i%out*in:])
	}
	eachVariant(t, func(t *testing.T) {
		for format, tolerance := range tolerances {
			l := NewLinear(format, in, out, func(j int, row []float32) float32 {
				copy(row, w[j*in:])
				return bias[j]
			})
			got := make([]float32, len(want))
			l.Apply(got, slices.Clone(x), residual)
			near(t, got, want, tolerance)
		}
	})
}

func TestAttentionIsASoftmaxOverAllKeys(t *testing.T) {
	const heads, width = 2, 2 * HeadSize
	for _, c := range []struct {
		tokens int
		growth float32 // of the keys, to make late scores far larger than early ones
		cols   int     // of the grid that the tokens lie on, if any
	}{{1, 0, 0}, {65, 0, 0}, {211, 0, 0}, {211, 0.6, 0}, {1, 0, 1}, {196, 0, 14}, {115, 0, 23}} {
		const middle = 30
		tables := noise(rand.New(rand.NewPCG(5, 6)), 2*(2*middle+1)*HeadSize, 0.05)
		relative := Relative{c.cols, tables[:len(tables)/2], tables[len(tables)/2:]}
		qkv := noise(rand.New(rand.NewPCG(3, 4)), c.tokens*3*width, 1)
		for i := range c.tokens {
			key := qkv[(3*i+1)*width:][:width]
			Scale(key, key, 1+c.growth*float32(i))
		}
		want := make([]float32, c.tokens*width)
		for i := range c.tokens * heads {
			token, h := i/heads, i%heads*HeadSize
			scores, total := make([]float64, c.tokens), 0.0
			for j := range scores {
				query := qkv[3*token*width+h:][:HeadSize]
				scores[j] = float64(dotGo(query, qkv[(3*j+1)*width+h:])) / 8
				if c.cols > 0 {
					scores[j] += Dot(query, relative.Down[(middle+token/c.cols-j/c.cols)*HeadSize:])
					scores[j] += Dot(query, relative.Across[(middle+token%c.cols-j%c.cols)*HeadSize:])
				}
			}
			top := slices.Max(scores)
			for _, s := range scores {
				total += math.Exp(s - top)
			}
			for j, s := range scores {
				Add(want[token*width+h:][:HeadSize], qkv[(3*j+2)*width+h:], float32(math.Exp(s-top)/total))
			}
		}
		eachVariant(t, func(t *testing.T) {
			for format, tolerance := range tolerances {
				if c.growth > 0 && format != Float32 && format != Int16 {
					continue
				}
				got := make([]float32, len(want))
				a := SelfAttention(c.tokens, width, format)
				a.Values, a.Relative = [...]Format{Float32, BFloat16, BFloat16, Int16}[format], relative
				a.ApplyJoined(got, qkv)
				near(t, got, want, tolerance*float64(1+9*c.growth))
			}
		})
	}
}

func TestConvAndItsGradientsMatchTheDefinition(t *testing.T) {
	for _, c := range []Conv{
		{H: 7, W: 13, In: 16, Out: 80, Size: 3, Dilation: 2},
		{H: 5, W: 70, In: 64, Out: 16, Size: 1, Dilation: 1},
		{H: 1, W: 3, In: 32, Out: 32, Size: 3, Dilation: 8},
	} {
		r := rand.New(rand.NewPCG(5, 6))
		x, dy, bias := noise(r, c.H*c.W*c.In, 1), noise(r, c.H*c.W*c.Out, 0.05), noise(r, c.Out, 1)
		w := noise(r, c.Size*c.Size*c.In*c.Out, 0.05)
		y, dx, dw := slices.Repeat(bias, c.H*c.W), make([]float32, len(x)), make([]float32, len(w))
		for p := range c.H * c.W {
			for i := range w {
				tap, in, out := i/(c.In*c.Out), i/c.Out%c.In, i%c.Out
				row, col := p/c.W+(tap/c.Size-c.Size/2)*c.Dilation, p%c.W+(tap%c.Size-c.Size/2)*c.Dilation
				if row >= 0 && row < c.H && col >= 0 && col < c.W {
					q := (row*c.W+col)*c.In + in
					y[p*c.Out+out] += x[q] * w[i]
					dx[q] += dy[p*c.Out+out] * w[i]
					dw[i] += dy[p*c.Out+out] * x[q]
				}
			}
		}
		for i := range y {
			y[i] = max(0, y[i]+dy[i])
		}
		eachVariant(t, func(t *testing.T) {
			for _, c.Format = range []Format{Float32, BFloat16, Int16} {
				got := noise(r, len(y)+len(dx)+len(dw), 1)
				c.Forward(got[:len(y)], x, w, bias, dy, true)
				c.InputGradient(got[len(y):][:len(dx)], dy, w)
				c.WeightGradient(got[len(y)+len(dx):], x, dy)
				near(t, got, slices.Concat(y, dx, dw), tolerances[c.Format])
			}
		})
	}
}

func TestParallelRunsEverythingOnceAndRaisesPanics(t *testing.T) {
	var sum atomic.Int64
	Parallel(30, func(i int) { Ranges(100, 7, func(from, to int) { sum.Add(int64(i * (to - from))) }) })
	if sum.Load() != 435*100 {
		t.Errorf("the sum is %d", sum.Load())
	}
	defer func() {
		if r := fmt.Sprint(recover()); !strings.Contains(r, "task failed") {
			t.Errorf("recovered %q", r)
		}
	}()
	Parallel(9, func(int) { panic("task failed") })
}

func TestBorrowZerosClearsAUsedBuffer(t *testing.T) {
	for _, n := range []int{1, 255, 256, 257, 100000} {
		dirty := Borrow[float32](n)
		dirty[n-1] = 1
		Return(dirty)
		if x := BorrowZeros[float32](n); len(x) != n || x[n-1] != 0 {
			t.Errorf("%d zeros: length %d, last %g", n, len(x), x[n-1])
		}
	}
}

func reportRate(b *testing.B, operations int) {
	b.ReportMetric(float64(operations)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

func BenchmarkLinear(b *testing.B) {
	const in, out, rows = 384, 1536, 96
	for _, format := range []Format{Float32, Quantised()} {
		b.Run(format.String(), func(b *testing.B) {
			l, x, y := NewLinear(format, in, out, func(int, []float32) float32 { return 0 }), Alloc[float32](rows*in), Alloc[float32](rows*out)
			for b.Loop() {
				l.Apply(y, x, nil)
			}
			reportRate(b, 2*in*out*rows)
		})
	}
}

func BenchmarkAttention(b *testing.B) {
	a := SelfAttention(2404, 6*HeadSize, Float32)
	qkv, dst := noise(rand.New(rand.NewPCG(1, 1)), 3*a.Keys*a.width(), 1), Alloc[float32](a.Keys*a.width())
	for _, a.Scores = range []Format{Float32, Quantised()} {
		a.Values = a.Scores.Reduced()
		b.Run(a.Scores.String(), func(b *testing.B) {
			for b.Loop() {
				a.ApplyJoined(dst, qkv)
			}
			reportRate(b, 4*a.Keys*a.Keys*a.width())
		})
	}
}

func BenchmarkConv(b *testing.B) {
	for _, c := range []Conv{{24, 54, 96, 96, 3, 2, Quantised().Reduced()}, {96, 216, 32, 32, 3, 1, Quantised().Reduced()}, {24, 54, 1536, 192, 1, 1, Quantised().Reduced()}} {
		x, y, w := Alloc[float32](c.H*c.W*c.In), Alloc[float32](c.H*c.W*c.Out), Alloc[float32](c.Size*c.Size*c.In*c.Out)
		for name, run := range map[string]func(){
			"forward": func() { c.Forward(y, x, w, nil, nil, true) },
			"input":   func() { c.InputGradient(x, y, w) },
			"weights": func() { c.WeightGradient(w, x, y) },
		} {
			b.Run(fmt.Sprint(c.In, "/", name), func(b *testing.B) {
				for b.Loop() {
					run()
				}
				reportRate(b, 2*c.H*c.W*len(w))
			})
		}
	}
}

func TestABorrowedBufferHasOneOwner(t *testing.T) {
	Parallel(64, func(owner int) {
		for _, n := range []int{100, 5000, 300_000} {
			x := Borrow[int32](n)
			x[0], x[n-1] = int32(owner), int32(owner)
			runtime.Gosched()
			if x[0] != int32(owner) || x[n-1] != int32(owner) {
				t.Errorf("another has written to a buffer of %d", n)
			}
			Return(x)
		}
	})
}
