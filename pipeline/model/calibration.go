package model

import "math"

// Evidence is what is known about an instance that tells whether it is right. Shares are given as logits.
type Evidence [7]float64

// The parts of Evidence, after a constant 1.
const (
	RawScore    = iota + 1 // the mean of class probability × quality × fit, lowered for tiny masks
	ClassChance            // the mean probability of its cells' classes
	Quality                // the mean that its cells predict
	Fit                    // the mean root of their similarity to it
	BoxFit                 // the IoU of its mask's box and the one that its cells predict
	Size                   // the logarithm of how many cells it has
)

// Logit returns log(p/(1 − p)), kept finite.
func Logit(p float64) float64 { return math.Log((p + 1e-6) / (1 - min(p, 1) + 1e-6)) }

// Calibration makes a score the probability that an instance is right: that a true object of its class
// overlaps it by an IoU above ½.
type Calibration struct {
	Weights Evidence `json:"weights"` // of a logistic regression
	// Threshold is the score below which instances are hidden. At it, about as many are found as there are.
	Threshold float64 `json:"threshold"`
}

// Uncalibrated gives an instance its raw score, and hides none.
var Uncalibrated = Calibration{Weights: Evidence{RawScore: 1}}

// Score returns the probability.
func (c Calibration) Score(e Evidence) float64 {
	var logit float64
	for i, weight := range c.Weights {
		logit += weight * e[i]
	}
	return max(1/(1+math.Exp(-logit)), 1e-6)
}

// CalibrationOf returns that of the part of the model that finds a class.
func (c Card) CalibrationOf(class int) Calibration {
	if added, ok := c.added[class]; ok {
		return added.CalibrationOf(class)
	}
	if c.Calibration == (Calibration{}) {
		return Uncalibrated
	}
	return c.Calibration
}
