package handlers_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"streetcut/app/batches"
	"streetcut/app/runs"
	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/data/store/storetest"
	"streetcut/pipeline/model"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/pipeline/train"
)

// The zips in app/testdata are home folders as earlier releases left them. They never change. When a
// stored format does, add one that the last release has made, with make-home.sh there.

func unpackHome(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), "zip")
	sure.OK(t, dataset.Unpack(t.Context(), "../app/testdata/"+name, dir, nil))
	return dir
}

func readFile(t *testing.T, elem ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	sure.OK(t, err)
	return data
}

// onEachHome runs a test on each home folder with photos and batches, and the URL of the database that it needs.
func onEachHome(t *testing.T, test func(t *testing.T, name, database string)) {
	t.Run("2", func(t *testing.T) { test(t, "home-2.zip", "") })
	t.Run("2-postgres", func(t *testing.T) { test(t, "home-2-postgres.zip", storetest.Postgres(t)) })
	t.Run("3", func(t *testing.T) { test(t, "home-3.zip", "") })
}

// openHome serves one, and returns the folder of its zip.
func openHome(t *testing.T, name, database, backbone string) (*site, string) {
	dir := unpackHome(t, name)
	if database != "" {
		db, err := sql.Open("pgx", database)
		sure.OK(t, err)
		_, err = db.Exec(string(readFile(t, dir, "database.sql")))
		sure.OK(t, errors.Join(err, db.Close()))
	}
	return startOn(t, &home.Home{Dir: filepath.Join(dir, "home"), BackboneFile: backbone, CacheBytes: 1 << 30}, database), dir
}

func TestAStoredHomeAnswersAsItsReleaseDid(t *testing.T) {
	onEachHome(t, func(t *testing.T, name, database string) {
		a, dir := openHome(t, name, database, "")
		calls := strings.Split(strings.TrimSpace(string(readFile(t, dir, "calls.txt"))), "\n")
		for i, call := range calls {
			path, body, _ := strings.Cut(call, " ")
			answer := a.do(map[bool]string{true: "GET", false: "POST"}[body == ""], "/api/v1/"+path, "", strings.NewReader(body))
			checkSameFile(t, call, readFile(t, dir, "answers", fmt.Sprint(i+1)), answer.ok())
		}
		if len(calls) < 40 {
			t.Errorf("only %d calls were recorded", len(calls))
		}
	})
}

// checkSameFile lets JSON gain fields, a table last columns, a zip summary.geojson, and pictures be encoded in another way.
func checkSameFile(t *testing.T, name string, old, now []byte) {
	t.Helper()
	var oldValue, value any
	switch picture, format, _ := image.Decode(bytes.NewReader(old)); {
	case json.Unmarshal(old, &oldValue) == nil:
		sure.OK(t, json.Unmarshal(now, &value))
		if strings.TrimSpace(name) == "models" { // the first, and now the last, are embedded, and no home stores them
			models := value.([]any)
			oldValue, value = oldValue.([]any)[1:], models[1:len(models)-1]
		}
		checkHas(t, name, oldValue, value)
	case picture != nil:
		again := answer{t: t, status: 200, body: now}.picture()
		if again.Bounds() != picture.Bounds() || format == "png" && !reflect.DeepEqual(again, picture) {
			t.Errorf("%s is another picture", name)
		}
	case bytes.HasPrefix(old, []byte("PK")):
		oldFiles, files := unzipped(answer{t: t, status: 200, body: old}), unzipped(answer{t: t, status: 200, body: now})
		delete(files, export.PointsName)
		if !slices.Equal(slices.Sorted(maps.Keys(oldFiles)), slices.Sorted(maps.Keys(files))) {
			t.Fatalf("%s has other files", name)
		}
		for file, content := range oldFiles {
			checkSameFile(t, name+": "+file, content, files[file])
		}
	case bytes.HasPrefix(old, []byte("photo,time,")):
		extends := func(old, now []byte) bool { return bytes.Equal(old, now) || bytes.HasPrefix(now, append(old, ',')) }
		if !slices.EqualFunc(bytes.Split(old, []byte("\n")), bytes.Split(now, []byte("\n")), extends) {
			t.Errorf("%s was\n%s\nand is\n%s", name, old, now)
		}
	case !bytes.Equal(old, now):
		t.Errorf("%s was\n%.500s\nand is\n%.500s", name, old, now)
	}
}

func checkHas(t *testing.T, where string, old, now any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := now.(map[string]any)
		for key, value := range old {
			if key != "seconds" && key != "energy" { // which depend on the processor
				checkHas(t, where+"."+key, value, fields[key])
			}
		}
	case []any:
		items, _ := now.([]any)
		if len(items) != len(old) {
			t.Fatalf("%s had %d items, and has %d", where, len(old), len(items))
		}
		for i := range old {
			checkHas(t, fmt.Sprint(where, ".", i), old[i], items[i])
		}
	default:
		then, notTime := time.Parse(time.RFC3339, fmt.Sprint(old))
		if when, _ := time.Parse(time.RFC3339, fmt.Sprint(now)); old != now && (notTime != nil || when.Sub(then).Abs() > time.Microsecond) {
			t.Errorf("%s was %.80v, and is %.80v", where, old, now)
		}
	}
}

func TestTheWorkInAStoredHomeGoesOn(t *testing.T) {
	onEachHome(t, func(t *testing.T, name, database string) {
		a, _ := openHome(t, name, database, testenv.Backbone(t))
		a.working()
		listed := decoded[history](a.get("/api/v1/photos")).Photos
		corrected := segmented{ID: listed[len(listed)-1].ID}
		before := decoded[view](a.get(corrected.api() + "/view/state")).Instances
		after := a.edit(corrected, `"action": "cut", "k": 1`).Instances
		// A painted person, a merged truck, and the halves of a split.
		if len(after) != 4 || !slices.Equal(after, before[:4]) {
			t.Errorf("a new K has made %+v of %+v", after, before[:5])
		}

		all, err := a.Batches.List(t.Context())
		sure.OK(t, err)
		paused, walk := all[0], all[1]
		gone := a.open(walk, 3)
		before = decoded[view](a.get(gone.api() + "/view/state")).Instances
		if name == "home-3.zip" { // the first to record which instance was corrected
			before = before[:1]
		}
		if after := a.edit(gone, `"action": "cut", "k": 1`).Instances; !slices.Equal(after, before) {
			t.Errorf("a new K has changed a batch's corrected photo to %+v", after)
		}
		a.get(batchAPI(walk) + "/photos/4/thumbnail.jpg").picture()
		a.post(batchAPI(paused)+"/resume", "").ok()
		if b, _ := a.Batches.Decode(a.await(paused.ID)); !reflect.DeepEqual(b.Summary, batches.Summary{Photos: 9, Done: 9}) {
			t.Errorf("the paused batch has ended as %+v", b)
		}

		for _, run := range decoded[[]runs.Run](a.get("/api/v1/runs")) {
			a.post("/api/v1/runs/"+run.ID+"/resume", "").ok()
			eventually(t, run.Name+" goes on", func() bool {
				now := decoded[runs.Run](a.get("/api/v1/runs/" + run.ID))
				if now.State == store.Failed {
					t.Fatal(now.Error)
				}
				return now.Summary.Progress.Step > run.Summary.Last.Step
			})
			a.post("/api/v1/runs/"+run.ID+"/stop", "")
		}
		for _, m := range decoded[[]store.Model](a.get("/api/v1/models")) {
			if strings.HasPrefix(m.Name, "Kept") {
				a.send("POST", "/api/v1/segment?model="+m.ID, streets(t, 1)...).ok()
			}
		}
	})
}

func TestTheFirstStoredHomeStillOpens(t *testing.T) {
	a := start(t, &home.Home{Dir: unpackHome(t, "home-1.zip")})
	set, run := decoded[[]store.Task](a.get("/api/v1/datasets"))[0], decoded[[]runs.Run](a.get("/api/v1/runs"))[0]
	if report := decoded[dataset.Report](a.get("/api/v1/datasets/" + set.ID + "/report")); report.Photos != 2 || report.Layout != dataset.KITTI {
		t.Errorf("the data set is %+v", report)
	}
	if curves := a.get("/api/v1/runs/" + run.ID + "/curves.csv").ok(); run.State != store.Paused || !bytes.HasSuffix(curves, []byte(",loss_class\n10,2,0.75,0.5,5,2,,,,,0.75\n")) {
		t.Errorf("the run is %s, with the curves %q", run.State, curves)
	}
	state, stateErr := train.ReadState(readFile(t, a.Queue.Store.TaskPath(run.ID, run.Summary.Last.File)))
	kept, err := a.Models.Weights(t.Context(), run.Spec.From)
	sure.OK(t, errors.Join(stateErr, err))
	if state.Step != 10 || state.Steps != 20 || state.Seed != 7 {
		t.Errorf("the checkpoint is at step %d of %+v", state.Step, state.Settings)
	}
	for _, m := range []*model.Model{kept, state.Model, state.Result()} {
		for _, p := range m.Params { // each has one weight that is not 0
			if p.Data[len(p.Data)/2] != float32(len(p.Name)) || m.Terms != "For tests only." || len(m.Classes) != 2 {
				t.Fatalf("%s has changed, in %+v", p.Name, m.Card)
			}
		}
	}
	a.post("/api/v1/runs/"+run.ID+"/resume", "").ok()
}

func TestAModelOfANewerFormatIsRefusedByName(t *testing.T) {
	a := startToy(t)
	file := bytes.Replace(a.get("/api/v1/models/street/file").ok(), []byte(`\"format\":3`), []byte(`\"format\":9`), 1)
	a.send("POST", "/api/v1/models", field{"model", "future.safetensors", file}).refused(400, "future.safetensors: the file has format version 9")
}
