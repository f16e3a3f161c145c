package crf

import (
	"context"
	"fmt"
	"math"
	"time"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// Iteration describes an iterate.
type Iteration struct {
	Iteration int     `json:"iteration"` // 0 is the start
	Solver    Solver  `json:"solver"`    // whose objective this is: Convex during a convex start
	Objective float64 `json:"objective"`
	// Gap is gᵀ(y − s) for the best vertex s. A convex objective can fall by no more than this.
	Gap     float64  `json:"gap"`
	Step    float64  `json:"step"`    // the α that led here
	Seconds float64  `json:"seconds"` // since the solve began, without the observer's
	Bound   *float64 `json:"bound"`   // the best lower bound on E so far, or nil

	// Round returns the iterate's rounding. It works only during the observer's call.
	Round func() Rounding `json:"-"`
}

// Rounding is the labelling nearest to an iterate.
type Rounding struct {
	Labels scene.LabelMap
	// Certainty is each pixel's greatest y, times 255. It is 255 where the iterate is not fractional.
	Certainty scene.Map[uint8]
}

// Observer is shown every iterate, while the solver waits. Its error ends the solve.
type Observer func(Iteration) error

// Result is the end of a solve.
type Result struct {
	Labels     scene.LabelMap
	Marginals  *scene.Scores // if the method asked for them
	Iterations int
	Converged  bool     // it stopped on the gap, and not on the count
	Bound      *float64 // no labelling has a lower energy; nil unless a convex QP was solved
	Seconds    float64

	floor float64 // Σ_a min φ_a
}

// Within returns by what fraction, at most, an energy exceeds that of the best labelling. Both are
// counted from the sum of the least unaries, so that a constant in φ cannot flatter it. It is false
// if the bound proves nothing.
func (r *Result) Within(energy float64) (fraction float64, proven bool) {
	switch {
	case r.Bound == nil:
		return 0, false
	case energy <= *r.Bound:
		return 0, true
	case *r.Bound <= r.floor:
		return 0, false
	}
	return (energy - *r.Bound) / (*r.Bound - r.floor), true
}

// iterate is a point y of the relaxation, with K·y.
type iterate interface {
	// findDirection finds the gradient at y, and from it the gap and the direction.
	findDirection() (objective, gap float64)
	// move steps along the direction, and returns how far.
	move(k int) (alpha float64)
	round() Rounding
	finish(r *Result)
}

// Solve runs Frank-Wolfe. The observer may be nil.
func Solve(ctx context.Context, p Problem, m Method, observe Observer) (*Result, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	m = m.withDefaults()
	if p.Unary.L > scene.MaxClasses {
		return nil, fmt.Errorf("there are %d labels, and the limit is %d", p.Unary.L, scene.MaxClasses)
	}
	if m.Solver != MeanField && !p.Filter.Symmetric() {
		return nil, fmt.Errorf("the QPs need a symmetric K, which the normalisations %s and %s do not give", filter.Before, filter.After)
	}
	s := &solve{ctx: ctx, observe: observe, began: time.Now(), labels: p.Unary.L}
	var err error
	if m.Solver == MeanField {
		y := newMeanField(p, m, observe != nil)
		err = s.run(y, m)
		y.finish(&s.Result)
	} else {
		y := newRelaxation(p, m)
		s.floor = y.floor
		if m.Start == FromConvex && m.Solver != Convex {
			warm := Method{Solver: Convex}.withDefaults()
			err = s.run(y.withMethod(warm), warm)
		}
		if err == nil {
			err = s.run(y.withMethod(m), m)
		}
		y.finish(&s.Result)
	}
	s.Seconds = time.Since(s.began).Seconds()
	return &s.Result, err
}

type solve struct {
	Result
	ctx     context.Context
	observe Observer
	began   time.Time
	labels  int
}

// run is the Frank-Wolfe loop.
func (s *solve) run(y iterate, m Method) error {
	for k, alpha := 0, 0.0; ; k, s.Iterations = k+1, s.Iterations+1 {
		objective, gap := y.findDirection()
		if lower := objective - gap; m.Solver.convexity(s.labels) >= 1 && (s.Bound == nil || lower > *s.Bound) {
			s.Bound = &lower
		}
		err := s.report(Iteration{s.Iterations, m.Solver, objective, gap, alpha, time.Since(s.began).Seconds(), s.Bound, y.round})
		s.Converged = m.Solver != MeanField && gap <= *m.Tolerance*math.Abs(objective-s.floor)
		if err != nil || s.Converged || k == m.Iterations {
			return err
		}
		alpha = y.move(k)
	}
}

func (s *solve) report(it Iteration) error {
	if err := s.ctx.Err(); err != nil || s.observe == nil {
		return err
	}
	defer func(paused time.Time) { s.began = s.began.Add(time.Since(paused)) }(time.Now())
	return s.observe(it)
}
