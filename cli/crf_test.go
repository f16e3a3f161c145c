package cli_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"streetcut/app/refine"
	"streetcut/data/photo"
	"streetcut/pipeline/testenv"
)

// roughDesk has photos/NAME.png and masks/NAME.png, of which a fifth of the pixels are wrong. It needs no backbone.
func roughDesk(t *testing.T, names ...string) (d desk, truth []uint8) {
	t.Setenv("STREETCUT_BACKBONE", "absent")
	d, r := desk{t, t.TempDir()}, rand.New(rand.NewPCG(1, 2))
	picture, truth := testenv.Patches(90, 60, 4, r)
	mask := image.NewGray(picture.Rect)
	for i, label := range truth {
		mask.Pix[i] = label
		if r.IntN(5) == 0 {
			mask.Pix[i] = uint8(r.IntN(4))
		}
	}
	for _, name := range names {
		d.draw("photos/"+name+".png", picture)
		d.draw("masks/"+name+".png", mask)
	}
	return d, truth
}

func (d desk) checkLabels(name string, truth []uint8) {
	d.Helper()
	labels, _, err := image.Decode(bytes.NewReader(d.read(name)))
	if err != nil || !bytes.Equal(labels.(*image.Paletted).Pix, truth) {
		d.Errorf("%s is not the truth: %v", name, err)
	}
}

func TestCRFCleansARoughMaskAndTracesTheSolve(t *testing.T) {
	d, truth := roughDesk(t, "a")
	for solver, bounded := range map[string]bool{"nonconvex": false, "meanfield": false, "convex": true, "nonconvex --start convex": true} {
		out, _ := d.run(0, "crf @photos/a.png @masks/a.png --out @a.png --confidence 0.7 --bilateral 10,80,13 --spatial 0 --marginals @q.npy --trace @t.csv --json --solver "+solver)
		d.checkLabels("a.png", truth)
		var report refine.Report
		rows, err := csv.NewReader(bytes.NewReader(d.read("t.csv"))).ReadAll()
		if err != nil || json.Unmarshal([]byte(out), &report) != nil || len(rows) < report.Iterations+2 {
			t.Fatalf("%s: %v, %d rows, %s", solver, err, len(rows), out)
		}
		last, _ := strconv.ParseFloat(rows[len(rows)-1][7], 64)
		if (report.Bound != nil) != bounded || bounded && *report.Bound > report.Energy+0.1 || last < report.Energy-0.1 || last > report.Energy+0.1 {
			t.Errorf("%s: %s; the trace ends at %g", solver, out, last)
		}
		if !bytes.Contains(d.read("q.npy")[:128], []byte("(60, 90, 4")) {
			t.Errorf("%s: the marginals start %q", solver, d.read("q.npy")[:128])
		}
	}
}

func TestCRFPairsFoldersByNameAndGoesOn(t *testing.T) {
	d, truth := roughDesk(t, "a", "deep/b")
	d.put("photos/alone.png", d.read("photos/a.png"))
	out, errs := d.run(1, "crf @photos @masks --out @refined --confidence 0.7 --bilateral 10,80,13 --spatial 0 --json")
	d.checkLabels("refined/a.png", truth)
	d.checkLabels("refined/deep/b.png", truth)
	if !strings.Contains(errs, "alone.png: there is no") || !strings.Contains(errs, "1 of 3") || strings.Count(out, `"photo"`) != 2 {
		t.Errorf("got %s%s", out, errs)
	}
}

func TestCRFFindsTheSettingsThatMatchATruth(t *testing.T) {
	d, truth := roughDesk(t, "a", "deep/b", "unscored")
	for _, name := range []string{"a", "deep/b"} {
		d.draw("truths/"+name+".png", &image.Gray{Pix: truth, Stride: 90, Rect: image.Rect(0, 0, 90, 60)})
	}
	out, _ := d.run(0, "crf @photos @masks --tune @truths --confidence 0.99 --out @refined --json")
	var tuned refine.Tuned
	if err := json.NewDecoder(strings.NewReader(out)).Decode(&tuned); err != nil || tuned.Photos != 2 || tuned.MIoU != 1 || tuned.AtStart == 1 || tuned.NoCRF > 0.8 {
		t.Errorf("got %s", out)
	}
	d.checkLabels("refined/unscored.png", truth)
	if out, _ = d.run(0, "crf @photos/a.png @masks/a.png --tune @truths/a.png"); !strings.Contains(out, "On 1 photo, --bilateral ") {
		t.Errorf("got %s", out)
	}
}

func TestCRFReadsEveryFormat(t *testing.T) {
	d := desk{t, t.TempDir()}
	upright, err := photo.Read(sample("alpha.webp"))
	if err != nil {
		t.Fatal(err)
	}
	deep := image.NewNRGBA64(upright.Rect) // its white quarter stays transparent
	indexed := image.NewPaletted(upright.Rect, color.Palette{color.Transparent, upright.At(0, 0), upright.At(64, 0), upright.At(0, 32)})
	for _, dst := range []draw.Image{deep, indexed} {
		draw.Draw(dst, upright.Rect, upright, image.Point{}, draw.Src)
		draw.Draw(dst, image.Rect(64, 32, 128, 64), image.Transparent, image.Point{}, draw.Src)
	}
	same := map[string]image.Image{"deep.png": deep, "indexed.gif": indexed, "plain.bmp": upright}
	for name, picture := range same {
		d.draw("photos/"+name, picture)
	}
	names := strings.Fields("PROGRESSIVE.JPG CMYK.JPG ALPHA.WEBP TURNED2.AVIF TURNED5.HEIC TURNED6.TIFF TURNED8.JPG")
	for _, name := range names {
		d.put("photos/"+name, d.read(sample(strings.ToLower(name))))
	}
	// The mask has the four quarters, but their corner is not in the middle.
	quarters := func(corner image.Point) *image.Gray {
		mask := image.NewGray(upright.Rect)
		for i := range mask.Pix {
			mask.Pix[i] = uint8(min(i%128/corner.X, 1) + 2*min(i/128/corner.Y, 1))
		}
		return mask
	}
	names = slices.AppendSeq(names, maps.Keys(same))
	for _, name := range names {
		d.draw("masks/"+name+".png", quarters(image.Pt(70, 28)))
	}
	d.run(0, "crf @photos @masks --out @out --confidence 0.7 --spatial 0 --bilateral 10,80,40")
	for _, name := range names {
		d.checkLabels("out/"+strings.TrimSuffix(name, filepath.Ext(name))+".png", quarters(image.Pt(64, 32)).Pix)
	}
}

func TestCRFRefusesInOneLine(t *testing.T) {
	d, _ := roughDesk(t, "a")
	const one = "@photos/a.png @masks/a.png --out "
	for words, want := range map[string]string{
		one + "@masks/a.png":                 "would be overwritten",
		one + "@a.jpg":                       "must end in .png",
		one + "@a.png --trace @a.png":        "would be overwritten",
		one + "@a.png --bilateral 10,80":     "w,σxy,σrgb",
		one + "@a.png --spatial 3,0":         "σ is 0",
		one + "@a.png --iterations 0":        "from 1 to",
		one + "@a.png --confidence 0":        "above 0",
		one + "@a.png --confidence 0.2":      "above 0.25",
		one + "@t.png --tune @t.png":         "t.png",
		"@photos/a.png @masks/a.png":         "--out",
		one + "@a.png --solver graphcut":     "must be one of",
		"@photos @masks --out @masks":        "holds the inputs",
		"@photos @masks/a.png --out @x":      "not a folder",
		"@photos/a.png @masks --out @a.png":  "a folder of photos",
		"@fotos @masks --out @refined":       "fotos: no such file",
		"@photos/a.png @no.npy --out @a.png": "no.npy",
	} {
		if _, errs := d.run(1, "crf "+words); !strings.Contains(errs, want) || strings.Count(errs, "\n") != 1 {
			t.Errorf("%s: got %q, want %q", words, errs, want)
		}
	}
}

func TestMeanFieldGivesPydensecrfsLabels(t *testing.T) {
	d := desk{t, t.TempDir()}
	picture, unary := testenv.Shared(t, "data/msrc/tree.png"), testenv.Shared(t, "data/msrc/tree.unary.npy")
	d.run(0, "crf "+picture+" "+unary+" --out @a.png --solver meanfield --bilateral 10,80,13 --spatial 3,3 --unary-kind energies")
	same := testenv.Python(t, `
import sys, numpy as np, pydensecrf.densecrf as dcrf
from PIL import Image
unary = np.load(sys.argv[2]).astype(np.float32)
height, width, labels = unary.shape
crf = dcrf.DenseCRF2D(width, height, labels)
crf.setUnaryEnergy(unary.reshape(-1, labels).T.copy())
crf.addPairwiseGaussian(sxy=3, compat=3)
crf.addPairwiseBilateral(sxy=80, srgb=13, rgbim=np.array(Image.open(sys.argv[1]).convert("RGB")), compat=10)
print(np.mean(np.argmax(crf.inference(5), 0) == np.asarray(Image.open(sys.argv[3])).ravel()), end="")`, picture, unary, d.path("a.png"))
	if share, _ := strconv.ParseFloat(string(same), 64); share < 0.995 {
		t.Errorf("%s of the labels are the same", same)
	}
}
