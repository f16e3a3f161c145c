package handlers_test

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"streetcut/app/photos"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

type view struct {
	export.Result
	Revision, K int
	Undo, Redo  string
	Corrected   bool
}

func (a *site) edit(s segmented, format string, args ...any) view {
	a.t.Helper()
	return decoded[view](a.post(s.api()+"/edits", "{"+fmt.Sprintf(format, args...)+"}"))
}

const pavementStroke = `"action": "brush", "class": "sidewalk", "points": [[%d, %d]], "radius": %d`

func TestCorrectionsAreSavedUndoneAndExported(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	a.post(s.api()+"/edits", `{"action": "undo"}`).refused(409, "nothing to undo")
	steps := []export.Result{s.Result}
	for _, c := range []struct {
		edit      string
		instances int
		class     string
		area      int
	}{
		{fmt.Sprintf(pavementStroke, 200, 95, 4), 2, "sidewalk", 52 * 32},
		{`"action": "merge", "instances": [1, 2]`, 1, "car", 80*48 + 60*40},
		{`"action": "split", "instances": [1]`, 2, "car", 80*48 + 60*40},
		{`"action": "class", "instances": [1, 3], "class": "truck"`, 2, "truck", 80*48 + 60*40},
		{`"action": "solve", "settings": "solver=meanfield"`, 2, "sidewalk", 52 * 32},
		{`"action": "delete", "instances": [1, 3]`, 0, "truck", 0},
	} {
		v := a.edit(s, "%s", c.edit)
		if area := int(v.Shares[c.class]*240*120 + 0.5); len(v.Instances) != c.instances || area != c.area || !v.Corrected {
			t.Fatalf("%s leaves %d instances and %d pixels of %s", c.edit, len(v.Instances), area, c.class)
		}
		steps = append(steps, v.Result)
	}

	a = start(t, &home.Home{Dir: a.Engine.Home.Dir}).withToy()
	for i := len(steps) - 2; i >= 0; i-- {
		a.edit(s, `"action": "undo"`)
		if got := decoded[export.Result](a.get(s.Links["json"])); !reflect.DeepEqual(got, steps[i]) {
			t.Fatalf("undone to step %d, the export is %+v", i, got)
		}
	}
	if v := a.edit(s, `"action": "redo"`); v.Undo != "brush" || v.Redo != "merge" {
		t.Errorf("%+v", v)
	}
	labels, _, err := image.Decode(bytes.NewReader(unzipped(a.get(s.Links["zip"]))["street.classes.png"]))
	sure.OK(t, err)
	if got := classAt(labels, pavement.Min); got != "sidewalk" {
		t.Errorf("the zip has %s for the pavement", got)
	}
	if v := a.edit(s, `"action": "delete", "instances": [1]`); v.Redo != "" {
		t.Errorf("a new correction leaves %q to redo", v.Redo)
	}
	if states, _ := filepath.Glob(filepath.Join(a.Engine.Home.Dir, "photos", s.ID, "*.result")); len(states) != 3 {
		t.Errorf("the three steps have the files %v", states)
	}
}

func TestAnInstanceKeepsItsIDAndNoOtherEverGetsIt(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	cutout := a.get(s.api() + "/instances/2").ok()
	a.edit(s, `"action": "delete", "instances": [1]`)
	paint := func() int {
		return a.edit(s, `"action": "brush", "class": "bicycle", "points": [[200, 95]], "radius": 4`).Instances[0].ID
	}
	first := paint()
	a.edit(s, `"action": "undo"`)
	second := paint()
	a.edit(s, `"action": "cut", "k": 2`)
	a.edit(s, `"action": "solve", "settings": "solver=convex"`)
	if first != 3 || second != 4 || !bytes.Equal(a.get(s.api()+"/instances/2").ok(), cutout) {
		t.Errorf("the painted instances are %d and %d, or instance 2 is another", first, second)
	}
	a.get(s.api()+"/instances/1").refused(404, "no instance 1")
	owners := a.get(s.Links["instances"]).picture().(*image.Gray16)
	if got := owners.Gray16At(200, 95).Y; got != 4 || len(unzipped(a.get(s.Links["cityscapes"]))["street.masks/4.png"]) == 0 {
		t.Errorf("the exports call the bicycle %d", got)
	}
}

func TestAStrokeOnALargePhotoIsInItsOwnPixels(t *testing.T) {
	const scale = 10
	a := startToy(t)
	s := a.segment(toyStreet(scale))
	a.edit(s, pavementStroke, 206*scale, 96*scale, 4*scale)
	labels := a.get(s.Links["classes"]).picture()
	corner := pavement.Min.Mul(scale)
	if in, out := classAt(labels, corner.Add(image.Pt(9, 9))), classAt(labels, corner.Sub(image.Pt(4, 4))); in != "sidewalk" || out != "road" {
		t.Errorf("at the pavement's corner, %s meets %s", in, out)
	}
}

func TestBadCorrectionsChangeNothing(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	for body, says := range map[string]string{
		`"action": "paint"`:                                       "must be click",
		`"action": "merge", "instances": [1, 1]`:                  "two or more",
		`"action": "delete", "instances": [3]`:                    "no instance 3",
		`"action": "split"`:                                       "one instance",
		`"action": "class", "instances": [1], "class": "ufo"`:     "ufo",
		`"action": "brush", "class": "car"`:                       "not on the photo",
		`"action": "brush", "class": "car", "points": [[1e99,5]]`: "not on the photo",
		`"action": "cut", "k": -1`:                                "0 or more",
		`"action": "solve", "settings": "step=7"`:                 "step",
		`"action": "cut", "k": "2"`:                               `"k" takes no string`,
		`"action": "cut"} {"action": "undo"`:                      "more after",
		`"colour": 1`:                                             "colour",
	} {
		a.post(s.api()+"/edits", "{"+body+"}").refused(400, says)
	}
	a.post(s.api()+"/edits", `{"action": "delete", "instances": [1], "revision": 5}`).refused(409, "another tab")
	if v := decoded[view](a.get(s.api() + "/view/state")); v.Revision != 0 {
		t.Errorf("%+v", v)
	}

	var tabs sync.WaitGroup
	statuses := make([]int, 4)
	for i := range statuses {
		tabs.Go(func() {
			statuses[i] = a.post(s.api()+"/edits", `{"action": "delete", "instances": [1], "revision": 0}`).status
		})
	}
	tabs.Wait()
	if v := decoded[view](a.get(s.api() + "/view/state")); len(v.Instances) != 1 || statuses[0]+statuses[1]+statuses[2]+statuses[3] != 200+3*409 {
		t.Errorf("four tabs got %v, and left %d instances", statuses, len(v.Instances))
	}
}

func TestADamagedStepIsReportedAndCanBeUndone(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	pattern := filepath.Join(a.Engine.Home.Dir, "photos", s.ID, "*.result")
	first, _ := filepath.Glob(pattern)
	a.edit(s, `"action": "delete", "instances": [1]`)
	both, _ := filepath.Glob(pattern)
	for _, path := range both {
		if path != first[0] {
			sure.OK(t, os.Truncate(path, 40))
		}
	}
	a.get(s.Links["classes"]).refused(500, "undo the last step")
	if v := a.edit(s, `"action": "undo"`); len(v.Instances) != 2 {
		t.Errorf("%+v", v)
	}
}

func TestTheCutCanBeSeenAndDragged(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	spectrum := decoded[struct {
		K           int
		Eigenvalues []float64
	}](a.get(s.api() + "/view/spectrum"))
	if spectrum.K != 2 || spectrum.Eigenvalues[1] < 0.8 {
		t.Errorf("%+v", spectrum)
	}
	_, heat := unpack(a.get(s.api() + "/view/similarity?x=60&y=80").ok())
	if own, other := heat[0][80/4*60+30/4], heat[0][80/4*60+130/4]; own < 250 || other > 5 {
		t.Errorf("the red car is like itself by %d, and like the other by %d", own, other)
	}
	embedding := a.get(s.api() + "/view/embedding.png").picture()
	if embedding.At(7, 20) == embedding.At(32, 20) || embedding.At(7, 20) != embedding.At(20, 16) {
		t.Error("the eigenvectors do not tell the cars apart")
	}
	for _, k := range []int{1, 2, 1} {
		v := a.edit(s, `"action": "cut", "k": %d`, k)
		if len(v.Instances) != k || v.K != k || v.Corrected || k == 2 && v.Instances[0].ID+v.Instances[1].ID != 1+2 {
			t.Errorf("K = %d gives %+v", k, v)
		}
	}
	if v := a.edit(s, `"action": "undo"`); len(v.Instances) != 2 || v.Undo != "" {
		t.Errorf("one undo after the drag leaves %+v", v)
	}
}

func TestACorrectedPhotoJoinsADataSet(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	a.edit(s, pavementStroke, 200, 95, 4)
	id := decoded[struct{ ID string }](a.post(s.api()+"/dataset", `{"name": "Mine"}`)).ID
	a.working().await(id)
	set, err := a.Datasets.Get(t.Context(), id)
	sure.OK(t, err)
	masks, _ := filepath.Glob(filepath.Join(a.Queue.Store.TaskPath(id, set.Summary.Files), "masks", "*"))
	if set.Name != "Mine" || set.State != store.Done || set.Summary.Training+set.Summary.Validation != 1 || len(masks) != 1 {
		t.Fatalf("%+v with %v", set, masks)
	}
	mask, err := os.ReadFile(masks[0])
	sure.OK(t, err)
	if !bytes.Equal(mask, a.get(s.Links["classes"]).ok()) {
		t.Error("the data set's mask is not the corrected one")
	}
}

func TestTheLeastScoreHidesInstancesInAllFilesButTheBenchmarks(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	between := (s.Instances[0].Score + s.Instances[1].Score) / 2
	check := func(s segmented, want int) {
		t.Helper()
		files, owners := unzipped(a.get(s.Links["zip"])), a.get(s.Links["instances"]).picture().(*image.Gray16)
		counts := []int{
			len(decoded[export.Result](a.get(s.Links["json"])).Instances), len(decoded[view](a.get(s.api() + "/view/state")).Instances),
			len(decoded[struct{ Annotations []any }](a.get(s.Links["coco"])).Annotations), int(slices.Max(owners.Pix)),
			decoded[photos.History](a.get("/api/v1/photos")).Photos[0].Instances,
		}
		if slices.Min(counts) != want || slices.Max(counts) != want || !bytes.HasSuffix(files["summary.csv"], fmt.Appendf(nil, ",0,0,%d,0,0,0,0,0,flat,,\n", want)) {
			t.Errorf("the counts are %v, want %d, and the summary is %s", counts, want, files["summary.csv"])
		}
		if listed := bytes.Count(unzipped(a.get(s.Links["cityscapes"]))["street.txt"], []byte("\n")); listed != 2 {
			t.Errorf("the Cityscapes format lists %d instances", listed)
		}
	}
	a.edit(s, `"action": "threshold", "minScore": 1`)
	a.edit(s, `"action": "threshold", "minScore": %g`, between)
	check(s, 1)
	a.edit(s, `"action": "undo"`)
	check(s, 2)
	a.edit(s, `"action": "class", "instances": [2], "class": "truck"`)
	if v := a.edit(s, `"action": "threshold", "minScore": 1`); len(v.Instances) != 1 || v.Instances[0].Class != "truck" {
		t.Errorf("a corrected instance is hidden: %+v", v.Instances)
	}
	a.post(s.api()+"/edits", `{"action": "threshold", "minScore": 2}`).refused(400, "from 0 to 1")

	photo := field{"photo", "street.png", pngOf(t, toyStreet(1))}
	check(decoded[segmented](a.send("POST", fmt.Sprint("/api/v1/segment?min-score=", between), photo)), 1)
	a.send("POST", "/api/v1/segment?min-score=NaN", photo).refused(400, "from 0 to 1")
}
