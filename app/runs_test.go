package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/app/budget"
	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/queue"
	"streetcut/app/runs"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/home"
	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv/sure"
	"streetcut/pipeline/train"
)

func TestRunDefaults(t *testing.T) {
	t.Parallel()
	a := openIn(t, t.TempDir())
	for want, spec := range map[string]runs.Spec{
		"street default 1500 muon": {},
		"random default 4000 muon": {From: runs.Random},
		"random thesis 4000 adamw": {Preset: model.Thesis},
		"street default 200 sgd":   {Settings: train.Settings{Steps: 200, Optimiser: "sgd"}},
	} {
		spec.Datasets = []string{datasets.Synthetic}
		s := sure.Get(a.Runs.Get(t.Context(), sure.Get(a.Runs.Start(t.Context(), "", spec)).ID)).Spec
		if got := fmt.Sprintf("%s %s %d %s", s.From, s.Preset, s.Steps, s.Optimiser); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRunsAreNumberedApart(t *testing.T) {
	t.Parallel()
	a, ctx, spec := openIn(t, t.TempDir()), t.Context(), runs.Spec{Datasets: []string{datasets.Synthetic}}
	first := sure.Get(a.Runs.Start(ctx, "", spec))
	sure.Get(a.Runs.Start(ctx, "", spec))
	sure.OK(t, a.Queue.Delete(ctx, first.ID))
	if name := sure.Get(a.Runs.Start(ctx, "", spec)).Name; name != "Run 3: synthetic" {
		t.Errorf("the run after Run 2 is %q", name)
	}
}

func TestTheCommandAndThePageHaveOneDefaultLength(t *testing.T) {
	t.Parallel()
	a, tiny := openIn(t, t.TempDir()), backbonetest.New(1, simd.Float32)
	a.Engine.Home.BackboneFile = filepath.Join(t.TempDir(), "tiny")
	sure.OK(t, os.WriteFile(a.Engine.Home.BackboneFile, backbonetest.File(1), 0o644))
	run := runs.ToFile{Data: runs.Data{Sets: []*dataset.Set{sure.Get(dataset.Open(datasets.Synthetic))}}, Out: filepath.Join(t.TempDir(), "m")}
	fromRandom := sure.Get(run.Start(t.Context(), a.Engine, nil))
	run.From = sure.Get(model.New(model.Default, scene.Cityscapes(), tiny.Spec, 1))
	state := sure.Get(run.Start(t.Context(), a.Engine, nil))
	if fromRandom.Steps != 4000 || state.Steps != 1500 {
		t.Errorf("%d steps from random weights, and %d from a model", fromRandom.Steps, state.Steps)
	}

	// A checkpoint goes on to the length that it was begun with.
	state.Step, state.Steps = 10, 4000
	sure.OK(t, disk.Write(run.Checkpoint(), state.Write))
	if again := sure.Get(run.Start(t.Context(), a.Engine, nil)); again.Step != 10 || again.Steps != 4000 {
		t.Errorf("it goes on at step %d of %d", again.Step, again.Steps)
	}
}

func TestRunsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	a, sets := openIn(t, t.TempDir()), []string{datasets.Synthetic}
	for says, spec := range map[string]runs.Spec{
		"choose 1 to 32":         {},
		"there is no data set":   {Datasets: []string{t.TempDir()}},
		`"../m" does not exist`:  {Datasets: sets, From: "../m"},
		"preset default, not":    {Datasets: sets, From: model.StreetName, Preset: model.Thesis},
		`"huge" is unknown`:      {Datasets: sets, Preset: "huge"},
		"steps, not -1":          {Datasets: sets, Settings: train.Settings{Steps: -1}},
		"must be above 0":        {Datasets: sets, Settings: train.Settings{Rate: -1}},
		`the optimiser is "rms"`: {Datasets: sets, Settings: train.Settings{Optimiser: "rms"}},
	} {
		_, err := a.Runs.Start(t.Context(), "", spec)
		sure.Refused(t, err, says)
		if fault.KindOf(err) != fault.Malformed {
			t.Errorf("%v is not the request's fault", err)
		}
	}
	_, err := a.Runs.Start(t.Context(), strings.Repeat("é", queue.MaxName+1), runs.Spec{Datasets: sets})
	sure.Refused(t, err, "1 to 200 characters")
}

func TestARunOnASmallMachineLeavesMemoryForAPage(t *testing.T) {
	t.Parallel()
	e := &engine.Engine{Home: &home.Home{Dir: t.TempDir(), CacheBytes: 1 << 30}, Budget: budget.New(1 << 30)}
	e.Home.BackboneFile = filepath.Join(t.TempDir(), "tiny")
	sure.OK(t, os.WriteFile(e.Home.BackboneFile, backbonetest.File(1), 0o644))
	run := runs.ToFile{Data: runs.Data{Sets: []*dataset.Set{sure.Get(dataset.Open(datasets.Synthetic))}}, Out: filepath.Join(t.TempDir(), "m")}
	err := run.Train(t.Context(), e, sure.Get(run.Start(t.Context(), e, nil)), func(train.Event) error {
		return e.Budget.Run(t.Context(), 200<<20, func(*budget.Lease) error { return errors.New("the page was served") })
	})
	sure.Refused(t, err, "the page was served")
}
