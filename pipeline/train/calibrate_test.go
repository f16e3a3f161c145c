package train

import (
	"math"
	"math/rand/v2"
	"testing"

	"streetcut/pipeline/model"
)

func TestCalibrationFindsTheProbabilitiesAndAnUnbiasedCount(t *testing.T) {
	truth, r := model.Calibration{Weights: model.Evidence{0: -2, model.RawScore: 0.5, model.Size: 1.5}}, rand.New(rand.NewPCG(1, 2))
	outcomes, objects := make([]outcome, 4000), 0
	for i := range outcomes {
		e := model.Evidence{0: 1, model.RawScore: r.NormFloat64(), model.Size: 3 * r.Float64(), model.Fit: r.NormFloat64()}
		outcomes[i] = outcome{e, r.Float64() < truth.Score(e)}
		if outcomes[i].right {
			objects++
		}
	}
	c, counted := calibrate(model.Uncalibrated, outcomes, objects), 0
	for _, o := range outcomes {
		if math.Abs(c.Score(o.evidence)-truth.Score(o.evidence)) > 0.08 {
			t.Fatalf("the weights are %v, want %v", c.Weights, truth.Weights)
		}
		if c.Score(o.evidence) >= c.Threshold {
			counted++
		}
	}
	if math.Abs(float64(counted-objects)) > 0.02*float64(objects) {
		t.Errorf("the threshold %g counts %d of %d objects", c.Threshold, counted, objects)
	}
	if few := calibrate(model.Uncalibrated, nil, 3); few != model.Uncalibrated {
		t.Errorf("no outcomes give %+v", few)
	}
}
