package cli_test

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/data/cityscapes"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
)

func (d desk) result(stem string) (r export.Result) {
	d.Helper()
	if err := json.Unmarshal(d.read(stem+".json"), &r); err != nil || r.Instances == nil {
		d.Fatalf("%s: %+v, %v", stem, r, err)
	}
	return r
}

func (d desk) checkSize(stem string, want image.Point) {
	d.Helper()
	for _, suffix := range []string{".classes.png", ".instances.png", ".overlay.jpg"} {
		data := d.read(stem + suffix)
		c, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil || image.Pt(c.Width, c.Height) != want || bytes.Contains(data, []byte("Exif\x00")) {
			d.Errorf("%s%s is %d×%d, want %v and no EXIF data (%v)", stem, suffix, c.Width, c.Height, want, err)
		}
	}
}

// summary returns the rows by their first cell.
func (d desk) summary(dir string) map[string][]string {
	d.Helper()
	rows, err := csv.NewReader(bytes.NewReader(d.read(dir + "/summary.csv"))).ReadAll()
	if err != nil {
		d.Fatal(err)
	}
	byName := map[string][]string{}
	for _, row := range rows[1:] {
		byName[row[0]] = row
	}
	return byName
}

// TestCRFReadsEveryFormat has the other formats, as it needs no backbone.
func TestSegmentShowsPhotosAsABrowserDoes(t *testing.T) {
	d := newDesk(t)
	d.put("in/TURNED.HEIC", d.read(sample("turned5.heic")))
	d.put("in/cmyk.jpg", d.read(sample("cmyk.jpg")))
	d.put("in/alpha.dat", d.read(sample("alpha.webp")))
	d.run(0, "segment @in --out @out")
	for _, stem := range []string{"out/TURNED", "out/cmyk", "out/alpha"} {
		d.checkSize(stem, image.Pt(128, 64))
		// Whatever tints it, an upright overlay has red above blue, and white beside that.
		overlay, _ := photo.Read(d.path(stem + ".overlay.jpg"))
		if red, blue, white := overlay.RGBAAt(32, 16), overlay.RGBAAt(32, 48), overlay.RGBAAt(96, 48); red.R < 100 || blue.B < 100 || white.G < 120 {
			t.Errorf("%s has %v above %v, beside %v", stem, red, blue, white)
		}
	}
}

func TestSegmentTakesAnySize(t *testing.T) {
	d := newDesk(t)
	sizes := map[string]image.Point{"huge.jpg": {8000, 6000}, "panorama.jpg": {6000, 500}, "dot.png": {1, 1}, "strip.jpg": {16, 4000}}
	for name, size := range sizes {
		d.draw("in/"+name, image.NewGray(image.Rectangle{Max: size}))
	}
	d.run(0, "segment @in --out @out")
	for name, size := range sizes {
		d.checkSize("out/"+name[:len(name)-4], size)
	}
	if found := d.result("out/dot").Instances; len(found) > 0 {
		t.Errorf("one pixel holds %+v", found)
	}
}

func TestSegmentNamesBadFilesAndGoesOn(t *testing.T) {
	d := newDesk(t)
	good := d.read(sample("located.jpg"))
	d.draw("in/wide.bmp", image.NewGray(image.Rect(0, 0, 1, 1)))
	wide := d.read("in/wide.bmp")
	binary.LittleEndian.PutUint64(wide[18:], 20000|6001<<32)
	const strange = `=1+"<script>'🚗 ..\x`
	for name, data := range map[string][]byte{
		"wide.bmp": wide, "heavy.jpg": good, "cut.jpg": good[:len(good)-200], "empty.jpg": nil, "paper.jpg": []byte("%PDF-1.7\n"),
		strange + "/a.jpg": good, strange + "/A.png": good,
	} {
		d.put("in/"+name, data)
	}
	if err := os.Truncate(d.path("in/heavy.jpg"), photo.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	_, stderr := d.run(1, "segment @in @missing.jpg --out @out")
	for name, cause := range map[string]string{
		"wide.bmp": "120 megapixels", "heavy.jpg": "100 MB", "cut.jpg": "truncated", "empty.jpg": "empty", "paper.jpg": "PDF", "missing.jpg": "no such file",
	} {
		_, after, _ := strings.Cut(stderr, name+": ")
		if line, _, _ := strings.Cut(after, "\n"); !strings.Contains(line, cause) {
			t.Errorf("nothing says %q of %s:\n%s", cause, name, stderr)
		}
	}
	for _, stem := range []string{strange + "/a.jpg", strange + "/A.png"} {
		d.checkSize("out/"+stem, image.Pt(128, 64))
	}
	rows := d.summary("out")
	if row := rows["'"+strange+"/a.jpg"]; len(rows) != 2 || row == nil || strings.Join(row[1:4], ",") != "2021-06-05 14:30:15,-33.860000,-70.650000" {
		t.Errorf("summary: %q", rows)
	}
	for command, says := range map[string]string{
		"@in/paper.jpg": "paper.jpg: the file is a PDF", "@out": "no photos", "@in --instances=-1": "--instances",
		"@in --format cityscapes --summary-only": "choose one", "@in --model @in/paper.jpg": "paper.jpg",
	} {
		if _, stderr := d.run(1, "segment --out @other "+command); !strings.Contains(stderr, says) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: want one line that says %q, got %q", command, says, stderr)
		}
	}
}

func TestSegmentDoesAgainWhatAModelOrASettingChanges(t *testing.T) {
	d := newDesk(t)
	d.draw("in/a.png", synth.Scene(1).Photo)
	street, err := model.Street()
	if err != nil {
		t.Fatal(err)
	}
	d.write("same.safetensors", street.Write)
	other := street.Clone()
	other.Params[0].Data[0] += 0.01
	d.write("other.safetensors", other.Write)
	for _, step := range []struct {
		flags string
		kept  bool
	}{
		{"--summary-only", false}, {"--summary-only", true}, {"--summary-only --model @same.safetensors", true},
		{"--model @other.safetensors", false}, {"--model @other.safetensors --instances 1", false},
	} {
		stdout, _ := d.run(0, "segment @in --out @out "+step.flags)
		_, err := os.Stat(d.path("out/a.json"))
		if strings.Contains(stdout, "1 already done") != step.kept || (err != nil) != strings.HasPrefix(step.flags, "--summary-only") || len(d.summary("out")) != 1 {
			t.Errorf("%s: %s%v", step.flags, stdout, err)
		}
	}
	if found := d.result("out/a").Instances; len(found) != 1 {
		t.Errorf("asked for one instance, got %+v", found)
	}
}

func TestPycocotoolsLoadsWhatSegmentWrites(t *testing.T) {
	d := newDesk(t)
	d.draw("in/coco.png", synth.Scene(1).Photo)
	d.run(0, "segment @in --out @out --format coco")
	d.draw("in/sub/b.png", synth.Scene(2).Photo)
	d.run(0, "segment @in --out @out --format coco")
	got := testenv.Python(t, `
import contextlib, os, sys, numpy as np
from PIL import Image
from pycocotools import coco
os.chdir(sys.argv[1])
with contextlib.redirect_stdout(sys.stderr):
    data = coco.COCO("coco.json")
for image, stem in zip(data.imgs.values(), ["coco.png", "sub/b"]):
    ids, found = np.array(Image.open(stem + ".instances.png")), data.imgToAnns[image["id"]]
    assert len(found) == ids.max() > 0
    assert all((data.annToMask(a) == (ids == n)).all() for n, a in enumerate(found, 1))
    print(image["file_name"])
`, d.path("out"))
	if string(got) != "coco.png\nsub/b.png\n" {
		t.Errorf("photos: %s", got)
	}
}

// drawAsCityscapes saves a labelled photo in the benchmark's layout.
func (d desk) drawAsCityscapes(name string, e *scene.Example) {
	labels, instances := image.NewGray(e.Photo.Rect), image.NewGray16(e.Photo.Rect)
	for i, label := range e.Truth.Labels.Pix {
		if label == scene.Void {
			continue
		}
		id := cityscapes.LabelIDs[label]
		labels.Pix[i] = uint8(id)
		if e.Truth.Owners.Pix[i] > 0 {
			id = 1000*id + int(e.Truth.Owners.Pix[i])
		}
		binary.BigEndian.PutUint16(instances.Pix[2*i:], uint16(id))
	}
	d.draw("set/leftImg8bit/val/town/"+name+"_leftImg8bit.png", e.Photo)
	d.draw("set/gtFine/val/town/"+name+"_gtFine_labelIds.png", labels)
	d.write("set/gtFine/val/town/"+name+"_gtFine_instanceIds.png", func(w io.Writer) error { return png.Encode(w, instances) })
}

func TestEvalAgreesWithCityscapesScriptsOnWhatSegmentWrites(t *testing.T) {
	d := newDesk(t)
	for i := range 2 {
		d.drawAsCityscapes(fmt.Sprintf("town_%06d_000019", i), synth.Scene(uint64(i+1)))
	}
	d.run(0, "segment @set/leftImg8bit/val --out @out --format cityscapes")
	script, _ := filepath.Abs("testdata/score_results.py")
	theirs := testenv.Python(t, string(d.read(script)), d.path("set"), d.path("out"))
	ours, _ := d.run(0, "eval @set --json")

	var got, want metrics.Scores
	if json.Unmarshal([]byte(ours), &got) != nil || json.Unmarshal(theirs, &want) != nil || want.MIoU == 0 || want.MAP == 0 {
		t.Fatalf("nothing to compare:\n%s\n%s", ours, theirs)
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
	if !near(got.MIoU, want.MIoU) || !near(got.MAP, want.MAP) || !near(got.MAP50, want.MAP50) ||
		!maps.EqualFunc(got.IoU, want.IoU, near) || !maps.EqualFunc(got.AP, want.AP, near) || !maps.EqualFunc(got.AP50, want.AP50, near) {
		t.Errorf("eval:              %s\ncityscapesscripts: %s", ours, theirs)
	}
}
