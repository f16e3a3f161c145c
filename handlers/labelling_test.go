package handlers_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"streetcut/app/datasets"
	"streetcut/app/labelling"
	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

// labelled is a data set that is labelled through the API.
type labelled struct {
	*site
	id, api string
}

func (a *site) labelling(created answer) labelled {
	a.t.Helper()
	set := a.await(decoded[store.Task](created).ID)
	if set.State != store.Done {
		a.t.Fatal(set.Error)
	}
	return labelled{a, set.ID, "/api/v1/datasets/" + set.ID}
}

func (l labelled) entries() labelling.Entries {
	return decoded[labelling.Entries](l.get(l.api + "/photos"))
}
func (l labelled) photo(i int) segmented  { return segmented{ID: l.entries()[i].ID} }
func (l labelled) report() dataset.Report { return decoded[dataset.Report](l.get(l.api + "/report")) }

func (l labelled) progress() (text string) {
	for _, e := range l.entries() {
		text += string(e.Progress) + " "
	}
	return text
}

// class adds one, and returns its address.
func (l labelled) class(fields string) string {
	return fmt.Sprint(l.api, "/classes/", decoded[datasets.Class](l.post(l.api+"/classes", "{"+fields+"}")).ID)
}

func (l labelled) paint(i int, class string, x int) view {
	return l.edit(l.photo(i), `"action": "brush", "class": %q, "points": [[%d, 20], [%[2]d, 90]], "radius": 12, "exact": true`, class, x)
}

func (a *site) patch(path, body string) answer {
	return a.do(http.MethodPatch, path, "", strings.NewReader(body))
}

func describeInstances(instances []export.Instance) (text string) {
	for _, i := range instances {
		text += fmt.Sprint(i.Class, " ", i.ID, ", ")
	}
	return text
}

func TestClassesChangeInEveryPhotoAndStep(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		a := startOn(t, &home.Home{Dir: t.TempDir()}, database).withToy().working()
		l := a.labelling(a.send("POST", "/api/v1/datasets/unlabelled", append(streets(t, 2), field{"photo", "bad.jpg", []byte("%PDF-1.7")}, field{"zip", "bad.zip", []byte("PK")})...))
		if r := l.report(); r.Photos != 2 || len(r.Skipped) != 2 {
			t.Fatalf("the set is %+v", r)
		}
		l.post("/api/v1/runs", `{"datasets": ["`+l.id+`"]}`).refused(400, "has no labels yet")
		cat, dog, grass := l.class(`"name": "cat"`), l.class(`"name": " dog "`), l.class(`"name": "grass", "instances": false, "color": "#00ff00"`)
		l.post(l.api+"/classes", `{"name": "DOG"}`).refused(409, `"dog" already`)
		l.post(l.api+"/classes", `{"name": "Background"}`).refused(409, "already")
		l.post(l.api+"/classes", `{"name": " _ "}`).refused(400, "a letter or a digit")
		l.patch(dog, `{"color": "red"}`).refused(400, "#ff8800")
		for i, class := range []string{"cat", "dog", "grass", "grass"} {
			l.paint(0, class, 30+50*i)
		}
		l.post("/api/v1/runs", `{"datasets": ["`+l.id+`"]}`).refused(400, "marked done")
		shows := func(want string) {
			t.Helper()
			if got := describeInstances(decoded[segmented](l.get(l.photo(0).api())).Instances); got != want {
				t.Errorf("the photo has %q, want %q", got, want)
			}
		}
		shows("cat 1, dog 2, ")
		l.do(http.MethodDelete, cat, "", nil).ok()
		l.patch(dog, `{"name": "<hound>"}`).ok()
		l.patch(grass, `{"instances": true}`).ok()
		l.class(`"name": "cat"`)
		shows("<hound> 2, grass 3, grass 4, ")
		l.edit(l.photo(0), `"action": "undo"`)
		shows("<hound> 2, grass 3, ")
		l.edit(l.photo(0), `"action": "erase", "points": [[80, 0], [80, 120]], "radius": 20`)
		shows("grass 3, ")
		if r := l.report(); r.Classes[2].Color != [3]uint8{0, 255, 0} || r.Classes[2].Instances != 1 || r.Classes[0].Pixels != 0 || l.progress() != "started unlabelled " {
			t.Errorf("the set is %+v, and %s", r, l.progress())
		}
		l.post(l.photo(0).api()+"/edits", `{"action": "cut", "k": 2}`).refused(409, "has none")

		a.labelling(a.send("POST", l.api+"/photos", streets(t, 1)...))
		l.do(http.MethodDelete, l.photo(1).api(), "", nil).ok()
		if d := sure.Get(a.Datasets.Get(t.Context(), l.id)); d.Summary.Photos != 2 || l.progress() != "started unlabelled " || len(a.stored()) != 2 {
			t.Errorf("the set is %+v, with %v", d.Summary, a.stored())
		}
		l.do(http.MethodDelete, l.api, "", nil).ok()
		if left := a.stored(); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	})
}

func TestADownloadIsImportedAgainWithItsLabelsAndTheirOrigins(t *testing.T) {
	a := startToy(t).working()
	large := field{"photo", "=large.png", pngOf(t, toyStreet(10))}
	l := a.labelling(a.send("POST", "/api/v1/datasets/unlabelled", append(streets(t, 3), large)...))
	l.class(`"name": "Car"`)
	l.class(`"name": "wet, \"grass\"", "instances": false`)
	l.get(l.api+"/files/coco.zip").refused(409, "marked done")
	started := l.photo(0)
	l.paint(0, `wet, "grass"`, 200)
	sky := l.class(`"name": "sky"`)
	l.await(decoded[store.Task](l.post(l.api+"/proposals", `{}`)).ID)
	l.patch(sky, `{"name": "vegetation", "instances": false}`).ok()
	l.await(decoded[store.Task](l.post(l.api+"/proposals", `{}`)).ID)
	if share := decoded[segmented](l.get(l.photo(1).api())).Shares["vegetation"]; share < 0.07 || share > 0.1 {
		t.Errorf("after a second round, the share of vegetation is %v", share)
	}
	l.do(http.MethodDelete, sky, "", nil).ok()
	entries := l.entries()
	if l.progress() != "started proposed proposed proposed " || !(0 < entries[1].Sure && entries[1].Sure <= entries[2].Sure && entries[2].Sure <= entries[3].Sure) {
		t.Fatalf("the photos are %+v", entries)
	}
	want := map[string]*scene.Segmentation{}
	for i, e := range entries[1:] {
		l.paint(1+i, `wet, "grass"`, 200)
		l.edit(segmented{ID: e.ID}, `"action": "done"`)
		want[strings.TrimSuffix(filepath.Base(e.Name), ".png")] = sure.Get(a.Photos.Full(t.Context(), sure.Get(a.Photos.Get(t.Context(), e.ID))))
	}
	if got := dataset.DescribeOrigins(l.report().Origins); got != "Model-labelled: 6 proposed by a model; 4 painted or corrected by a person." {
		t.Error(got)
	}

	for format, photos := range map[string]int{labelling.COCO: 3, labelling.YOLO: 3, labelling.Masks: 4} {
		dir := filepath.Join(t.TempDir(), "set")
		sure.OK(t, dataset.Unpack(t.Context(), saved(t, format, l.get(l.api+"/files/"+format).ok()), dir, nil))
		set := sure.Get(dataset.Open(dir))
		report := sure.Get(set.Report(t.Context(), 1, nil))
		if report.Photos != photos || len(report.Skipped) > 0 || report.Origins[dataset.Proposed] != 6 || report.Classes[1].Instances != 6 || report.Classes[2].HasInstances() {
			t.Errorf("%s has %+v", format, report)
		}
		for i, item := range set.Items {
			got, wrong := sure.Get(set.Examples(set.Items, set.Classes).Load(i)).Truth.Labels, 0
			full := want[strings.TrimSuffix(filepath.Base(item.Name), ".jpg")]
			if full == nil { // only what was painted is known
				if values := slices.Compact(slices.Sorted(slices.Values(got.Pix))); !slices.Equal(values, []uint8{2, scene.Void}) {
					t.Errorf("the started photo %s has the labels %v", started.ID, values)
				}
				continue
			}
			for j, label := range full.Labels.Pix {
				if got.Pix[j] != label {
					wrong++
				}
			}
			if wrong > 0 && format != labelling.YOLO || wrong > len(got.Pix)/500 {
				t.Errorf("%s: %d pixels of %s have changed", format, wrong, item.Name)
			}
		}
		if format == labelling.COCO {
			t.Run("pycocotools", func(t *testing.T) {
				const script = "import sys; from pycocotools.coco import COCO; c = COCO(sys.argv[1])\n" +
					"print(sorted(a['origin'] for a in c.anns.values() if c.annToMask(a).sum() == a['area'] > 0))"
				out := string(testenv.Python(t, script, filepath.Join(dir, "instances.json")))
				if strings.Count(out, "model-proposed") != 6 || strings.Count(out, "person") != 3 {
					t.Error(out)
				}
			})
		}
	}
}

func TestABatchBecomesASetWithOrWithoutItsResults(t *testing.T) {
	a := startToy(t).working()
	b := a.batch(streets(t, 2)...)
	a.await(b.ID)
	a.edit(a.open(b, 2), `"action": "class", "instances": [1], "class": "truck"`)
	blank, full := a.labelling(a.post(batchAPI(b)+"/dataset", `{}`)), a.labelling(a.post(batchAPI(b)+"/dataset", `{"results": true}`))
	a.do(http.MethodDelete, batchAPI(b), "", nil).ok()
	if blank.progress() != "unlabelled unlabelled " || len(blank.report().Classes) != 1 || full.progress() != "proposed started " {
		t.Errorf("the sets are %s and %s", blank.progress(), full.progress())
	}
	if got := describeInstances(decoded[segmented](a.get(full.photo(1).api())).Instances); got != "truck 1, car 2, " {
		t.Error(got)
	}
	a.get(blank.photo(0).api() + "/view/preview.jpg").picture()
}

func (a *site) withSAM() *site {
	a.Engine.Home.SAMFile, a.Engine.Home.Precision = testenv.SAM(a.t), simd.Quantised()
	return a
}

func near(box [4]int, want image.Rectangle) bool {
	got := image.Rect(box[0], box[1], box[0]+box[2], box[1]+box[3])
	return want.Inset(3).In(got) && got.In(want.Inset(-3))
}

func TestClicksRedrawOneObjectAndAreUndoneOneByOne(t *testing.T) {
	a := startToy(t).withSAM()
	s := a.segment(toyStreet(1))
	const first, second = `{"x": 60, "y": 75}`, `{"x": 130, "y": 80}`
	a.post(s.api()+"/edits", `{"action": "click", "class": "bus", "refine": true, "clicks": [`+first+`]}`).refused(409, "no object to refine")
	a.post(s.api()+"/edits", `{"action": "click", "class": "bus", "clicks": [{"x": 240, "y": 0}]}`).refused(400, "not on the photo")
	for _, c := range []struct {
		edit, instances string
		box             image.Rectangle
	}{
		{`"action": "click", "class": "bus", "box": [20, 52, 80, 48]`, "bus 3, car 1, ", redCar},
		{`"action": "click", "class": "bus", "box": [20, 52, 80, 48], "reading": 1, "refine": true`, "bus 3, car 1, ", redCar},
		{`"action": "undo"`, "car 1, car 2, ", yellowCar},
		{`"action": "click", "class": "bus", "clicks": [` + first + `]`, "bus 4, car 1, ", redCar},
		{`"action": "click", "class": "bus", "refine": true, "clicks": [` + first + "," + second + `]`, "bus 4, ", redCar.Union(yellowCar)},
		{`"action": "undo"`, "bus 4, car 1, ", redCar},
		{`"action": "precise"`, "bus 4, car 1, ", redCar},
	} {
		v := a.edit(s, "%s", c.edit)
		if got := describeInstances(v.Instances); got != c.instances || !near(v.Instances[0].Box, c.box) {
			t.Fatalf("%s gave %+v", c.edit, v.Instances)
		}
	}

	photo := field{"photo", "a.png", pngOf(t, toyStreet(1))}
	mask := a.send("POST", "/api/v1/mask", photo, field{"point", "", []byte("60,75")}, field{"not", "", []byte("130, 80")}).picture().(*image.Gray)
	if mask.Rect != toyStreet(1).Rect || mask.GrayAt(25, 95).Y != 255 || mask.GrayAt(150, 90).Y != 0 {
		t.Error("the mask is not the red car's")
	}
	a.send("POST", "/api/v1/mask?box=1,2,3", photo).refused(400, "x,y,w,h")
}

func TestPreciseOutlinesFollowThePhoto(t *testing.T) {
	a := startToy(t).withSAM().working()
	photo := field{"photo", "a.png", pngOf(t, toyStreet(2))}
	b := a.batch(photo, field{"precise", "", []byte("true")})
	a.await(b.ID)
	plain := decoded[segmented](a.send("POST", "/api/v1/segment", photo))
	precise := decoded[segmented](a.send("POST", "/api/v1/segment?precise=true", photo))
	if len(precise.Instances) != 2 || slices.Equal(precise.Instances, plain.Instances) || precise.Instances[0].ID != 1 || precise.Instances[0].Score < precise.Instances[1].Score {
		t.Fatalf("got %+v, from %+v", precise.Instances, plain.Instances)
	}
	if i := slices.IndexFunc(precise.Instances, func(i export.Instance) bool {
		return near(i.Box, image.Rectangle{redCar.Min.Mul(2), redCar.Max.Mul(2)})
	}); i < 0 {
		t.Errorf("none of %+v is the red car", precise.Instances)
	}
	if inBatch := decoded[segmented](a.get(a.open(b, 1).api())); !slices.Equal(inBatch.Instances, precise.Instances) {
		t.Errorf("a batch has %+v", inBatch.Instances)
	}
}

func TestASetOfBoxesOffersToMakeMasks(t *testing.T) {
	a := startToy(t).withSAM().working()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	sure.OK(t, archive.AddFS(fstest.MapFS{"images/a.png": {Data: pngOf(t, toyStreet(1))}, "labels/a.txt": {Data: []byte("0 0.25 0.633 0.333 0.4")}}))
	sure.OK(t, archive.Close())
	b := webtest.New(t, a.handler)
	b.Open("/datasets")
	b.Upload("[name=zip]", saved(t, "boxes.zip", file.Bytes()))
	b.WaitText("#boxes", "1 photo has boxes")
	b.Click("#make-masks")
	b.WaitText("#origins", "Model-labelled: 1 drawn by Segment Anything from boxes")
	b.Wait(`document.querySelector("#train")`)
}
