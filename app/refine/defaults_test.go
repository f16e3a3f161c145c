package refine

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"streetcut/app/budget"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

var photos = flag.Int("photos", 2, "of each set, for the defaults' table in docs/crf.md")

// TestTheDefaultsImproveEveryKindOfInput uses other photos than those that the defaults were chosen on.
func TestTheDefaultsImproveEveryKindOfInput(t *testing.T) {
	sets := [][]sample{
		samples(t, "kitti/val", "car", 0, *photos, 5e5), samples(t, "kitti/val", "", 1, *photos, 1.2e5), samples(t, "coco", "person", 101, *photos, 2e5),
	}
	inputs, harmed := 0, 0
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		var before, gains [3]float64
		worst := 100.0
		for i, set := range sets {
			for _, s := range set {
				settings := sure.Get(Options{}.Parse(filter.Usual())).Sized(s.photo.Rect.Size())
				u := kinds[kind](s)
				p := crf.Problem{Unary: u.Energies, Filter: filter.New(s.photo, settings.Kernels)}
				_, was := metrics.IoU(u.Plain(), s.truth)
				_, is := metrics.IoU(sure.Get(crf.Solve(t.Context(), p, settings.Method, nil)).Labels, s.truth)
				before[i], gains[i], worst = before[i]+100*was/float64(len(set)), gains[i]+100*(is-was)/float64(len(set)), min(worst, 100*(is-was))
				if inputs++; is < was-0.02 {
					harmed++
				}
			}
		}
		t.Logf("%-15s from %.1f, gains %+.1f, and at worst %+.1f", kind, before, gains, worst)
		isRough := kind != "mask, close" // which is off by no more than the truth itself is
		if isRough && gains[0]+gains[1]+gains[2] <= 0 || slices.Min(gains[:]) < -2 {
			t.Errorf("%s gains %.1f", kind, gains)
		}
	}
	t.Logf("%d of %d inputs lose more than 2 points", harmed, inputs)
	if harmed > inputs/60 {
		t.Fail()
	}
}

func TestTuningMendsKernelsThatDoHarm(t *testing.T) {
	s := samples(t, "kitti/val", "car", 0, 1, 5e4)[0]
	read := func() (Inputs, scene.LabelMap, error) {
		return Inputs{Photo: s.photo, Unary: s.unaries(s.wobbled(6))}, s.truth, nil
	}
	calls, total := 0, 0
	tuned := sure.Get(Tune(t.Context(), budget.New(4<<30), []Scored{read}, sure.Get(Options{}.Parse(filter.Usual())), func(of int) { calls, total = calls+1, of }))
	if tuned.AtStart >= tuned.NoCRF || tuned.MIoU < tuned.NoCRF+0.002 || calls != total {
		t.Errorf("%v, after %d of %d steps", tuned, calls, total)
	}
}
