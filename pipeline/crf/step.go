package crf

import (
	"fmt"
	"strconv"
)

// Step names how far an iteration moves toward s: y ← y + α(s − y). It is a rule, or α as a number.
type Step string

// The rules.
const (
	Exact       Step = "exact"       // the α that lowers the objective most
	Diminishing Step = "diminishing" // 2/(k+2)
)

// rule returns α for iteration k, counted from 0, along which the objective changes by aα² + bα.
type rule func(k int, a, b float64) float64

func (s Step) rule() (rule, error) {
	switch s {
	case Exact:
		return exact, nil
	case Diminishing:
		return func(k int, _, _ float64) float64 { return 2 / float64(k+2) }, nil
	}
	alpha, err := strconv.ParseFloat(string(s), 64)
	if err != nil || !(alpha > 0 && alpha <= 1) {
		return nil, fmt.Errorf("the step is %q; it must be %s, %s or a number above 0 and up to 1", s, Exact, Diminishing)
	}
	return func(int, float64, float64) float64 { return alpha }, nil
}

// exact minimises aα² + bα on [0, 1]. Where that is not convex, the least is at an end.
func exact(_ int, a, b float64) float64 {
	switch {
	case a > 0:
		return min(max(-b/(2*a), 0), 1)
	case a+b < 0:
		return 1
	}
	return 0
}
