package nn

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"

	"streetcut/pipeline/simd"
)

func noise(r *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(r.NormFloat64())
	}
	return x
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var params Params
	first, dilated := params.Conv("first", 16, 16, 3, 1, 1), params.Conv("dilated", 16, 16, 3, 2, 1)
	down, up := params.Conv("down", 64, 32, 1, 1, 1), params.Conv("up", 32, 64, 1, 1, 1)
	params.Randomise(r)
	shape := Shape{6, 8, 16}
	x, slope := noise(r, shape.Len()), noise(r, shape.Len())
	describe := func(n Net) (Value, Value) {
		a := first.ReLU(n, n.Input(shape, x))
		a = dilated.ReLU(n, NormReLU(n, a), a)
		return Shuffle(n, up.Linear(n, down.ReLU(n, Unshuffle(n, a)))), a
	}
	loss := func(gradient, y []float32) float32 {
		copy(gradient, slope)
		return float32(simd.Dot(y, slope))
	}
	graph, err := NewGraph(simd.Float32, func(n Net, minimise func(Value, Loss)) {
		a, b := describe(n)
		minimise(a, loss)
		minimise(b, loss)
	})
	for range 2 { // the second run must not see what the first left behind
		if err = errors.Join(err, graph.Run()); err != nil {
			t.Fatal(err)
		}
	}
	for _, p := range params {
		const h = 1e-3
		direction, start := noise(r, len(p.Data)), slices.Clone(p.Data)
		simd.Scale(direction, direction, float32(1/math.Sqrt(simd.Dot(direction, direction))))
		at := func(step float32) float64 {
			simd.Mix(p.Data, start, direction, 1, step)
			a, b := describe(&Eager{})
			return simd.Dot(a.Data, slope) + simd.Dot(b.Data, slope)
		}
		got, want := simd.Dot(p.Gradient, direction), (at(h)-at(-h))/(2*h)
		at(0)
		if math.Abs(got-want) > 0.03+0.02*math.Abs(want) {
			t.Errorf("%s: the slope is %g, want %g", p.Name, got, want)
		}
	}
}

func TestAPanicInAnOpIsAnError(t *testing.T) {
	var params Params
	conv := params.Conv("conv", 16, 16, 1, 1, 1)
	graph, err := NewGraph(simd.Float32, func(n Net, minimise func(Value, Loss)) {
		minimise(conv.Linear(n, n.Input(Shape{1, 1, 16}, make([]float32, 16))), func(_, _ []float32) float32 { panic("bad target") })
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := graph.Run(); err == nil || !strings.Contains(err.Error(), "bad target") {
		t.Errorf("got %v", err)
	}
}

type valueGrad struct{ value, gradient []float32 }

func (v valueGrad) Value() gorgonia.Value         { return vector(v.value) }
func (v valueGrad) Grad() (gorgonia.Value, error) { return vector(v.gradient), nil }

func TestOptimisersMatchGorgonias(t *testing.T) {
	const rate = 0.01
	for method, theirs := range map[Method]gorgonia.Solver{
		AdamW:    gorgonia.NewAdamSolver(gorgonia.WithLearnRate(rate)),
		Momentum: gorgonia.NewMomentum(gorgonia.WithLearnRate(rate)),
	} {
		r := rand.New(rand.NewPCG(3, 4))
		p := &Param{Shape: []int{5, 8}, Data: noise(r, 40)}
		want, ours := slices.Clone(p.Data), NewOptimiser(method, Params{p}, 0, math.Inf(1))
		for step := 1; step <= 10; step++ {
			p.Gradient = noise(r, 40)
			err := errors.Join(ours.Step(Params{p}, step, rate, 1), theirs.Step([]gorgonia.ValueGrad{valueGrad{want, p.Gradient}}))
			if err != nil {
				t.Fatal(err)
			}
		}
		for i := range want {
			if math.Abs(float64(p.Data[i]-want[i])) > 1e-5 || ours.Moments[p].Average[i] != p.Data[i] {
				t.Fatalf("%s: weight %d is %g, want %g", method, i, p.Data[i], want[i])
			}
		}
	}
}

func TestDecaySparesBiasesAndNaNSparesAll(t *testing.T) {
	weight := &Param{Shape: []int{1, 1}, Data: []float32{1}, Gradient: []float32{0}}
	bias := &Param{Shape: []int{1}, Data: []float32{1}, Gradient: []float32{0}}
	o := NewOptimiser(Momentum, Params{weight, bias}, 0.5, 1)
	if err := o.Step(Params{weight, bias}, 1, 1, 1); err != nil || weight.Data[0] != 0.5 || bias.Data[0] != 1 {
		t.Errorf("got %v, weight %v, bias %v", err, weight.Data, bias.Data)
	}
	bias.Gradient[0] = float32(math.NaN())
	if err := o.Step(Params{weight, bias}, 2, 1, 1); !errors.Is(err, ErrNotFinite) || weight.Data[0] != 0.5 {
		t.Errorf("got %v, weight %v", err, weight.Data)
	}
}

func TestMaxPoolPassesTheGradientToTheGreatest(t *testing.T) {
	var params Params
	conv, x := params.Conv("conv", 16, 16, 1, 1, 1), make([]float32, 4*16)
	conv.Weight.Data[0], x[0], x[16], x[32], x[48] = 1, 3, -7, 5, 4
	var pooled float32
	graph, err := NewGraph(simd.Float32, func(n Net, minimise func(Value, Loss)) {
		minimise(MaxPool(n, conv.Linear(n, n.Input(Shape{2, 2, 16}, x))), func(gradient, y []float32) float32 {
			gradient[0], pooled = 2, y[0]
			return 2 * y[0]
		})
	})
	if err != nil || graph.Run() != nil || pooled != 5 || conv.Weight.Gradient[0] != 10 {
		t.Errorf("got %v, value %g, gradient %v", err, pooled, conv.Weight.Gradient)
	}
}

func TestMuonGivesEveryDirectionAboutTheSameLength(t *testing.T) {
	const rows, cols = 80, 16
	x, update, gram := noise(rand.New(rand.NewPCG(5, 6)), rows*cols), make([]float32, rows*cols), make([]float32, cols*cols)
	for i := range x {
		x[i] *= float32(1 + i%cols)
	}
	orthogonalise(update, x, cols)
	simd.Gram(gram, update, cols)
	for i, v := range gram {
		if diagonal := i%(cols+1) == 0; diagonal && (v < 0.4 || v > 1.5) || !diagonal && math.Abs(float64(v)) > 0.4 {
			t.Fatalf("entry %d of the Gram matrix is %g", i, v)
		}
	}
	if simd.Dot(update, x) <= 0 {
		t.Error("the update points away from the gradient")
	}
}

func TestMuonLetsTheMomentumOfAnIdleLayerFade(t *testing.T) {
	x, update := noise(rand.New(rand.NewPCG(5, 6)), 32*16), make([]float32, 32*16)
	for range 45 {
		simd.Scale(x, x, 0.1)
		orthogonalise(update, x, 16)
		if !(simd.Dot(update, update) < 2*16) {
			t.Fatalf("a momentum of %g gave an update of %g", x[0], update[0])
		}
	}
}
