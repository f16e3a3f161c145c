package export

import (
	"bytes"
	"encoding/csv"
	"errors"
	"image"
	"io"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
)

// perfect returns the segmentation that equals a truth.
func perfect(truth scene.Truth) *scene.Segmentation {
	s := &scene.Segmentation{Classes: scene.Cityscapes(), Labels: truth.Labels, Owners: truth.Owners}
	for i, object := range truth.Objects {
		s.Instances = append(s.Instances, scene.Instance{ID: i + 1, Class: object.Class, Score: 1 / float64(i+1)})
	}
	for i, id := range s.Owners.Pix {
		x, y := i%s.Owners.W, i/s.Owners.W
		if id != 0 {
			instance := &s.Instances[id-1]
			instance.Area, instance.Box = instance.Area+1, instance.Box.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return s
}

// tiny has a road, a car in two pieces that touches both ends of the map, and a person.
func tiny() *scene.Segmentation {
	return perfect(scene.Truth{
		Labels:  scene.LabelMap{W: 4, H: 2, Pix: []uint8{13, 13, 11, 0, 13, 0, 0, 13}},
		Owners:  scene.InstanceMap{W: 4, H: 2, Pix: []uint16{1, 1, 2, 0, 1, 0, 0, 1}},
		Objects: []scene.Object{{Class: 13}, {Class: 11}},
	})
}

func written(t *testing.T, write func(io.Writer) error) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestPicturesHoldTheLabels(t *testing.T) {
	s, got := tiny(), map[string]image.Image{}
	s.Owners.Pix[2], s.Instances = 300, []scene.Instance{{ID: 300}, {ID: 1}}
	for _, file := range Files("a", image.NewRGBA(image.Rect(0, 0, 4, 2)), s)[:3] {
		picture, _, err := image.Decode(bytes.NewReader(written(t, file.Write)))
		if err != nil || picture.Bounds().Size() != image.Pt(4, 2) {
			t.Fatalf("%s: %v", file.Name, err)
		}
		got[file.Name] = picture
	}
	if classes := got["a.classes.png"].(*image.Paletted); !bytes.Equal(classes.Pix, s.Labels.Pix) {
		t.Errorf("classes %v", classes.Pix)
	}
	if id := got["a.instances.png"].(*image.Gray16).Gray16At(2, 0).Y; id != 300 {
		t.Errorf("instance %d", id)
	}
	const bitDepth = 24 // its offset in a PNG
	if depth := written(t, func(w io.Writer) error { return Labels(w, s.Labels, nil) })[bitDepth]; depth != 8 {
		t.Errorf("%d bits a pixel", depth)
	}
}

func TestJSON(t *testing.T) {
	s := tiny()
	text := func() string { return string(written(t, func(w io.Writer) error { return JSON(w, s) })) }
	for _, want := range []string{`{"id":2,"class":"person","score":0.5,"box":[2,0,1,1],"area":1}`, `"road":0.375`} {
		if !strings.Contains(text(), want) {
			t.Errorf("%s lacks %s", text(), want)
		}
	}
	s.Instances = nil
	if !strings.HasPrefix(text(), `{"instances":[],`) {
		t.Errorf("without instances: %s", text())
	}
}

func TestSummary(t *testing.T) {
	classes := scene.Cityscapes()
	meta := photo.Meta{Time: time.Date(2021, 6, 5, 14, 30, 15, 0, time.UTC), Position: &photo.Position{Latitude: -33.86, Longitude: 151.2}}
	lines := linesOf(
		Line{`=1+"x", 🚗.jpg`, meta, NewResult(tiny()).Shares, NewResult(tiny()).Counts(), nil},
		Line{Name: "../<script>.jpg", Meta: photo.Meta{Heading: new(90.0), Projection: scene.Equirectangular}, SkyViewFactor: new(0.5)},
	)
	rows, err := csv.NewReader(bytes.NewReader(written(t, Summaries(scene.Classes{classes[0], classes[13]}, lines)[0].Write))).ReadAll()
	want := [][]string{
		{"photo", "time", "latitude", "longitude", "share_road", "share_car", "count_car", "projection", "sky_view_factor", "heading"},
		{`'=1+"x", 🚗.jpg`, "2021-06-05 14:30:15", "-33.860000", "151.200000", "0.375000", "0.500000", "1", "flat", "", ""},
		{"../<script>.jpg", "", "", "", "0.000000", "0.000000", "0", "equirectangular", "0.500000", "90.000000"},
	}
	if err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("got %q, %v", rows, err)
	}
}

func save(t *testing.T, files ...File) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range files {
		if err := disk.Write(filepath.Join(dir, file.Name), file.Write); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestPycocotoolsReadsTheMasks(t *testing.T) {
	results := []*scene.Segmentation{tiny(), perfect(synth.Scene(1).Truth)}
	dir := save(t,
		File{"0.png", func(w io.Writer) error { return Instances(w, results[0]) }},
		File{"1.png", func(w io.Writer) error { return Instances(w, results[1]) }},
		File{"coco.json", func(w io.Writer) error {
			return COCO(w, scene.Cityscapes(), func(add func(Row) error) error {
				return errors.Join(add(NewRow("0.png", photo.Meta{}, results[0], COCOFormat)), add(Row{Name: "lost.png", Problem: "damaged"}),
					add(NewRow("1.png", photo.Meta{}, results[1], COCOFormat)))
			})
		}})
	testenv.Python(t, `
import os, sys, numpy as np
from PIL import Image
from pycocotools import coco, mask
os.chdir(sys.argv[1])
data = coco.COCO("coco.json")
assert [data.cats[a["category_id"]]["name"] for a in data.imgToAnns[1]] == ["car", "person"]
for image in data.imgs.values():
    ids = np.array(Image.open(image["file_name"]))
    assert len(data.imgToAnns[image["id"]]) == ids.max()
    for n, a in enumerate(data.imgToAnns[image["id"]], 1):
        assert (data.annToMask(a) == (ids == n)).all()
        assert mask.area(a["segmentation"]) == a["area"] and list(mask.toBbox(a["segmentation"])) == a["bbox"]
`, dir)
}

func TestCityscapesScriptsReadTheResults(t *testing.T) {
	files, err := Cityscapes("city/my street", tiny())
	if err != nil {
		t.Fatal(err)
	}
	got := testenv.Python(t, `
import os, sys, numpy as np
from PIL import Image
from cityscapesscripts.evaluation.evalInstanceLevelSemanticLabeling import args, readPredInfo
args.predictionPath = sys.argv[1]
print(*np.array(Image.open(sys.argv[1] + "/city/my street.png")).ravel())
for name, info in readPredInfo(sys.argv[1] + "/city/my street.txt", args).items():
    print(info["labelID"], info["conf"], *np.flatnonzero(Image.open(name).convert("L")))
`, save(t, files...))
	if want := "26 26 24 7 26 7 7 26\n26 1.0 0 1 4 7\n24 0.5 2\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCityscapesRefusesOtherClasses(t *testing.T) {
	if _, err := Cityscapes("a", &scene.Segmentation{Classes: scene.Classes{{Name: "boat"}}}); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("got %v", err)
	}
}

func TestNumPyReadsTheMarginals(t *testing.T) {
	scores := scene.NewScores(70, 2, 3)
	for i := range 2 * 70 * 3 {
		scores.Data[scores.Index(i/3%70, i/3/70, i%3)] = float32(i)
	}
	testenv.Python(t, `
import sys, numpy as np
q = np.load(sys.argv[1] + "/q.npy")
assert q.dtype == np.float32 and np.array_equal(q, np.arange(420).reshape(2, 70, 3))
`, save(t, File{"q.npy", func(w io.Writer) error { return Marginals(w, scores) }}))
}

func BenchmarkFiles(b *testing.B) {
	example := synth.Scene(1)
	for _, file := range Files("", example.Photo, perfect(example.Truth)) {
		b.Run(file.Name[1:], func(b *testing.B) {
			for b.Loop() {
				if err := file.Write(io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
