package crf

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

func uniform(r *rand.Rand, n int, low, high float32) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = low + (high-low)*r.Float32()
	}
	return values
}

// tiny7 has seven points, three labels, and two terms: one with any symmetric μ, and one with a diagonal.
func tiny7(seed uint64) Model {
	r := rand.New(rand.NewPCG(seed, 1))
	mu := uniform(r, 9, -2, 2)
	mu[3], mu[6], mu[7] = mu[1], mu[2], mu[5]
	term := func(mu []float32) filter.Term {
		return filter.Term{Weight: 2, Values: [][]float32{uniform(r, 7, 0, 3)}, Sigma: []float64{1}, Normalisation: filter.Symmetric, Compatibility: mu}
	}
	return Model{Width: 7, Height: 1, Labels: 3, Unary: uniform(r, 21, 0, 1), Terms: []filter.Term{term(mu), term(uniform(r, 3, -2, 1))}}
}

func TestTheBoundHoldsForAnyCompatibility(t *testing.T) {
	size := image.Pt(7, 1)
	for seed := range uint64(20) {
		m := tiny7(seed)
		p := Problem{scene.ScoresOf(7, 1, 3, m.Unary), filter.Brute(size, m.Terms, true)}
		d := m.Terms[1].Compatibility
		mus := [][]float32{m.Terms[0].Compatibility, {d[0], 0, 0, 0, d[1], 0, 0, 0, d[2]}}
		ks := [][]float64{filter.Matrix(size, m.Terms[:1], true), filter.Matrix(size, m.Terms[1:], true)}
		energy := func(labels []uint8) (e float64) {
			for a, l := range labels {
				e += float64(m.Unary[int(l)*7+a])
				for b, other := range labels {
					for i, mu := range mus {
						e += ks[i][a*7+b] * float64(mu[3*l+other]-slices.Min(mu))
					}
				}
			}
			return e
		}
		best, labels := math.Inf(1), make([]uint8, 7)
		for code := range 2187 {
			for a := range labels {
				labels[a], code = uint8(code%3), code/3
			}
			best = min(best, energy(labels))
		}
		for _, solver := range []Solver{Nonconvex, Convex} {
			result, trace := solved(t, p, Method{Solver: solver})
			if got, want := p.Energy(result.Labels), energy(result.Labels.Pix); math.Abs(got-want) > 1e-3 {
				t.Errorf("seed %d: the energy is %g, want %g", seed, got, want)
			}
			if (result.Bound != nil) != (solver == Convex) || solver == Convex && *result.Bound > best+1e-3 {
				t.Errorf("seed %d, %s: the bound %v does not hold for %g", seed, solver, result.Bound, best)
			}
			if solver == Nonconvex && energy(result.Labels.Pix) > trace[0].Objective+1e-3 {
				t.Errorf("seed %d: the result is worse than the start", seed)
			}
			if !(trace[len(trace)-1].Objective <= trace[0].Objective) {
				t.Errorf("seed %d, %s: the objective rises", seed, solver)
			}
		}
	}
}

func TestAPottsMatrixIsPotts(t *testing.T) {
	photo, unary, _ := noisy(130, 50, 3, 1, 4)
	terms := filter.Usual().Terms(photo)
	plain := Problem{unary, filter.Build(photo.Rect.Size(), terms)}
	terms[0].Compatibility, terms[1].Compatibility = []float32{0, 1, 1, 1, 0, 1, 1, 1, 0}, []float32{-1, -1, -1}
	general := Problem{unary, filter.Build(photo.Rect.Size(), terms)}
	for _, solver := range []Solver{MeanField, Nonconvex, Convex} {
		m := Method{Solver: solver, Iterations: 4}
		_, want := solved(t, plain, m)
		_, got := solved(t, general, m)
		for k := range want {
			if math.Abs(got[k].Objective/want[k].Objective-1) > 1e-3 {
				t.Errorf("%s: iterate %d has the objective %g, want %g", solver, k, got[k].Objective, want[k].Objective)
			}
		}
	}
}

func TestInferResumesWhereItStopped(t *testing.T) {
	p := sure.Get(tiny7(1).Problem())
	whole, stepped := make([]float32, 21), make([]float32, 21)
	for _, err := range []error{p.Infer(t.Context(), whole, 3, false), p.Infer(t.Context(), stepped, 0, false),
		p.Infer(t.Context(), stepped, 1, true), p.Infer(t.Context(), stepped, 2, true)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	want := make([]float32, 21)
	sure.Get(Solve(t.Context(), p, Method{Solver: MeanField, Iterations: 3, Marginals: true}, nil)).Marginals.Pixels(0, want)
	if !slices.Equal(whole, want) || !slices.Equal(stepped, want) {
		t.Errorf("got %v and %v, want %v", whole, stepped, want)
	}
}

func TestAModelThatDoesNotFitIsRefused(t *testing.T) {
	for want, change := range map[string]func(*Model){
		"20 unaries":      func(m *Model) { m.Unary = m.Unary[1:] },
		"symmetric, but":  func(m *Model) { m.Terms[0].Compatibility[1]++ },
		"has 2 numbers":   func(m *Model) { m.Terms[1].Compatibility = []float32{1, 2} },
		"NaN or infinite": func(m *Model) { m.Terms[0].Values[0][3] = float32(math.NaN()) },
		"wider σ":         func(m *Model) { m.Terms[0].Sigma[0] = 1e-9 },
		"17 features":     func(m *Model) { m.Terms[0].Values = slices.Repeat(m.Terms[0].Values, 17) },
		"symmetric K":     func(m *Model) { m.Terms[0].Normalisation = filter.After },
	} {
		m := tiny7(1)
		change(&m)
		p, err := m.Problem()
		if err == nil {
			_, err = Solve(t.Context(), p, Method{}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDroppingLabelsWithoutMassChangesAlmostNothing(t *testing.T) {
	const w, h, labels = 130, 60, 21
	photo, _, truth := noisy(w, h, 3, 1, 8)
	m := Model{Width: w, Height: h, Labels: labels, Unary: uniform(rand.New(rand.NewPCG(1, 1)), labels*w*h, 3, 5), Terms: filter.Usual().Terms(photo)}
	for i, region := range truth {
		m.Unary[7*int(region)*w*h+i] = 0
	}
	got, want := make([]float32, len(m.Unary)), make([]float32, len(m.Unary))
	p := sure.Get(m.Problem())
	sure.OK(t, p.Infer(t.Context(), got, 5, false))
	f := newMeanField(p, Method{Iterations: 5}, false)
	for k := range 3 {
		f.findDirection()
		f.move(k)
	}
	if !slices.Equal(f.sliced.labels, []int{0, 7, 14}) {
		t.Errorf("it filters the labels %v", f.sliced.labels)
	}
	m.Terms[0].Compatibility = slices.Repeat([]float32{-1}, labels) // the same model, but nothing is dropped
	sure.OK(t, sure.Get(m.Problem()).Infer(t.Context(), want, 5, false))
	for i := range want {
		if math.Abs(float64(got[i]-want[i])) > 1e-4 {
			t.Fatalf("marginal %d is %g, want %g", i, got[i], want[i])
		}
	}
}
