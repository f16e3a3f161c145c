package jobs

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/train"
)

// The zips in testdata are home folders as earlier versions left them. Each has a data set, a model,
// and a paused run with its curve and checkpoint. They never change. When a format does, add one:
//
//	go test ./jobs -run TestStoredHomes -store testdata/home-N.zip
var newHome = flag.String("store", "", "first write a home folder of today's formats to this zip")

// sparseModel has one weight that is not 0 in each tensor, so its file compresses to almost nothing.
func sparseModel() *model.Model {
	m := must(model.New(model.Default, scene.Classes{{Name: "road"}, {Name: "car", Group: "vehicle"}}, 0))
	m.Terms = "For tests only."
	for _, p := range m.Params {
		clear(p.Data)
		p.Data[len(p.Data)/2] = float32(len(p.Name))
	}
	return m
}

func storeHome(t *testing.T, path string) {
	dir, ctx := t.TempDir(), t.Context()
	t.Run("fill", func(t *testing.T) {
		q := queueIn(t, dir)
		noError(t, q.Await(ctx, must(q.AddZip(ctx, "roads.zip", bytes.NewReader(kittiZip(t, 2)))), func(Stage) {}))
		from := must(q.Store.AddModel(ctx, "Sparse", sparseModel(), "", 0))
		q.kinds[KindRun] = kind{work: func(ctx context.Context, turn *turn) error {
			r := &trainer{turn: turn, state: must(train.NewState(must(q.Run(ctx, turn.task.ID)).Spec.Settings, sparseModel()))}
			r.state.Step = 10
			noError(t, r.observe(ctx, train.Progress{Step: 10, Losses: train.Losses{"class": 0.75}, Rate: 0.5, Seconds: 2, StepsPerSecond: 5}))
			must(q.Pause(ctx, turn.task.ID))
			<-ctx.Done()
			return ctx.Err()
		}}
		run := must(q.StartRun(ctx, "Paused", RunSpec{Datasets: []string{"roads"}, From: from.ID, Settings: train.Settings{Steps: 20, Seed: 7}}))
		noError(t, q.take(ctx, ticket{run.ID, run.Turn}))
	})
	noError(t, disk.Write(path, func(w io.Writer) error {
		zipped := zip.NewWriter(w)
		return errors.Join(zipped.AddFS(os.DirFS(dir)), zipped.Close())
	}))
}

func TestStoredHomesStillOpen(t *testing.T) {
	t.Parallel()
	if *newHome != "" {
		storeHome(t, *newHome)
	}
	homes := must(filepath.Glob("testdata/home-*.zip"))
	if len(homes) == 0 {
		t.Fatal("testdata has no home folder")
	}
	for _, path := range homes {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "home")
			noError(t, dataset.Unpack(t.Context(), path, dir, nil))
			checkStoredHome(t, queueIn(t, dir))
		})
	}
}

func checkStoredHome(t *testing.T, q *Queue) {
	ctx := t.Context()
	d := must(q.findDataset(ctx, "roads"))
	if report, set := must(q.Report(d)), must(q.openFiles(d)); report.Photos != 2 || set.Layout != dataset.KITTI {
		t.Errorf("the data set is %s with %d photos", set.Layout, report.Photos)
	}

	run := must(q.Runs(ctx))[0]
	var table strings.Builder
	noError(t, q.WriteCSV(ctx, &table, run))
	if run.State != store.Paused || !strings.HasSuffix(table.String(), ",loss_class\n10,2,0.75,0.5,5,2,,,,,0.75\n") {
		t.Errorf("the run is %s, with the curves %q", run.State, &table)
	}
	r := &trainer{turn: &turn{Queue: q, task: run.Task}, summary: run.Summary}
	if noError(t, r.restore()); r.state.Step != 10 || r.state.Steps != 20 || r.state.Seed != 7 {
		t.Errorf("the checkpoint is at step %d of %+v", r.state.Step, r.state.Settings)
	}

	for what, m := range map[string]*model.Model{
		"model": must(q.Weights(ctx, run.Spec.From)), "checkpoint": r.state.Model, "checkpoint's average": r.state.Result(),
	} {
		want := sparseModel()
		if what == "checkpoint's average" {
			want = must(train.NewState(train.Settings{}, want)).Result()
		}
		if !slices.Equal(m.Classes, want.Classes) || m.Terms != want.Terms {
			t.Errorf("the %s is %+v", what, m.Card)
		}
		for i, p := range m.Params {
			if !slices.Equal(p.Data, want.Params[i].Data) {
				t.Errorf("the %s has other values in %s", what, p.Name)
			}
		}
	}
	must(q.Resume(ctx, run.ID))
}

func TestFilesOfANewerFormatAreRefusedByName(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	noError(t, must(train.NewState(train.Settings{}, sparseModel())).Write(&file))
	_, version, _ := bytes.Cut(file.Bytes(), []byte(`\"format\":`))
	version[0] = '9'
	_, err := train.ReadState(file.Bytes())
	refusedWith(t, err, "format version 9")
	_, err = queueIn(t, t.TempDir()).AddModel(t.Context(), "future.safetensors", &file)
	refusedWith(t, err, "future.safetensors: the file has format version 9")
}
