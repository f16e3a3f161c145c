package crf

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

// noisy returns a photo of regions, and unaries that favour each pixel's region by the margin.
func noisy(w, h, labels int, margin float32, seed uint64) (*image.RGBA, *scene.Scores, []uint8) {
	r := rand.New(rand.NewPCG(seed, 0))
	photo, truth := testenv.Patches(w, h, labels, r)
	unary := scene.NewScores(w, h, labels)
	for i, region := range truth {
		for l := range labels {
			unary.Data[unary.Index(i%w, i/w, l)] = 5 + float32(r.NormFloat64())
		}
		unary.Data[unary.Index(i%w, i/w, int(region))] -= margin
	}
	return photo, unary, truth
}

// byFormula returns E_c(y) and its gap from the definitions.
func byFormula(unary, y *scene.Scores, k []float64, c float64) (objective, gap float64) {
	n := unary.W * unary.H
	at := func(s *scene.Scores, a, l int) float64 { return float64(s.Data[s.Index(a%s.W, a/s.W, l)]) }
	for a := range n {
		degree, least := 0.0, math.Inf(1)
		for _, weight := range k[a*n:][:n] {
			degree += weight
		}
		objective += degree - c*degree
		for l := range unary.L {
			ky, ya := 0.0, at(y, a, l)
			for b, weight := range k[a*n:][:n] {
				ky += weight * at(y, b, l)
			}
			g := at(unary, a, l) - 2*ky + 2*c*degree*ya
			objective, gap, least = objective+ya*(at(unary, a, l)-ky+c*degree*ya), gap+g*ya, min(least, g)
		}
		gap -= least
	}
	return objective, gap
}

func solved(t rapid.TB, p Problem, m Method) (*Result, []Iteration) {
	t.Helper()
	var trace []Iteration
	result, err := Solve(context.Background(), p, m, func(it Iteration) error {
		trace = append(trace, it)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return result, trace
}

func everyMethod() (all []Method) {
	for _, solver := range []Solver{Nonconvex, Convex, ConvexLoose} {
		for _, direction := range []Direction{Vertex, Projection} {
			for _, step := range []Step{Exact, Diminishing, "0.1"} {
				all = append(all, Method{Solver: solver, Direction: direction, Step: step, Iterations: 7})
			}
		}
	}
	return append(all, Method{Solver: MeanField}, Method{Solver: MeanField, Iterations: 1},
		Method{Start: FromConvex, Step: "0.3", Iterations: 2}, Method{Solver: ConvexLoose, Start: FromConvex, Iterations: 2})
}

func TestReportsMatchTheFormulas(t *testing.T) {
	for _, margin := range []float32{1, 9} { // at 9, some tiles are settled
		photo, unary, _ := noisy(66, 5, 5, margin, 1)
		kernels := filter.Kernels{Bilateral: filter.Bilateral{Weight: 3, XY: 9, RGB: 20}, Spatial: filter.Spatial{Weight: 1, XY: 2}, Normalisation: filter.Symmetric}
		grid, terms := photo.Rect.Size(), kernels.Terms(photo)
		for _, diagonal := range []bool{true, false} {
			p, matrix := Problem{unary, filter.Brute(grid, terms, diagonal)}, filter.Matrix(grid, terms, diagonal)
			for _, m := range everyMethod() {
				m.Marginals = true
				result, trace := solved(t, p, m)
				last := trace[len(trace)-1]
				objective, gap := byFormula(unary, result.Marginals, matrix, m.Solver.convexity(unary.L))
				if !(math.Abs(last.Objective-objective) < 0.01 && math.Abs(last.Gap-gap) < 0.01) {
					t.Errorf("%+v: objective %g and gap %g, want %g and %g", m, last.Objective, last.Gap, objective, gap)
				}
				unobserved, err := Solve(t.Context(), p, m, nil)
				if err != nil || !slices.Equal(unobserved.Labels.Pix, result.Labels.Pix) || !slices.Equal(unobserved.Marginals.Data, result.Marginals.Data) {
					t.Errorf("%+v: an observer changes the result (%v)", m, err)
				}
			}
		}
	}
}

func TestSolveTakesTheStepsOfTheDenseFrankWolfe(t *testing.T) {
	const w, h, labels, iterations = 66, 4, 4, 6
	photo, unary, _ := noisy(w, h, labels, 1, 5)
	kernels := filter.Kernels{Bilateral: filter.Bilateral{Weight: 3, XY: 9, RGB: 20}, Spatial: filter.Spatial{Weight: 1, XY: 2}, Normalisation: filter.Symmetric}
	grid, terms := photo.Rect.Size(), kernels.Terms(photo)
	rows := func(s *scene.Scores) *mat.Dense {
		m := mat.NewDense(w*h, labels, nil)
		m.Apply(func(a, l int, _ float64) float64 { return float64(s.Data[s.Index(a%w, a/w, l)]) }, m)
		return m
	}
	p, k := Problem{unary, filter.Brute(grid, terms, false)}, mat.NewDense(w*h, w*h, filter.Matrix(grid, terms, false))
	for _, solver := range []Solver{Nonconvex, Convex, ConvexLoose} {
		for _, step := range []Step{Exact, Diminishing, "0.1"} {
			result, trace := solved(t, p, Method{Solver: solver, Direction: Vertex, Step: step, Iterations: iterations, Tolerance: new(0.0), Marginals: true})
			y, objectives, err := Dense(rows(unary), k, solver.convexity(labels), step, result.Iterations)
			if err != nil || result.Iterations < 2 || !mat.EqualApprox(y, rows(result.Marginals), 1e-3) {
				t.Fatalf("%s, %s: another y after %d iterations (%v)", solver, step, result.Iterations, err)
			}
			for i, it := range trace {
				if math.Abs(it.Objective-objectives[i]) > 0.01 {
					t.Errorf("%s, %s: iterate %d has the objective %g, want %g", solver, step, i, it.Objective, objectives[i])
				}
			}
		}
	}
}

func TestAgainstExhaustiveSearch(t *testing.T) {
	const w, h, labels = 4, 2, 3
	for seed := range uint64(6) {
		photo, unary, _ := noisy(w, h, labels, 0.5, seed)
		kernels := filter.Kernels{Bilateral: filter.Bilateral{Weight: 0.3 * float64(seed+1), XY: 2, RGB: 90}, Normalisation: filter.None}
		grid, terms := photo.Rect.Size(), kernels.Terms(photo)
		p, matrix := Problem{unary, filter.Brute(grid, terms, false)}, filter.Matrix(grid, terms, false)
		best, y := math.Inf(1), scene.NewScores(w, h, labels)
		for code := range 6561 {
			clear(y.Data)
			labelling := scene.NewMap[uint8](w, h)
			for a, rest := 0, code; a < w*h; a, rest = a+1, rest/labels {
				labelling.Pix[a], y.Data[y.Index(a%w, a/w, rest%labels)] = uint8(rest%labels), 1
			}
			energy, _ := byFormula(unary, y, matrix, float64(code%3)) // c changes nothing on a labelling
			best = min(best, energy)
			if code%97 == 0 && math.Abs(p.Energy(labelling)-energy) > 1e-4 {
				t.Fatalf("the energy of %v is %g, want %g", labelling.Pix, p.Energy(labelling), energy)
			}
		}
		for _, m := range everyMethod() {
			result, trace := solved(t, p, m)
			for _, it := range trace {
				if it.Solver.convexity(labels) == 0 && it.Objective < best-1e-4 {
					t.Errorf("%+v: the relaxation is not tight: %g is below the best labelling's %g", m, it.Objective, best)
				}
			}
			if convex := m.Solver.convexity(labels) > 0 || m.Start == FromConvex; convex != (result.Bound != nil) || convex && *result.Bound > best+1e-4 {
				t.Errorf("%+v: the bound %v does not hold for %g", m, result.Bound, best)
			}
			energy := p.Energy(result.Labels)
			if within, ok := result.Within(energy); ok && energy-result.floor > (1+within)*(best-result.floor)+1e-4 {
				t.Errorf("%+v: %g is not within %g of %g", m, energy, within, best)
			}
		}
	}
}

func TestExactStepsDescendOnTheLattice(t *testing.T) {
	for seed := range 25 {
		draw := func(low, high int) int { return rapid.IntRange(low, high).Example(seed*1000 + high) }
		photo, unary, _ := noisy(draw(1, 150), draw(1, 70), draw(2, 24), 2, uint64(seed))
		kernels := filter.Usual().Scaled(float64(draw(1, 20)) / 10)
		if seed%4 == 0 {
			kernels.Normalisation, kernels.Bilateral.Weight, kernels.Spatial.Weight = filter.None, 0.05, 0
		}
		p := Problem{unary, filter.New(photo, kernels)}
		convex, _ := solved(t, p, Method{Solver: Convex})
		for _, solver := range []Solver{Nonconvex, Convex, ConvexLoose} {
			result, trace := solved(t, p, Method{Solver: solver})
			for k := 1; k < len(trace); k++ {
				if !(trace[k].Objective <= trace[k-1].Objective) {
					t.Fatalf("seed %d, %s: the objective rises at iteration %d", seed, solver, k)
				}
			}
			energy, last := p.Energy(result.Labels), trace[len(trace)-1].Objective
			if slack := 1e-4 * energy; *convex.Bound > energy+slack || solver == Nonconvex && math.Abs(energy-last) > slack {
				t.Errorf("seed %d, %s: energy %g, objective %g, bound %g", seed, solver, energy, last, *convex.Bound)
			}
		}
	}
}

func TestEverySolverCleansNoise(t *testing.T) {
	photo, unary, truth := noisy(150, 80, 6, 1.5, 7)
	p := Problem{unary, filter.New(photo, filter.Usual())}
	for _, solver := range []Solver{Nonconvex, Convex, MeanField} {
		var first, last Rounding
		result, err := Solve(t.Context(), p, Method{Solver: solver}, func(it Iteration) error {
			last = it.Round()
			if it.Iteration == 0 {
				first = last
			}
			return nil
		})
		if err != nil || !slices.Equal(first.Labels.Pix, unary.ArgMin().Pix) || !slices.Equal(last.Labels.Pix, result.Labels.Pix) {
			t.Fatalf("%s: the roundings do not run from the unaries to the result (%v)", solver, err)
		}
		if fractional := slices.Min(slices.Concat(first.Certainty.Pix, last.Certainty.Pix)) < 255; fractional == (solver == Nonconvex) {
			t.Errorf("%s: fractional is %v", solver, fractional)
		}
		wrong := 0
		for i, label := range result.Labels.Pix {
			if label != truth[i] {
				wrong++
			}
		}
		if wrong > len(truth)/100 {
			t.Errorf("%s: %d of %d pixels are wrong", solver, wrong, len(truth))
		}
	}
}

func TestWithoutKernelsTheUnariesWin(t *testing.T) {
	photo, unary, _ := noisy(70, 9, 255, 1, 2)
	p := Problem{unary, filter.New(photo, filter.Kernels{Normalisation: filter.Symmetric})}
	for _, m := range everyMethod() {
		if result, _ := solved(t, p, m); !slices.Equal(result.Labels.Pix, unary.ArgMin().Pix) {
			t.Errorf("%+v changed a label", m)
		}
	}
}

func TestSolveStopsWhenCancelled(t *testing.T) {
	photo, unary, _ := noisy(40, 40, 4, 1, 3)
	ctx, cancel := context.WithCancel(t.Context())
	result, err := Solve(ctx, Problem{unary, filter.New(photo, filter.Usual())}, Method{Solver: Convex}, func(Iteration) error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || result.Iterations != 1 {
		t.Errorf("got %v after %d iterations", err, result.Iterations)
	}
}

func TestCheckRefusesUnknownSettings(t *testing.T) {
	for _, m := range []Method{
		{Solver: "lp"}, {Start: "random"}, {Direction: "away"}, {Step: "0"}, {Step: "NaN"}, {Step: "1.5"}, {Iterations: -1},
		{Iterations: MaxIterations + 1}, {Tolerance: new(-1.0)}, {Solver: MeanField, Step: "0.5"},
	} {
		if m.Check() == nil {
			t.Errorf("%+v passed", m)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, labels := range []int{2, 19, 150} {
		photo, unary, _ := noisy(1242, 375, labels, 4, 1)
		for _, solver := range []Solver{MeanField, Nonconvex, Convex} {
			b.Run(fmt.Sprint(labels, "/", solver), func(b *testing.B) {
				for b.Loop() {
					k := filter.New(photo, filter.Usual())
					result, err := Solve(b.Context(), Problem{unary, k}, Method{Solver: solver}, nil)
					k.Release()
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(float64(result.Iterations), "iterations")
				}
			})
		}
	}
}
