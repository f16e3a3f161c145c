package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"streetcut/app/evaluations"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
)

func TestTheStreetModelKeepsItsAccuracy(t *testing.T) {
	out, _ := newDesk(t).run(0, "eval --json "+testenv.Shared(t, "data/kitti/val"))
	var s metrics.Scores
	if err := json.Unmarshal([]byte(out), &s); err != nil || s.AP["car"] < 0.45 || s.MIoU < 0.53 {
		t.Errorf("%v: %s", err, out)
	}
}

func TestTheTableRanksItsPredictors(t *testing.T) {
	d := newDesk(t)
	d.drawAsCityscapes("town_000000_000001", synth.Scene(synth.ExampleSeed))
	out, _ := d.run(0, "eval @set --table --json")
	var table evaluations.Table
	if err := json.Unmarshal([]byte(out), &table); err != nil || table.Class != "car" || len(table.Rows) != 10 {
		t.Fatalf("%v: %s", err, out)
	}
	if fine, coarse, components, cut := table.Rows[0], table.Rows[3], table.Rows[5], table.Rows[8]; fine.AP < 0.7 || fine.AP <= coarse.AP || cut.AP <= components.AP {
		t.Errorf("got %s", out)
	}
}

func TestVersionNamesTheKernels(t *testing.T) {
	if out, _ := (desk{t, t.TempDir()}).run(0, "version"); !strings.Contains(out, "kernels: "+simd.Active()) {
		t.Errorf("got %s", out)
	}
}
