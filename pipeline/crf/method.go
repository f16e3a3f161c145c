package crf

import (
	"cmp"
	"fmt"
	"slices"
)

// Solver names what is minimised.
type Solver string

// The solvers.
const (
	Nonconvex   Solver = "nonconvex"    // E_0: problem (2) of the practical
	Convex      Solver = "convex"       // E_1
	ConvexLoose Solver = "convex-loose" // E_(L−1): problem (3) to the letter
	MeanField   Solver = "meanfield"    // what pydensecrf runs
)

// Start names the first iterate.
type Start string

// The starts.
const (
	FromUnary  Start = "unary"  // each pixel's least unary; for mean field, softmax(−φ)
	FromConvex Start = "convex" // the solution of the convex QP
)

// Direction names the point s that an iteration moves toward.
type Direction string

// The directions.
const (
	Vertex     Direction = "vertex"     // the label of the least gradient: plain Frank-Wolfe
	Projection Direction = "projection" // the simplex's nearest point to y − g/(2c·deg); the vertex where c = 0
)

// MaxIterations is the most that a method may ask for.
const MaxIterations = 10000

// Method is how to solve. A zero field takes its default.
type Method struct {
	Solver     Solver
	Start      Start
	Direction  Direction // Projection
	Step       Step      // Exact
	Iterations int       // 30; for mean field, 5
	// Tolerance ends a QP when the gap is at most this share of the objective, counted from the
	// sum of the least unaries. It is 1e-4 if nil.
	Tolerance *float64
	Marginals bool // keep the last iterate in the Result
}

// Check returns an error that names the first setting that is unknown or out of range.
func (m Method) Check() error {
	if m.Solver == MeanField && (m.Start == FromConvex || m.Direction != "" || m.Step != "") {
		return fmt.Errorf("%s has its own start, direction and step: leave those out", MeanField)
	}
	m = m.withDefaults()
	_, err := m.Step.rule()
	switch {
	case m.Iterations < 1 || m.Iterations > MaxIterations:
		return fmt.Errorf("the iterations are %d; they must be from 1 to %d", m.Iterations, MaxIterations)
	case !(*m.Tolerance >= 0):
		return fmt.Errorf("the tolerance is %g; it must be 0 or more", *m.Tolerance)
	}
	return cmp.Or(err, oneOf("solver", m.Solver, Nonconvex, Convex, ConvexLoose, MeanField),
		oneOf("start", m.Start, FromUnary, FromConvex), oneOf("direction", m.Direction, Vertex, Projection))
}

func oneOf[T ~string](name string, value T, known ...T) error {
	if slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("the %s is %q; it must be one of %v", name, value, known)
}

func (m Method) withDefaults() Method {
	iterations := 30
	if m.Solver == MeanField {
		iterations = 5
	}
	m.Solver, m.Start, m.Direction = cmp.Or(m.Solver, Nonconvex), cmp.Or(m.Start, FromUnary), cmp.Or(m.Direction, Projection)
	m.Step, m.Iterations, m.Tolerance = cmp.Or(m.Step, Exact), cmp.Or(m.Iterations, iterations), cmp.Or(m.Tolerance, new(1e-4))
	return m
}
