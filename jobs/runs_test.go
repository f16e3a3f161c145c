package jobs

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/train"
)

func TestRunDefaults(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	for want, spec := range map[string]RunSpec{
		"street default 1500 muon": {},
		"random default 4000 muon": {From: Random},
		"random thesis 4000 adamw": {Preset: model.Thesis},
		"street default 200 sgd":   {Settings: train.Settings{Steps: 200, Optimiser: "sgd"}},
	} {
		spec.Datasets = []string{Synthetic}
		s := must(q.Run(t.Context(), must(q.StartRun(t.Context(), "", spec)).ID)).Spec
		if got := fmt.Sprintf("%s %s %d %s", s.From, s.Preset, s.Steps, s.Optimiser); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRunsAreNumberedApart(t *testing.T) {
	t.Parallel()
	q, ctx, spec := queueIn(t, t.TempDir()), t.Context(), RunSpec{Datasets: []string{Synthetic}}
	first := must(q.StartRun(ctx, "", spec))
	must(q.StartRun(ctx, "", spec))
	noError(t, q.Delete(ctx, first.ID))
	if name := must(q.StartRun(ctx, "", spec)).Name; name != "Run 3: synthetic" {
		t.Errorf("the run after Run 2 is %q", name)
	}
}

func TestARunAsksBeforeItTakesTheProcessor(t *testing.T) {
	t.Parallel()
	q := queueIn(t, t.TempDir())
	q.home.BackboneFile = testenv.Backbone(t)
	run := must(q.StartRun(t.Context(), "", RunSpec{Datasets: []string{Synthetic}, Settings: train.Settings{Steps: 1}}))
	q.Yield = func(ctx context.Context) { // as while somebody waits for a photo
		_, _ = q.Stop(ctx, run.ID) // the state is checked below
		<-ctx.Done()
	}
	noError(t, q.take(t.Context(), ticket{run.ID, run.Turn}))
	reaches(t, q, run, store.Stopped)
	if cached := must(filepath.Glob(filepath.Join(q.home.Dir, "features", "*"))); cached != nil {
		t.Errorf("it has computed %d views meanwhile", len(cached))
	}
}

func TestRunsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	q, sets := queueIn(t, t.TempDir()), []string{Synthetic}
	for says, spec := range map[string]RunSpec{
		"choose 1 to 32":         {},
		"there is no data set":   {Datasets: []string{t.TempDir()}},
		`"../m" does not exist`:  {Datasets: sets, From: "../m"},
		"preset default, not":    {Datasets: sets, From: model.StreetName, Preset: model.Thesis},
		`"huge" is unknown`:      {Datasets: sets, Preset: "huge"},
		"steps, not -1":          {Datasets: sets, Settings: train.Settings{Steps: -1}},
		"must be above 0":        {Datasets: sets, Settings: train.Settings{Rate: -1}},
		`the optimiser is "rms"`: {Datasets: sets, Settings: train.Settings{Optimiser: "rms"}},
	} {
		_, err := q.StartRun(t.Context(), "", spec)
		if refusedWith(t, err, says); fault.KindOf(err) != fault.Malformed {
			t.Errorf("%v is not the request's fault", err)
		}
	}
	_, err := q.StartRun(t.Context(), strings.Repeat("é", MaxName+1), RunSpec{Datasets: sets})
	refusedWith(t, err, "1 to 200 characters")
}
