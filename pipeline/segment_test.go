package pipeline

import (
	"math/rand/v2"
	"strings"
	"testing"

	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
)

func TestSegmentRunsEachPresetOnItsOwnBackboneOnly(t *testing.T) {
	photo, _ := testenv.Patches(200, 90, 12, rand.New(rand.NewPCG(1, 2)))
	classes := scene.Classes{{Name: "road"}, {Name: "car", Group: "vehicle"}}
	for _, preset := range []model.Preset{model.Default, model.Fine, model.Thesis} {
		own := backbonetest.New(1, simd.Quantised())
		m, err := model.New(preset, classes, own.Spec, 1)
		if err != nil {
			t.Fatal(err)
		}
		m.ObjectPenalty = -100 // all is car
		s, err := Segmenter{own, m}.Segment(t.Context(), photo, 3)
		if err != nil {
			t.Fatal(err)
		}
		if s.Labels.W != 200 || s.Labels.H != 90 || s.Shares()[1] != 1 || len(s.Instances) < 1 || len(s.Instances) > 3 {
			t.Errorf("%s: shares %v and instances %+v", preset, s.Shares(), s.Instances)
		}
		_, err = Segmenter{backbonetest.New(2, simd.Quantised()), m}.Segment(t.Context(), photo, 0)
		if err == nil || !strings.Contains(err.Error(), own.SHA256[:12]) {
			t.Errorf("%s on other weights: %v", preset, err)
		}
	}
}
