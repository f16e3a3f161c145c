package cli_test

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"slices"
	"strings"
	"testing"

	"streetcut/data/npy"
	"streetcut/pipeline/testenv/sure"
)

func (d desk) array(name string, values []uint8, shape ...int) {
	d.write(name, func(w io.Writer) error { return npy.WriteIntegers(w, values, shape...) })
}

func TestCRFFollowsADepthMap(t *testing.T) {
	d, truth := roughDesk(t, "a")
	depth := image.NewGray16(image.Rect(0, 0, 90, 60))
	for i, label := range truth {
		depth.SetGray16(i%90, i/90, color.Gray16{Y: 40000 + 20*uint16(label)}) // which 8 bits would not tell apart
	}
	d.draw("photos/a.png", image.NewGray(depth.Rect))
	d.draw("depths/a.png", depth)
	d.array("mu.npy", []uint8{0, 1, 1, 2, 1, 0, 1, 1, 1, 1, 0, 1, 2, 1, 1, 0}, 4, 4)
	out, _ := d.run(0, "crf @photos @masks --features @depths --out @out --confidence 0.6 --kernel w=9,x=40,y=30,g=9,f=4 --compatibility @mu.npy --start convex --json")
	d.checkLabels("out/a.png", truth)
	if strings.Contains(out, `"bound":null`) {
		t.Errorf("got %s", out)
	}
}

func TestCRFLabelsAVolume(t *testing.T) {
	d, truth := roughDesk(t, "a")
	mask, _, err := image.Decode(bytes.NewReader(d.read("masks/a.png")))
	sure.OK(t, err)
	d.array("volume.npy", truth, 6, 10, 90)
	d.array("rough.npy", mask.(*image.Gray).Pix, 6, 10, 90)
	d.run(0, "crf @volume.npy @rough.npy --out @labels.npy --labels 6 --confidence 0.4 --marginals @q.npy")
	labels, marginals := sure.Get(npy.NewReader(bytes.NewReader(d.read("labels.npy")))), sure.Get(npy.NewReader(bytes.NewReader(d.read("q.npy"))))
	if !bytes.HasSuffix(d.read("labels.npy"), truth) || !slices.Equal(labels.Shape, []int{6, 10, 90}) || !slices.Equal(marginals.Shape, []int{6, 10, 90, 6}) {
		t.Errorf("the labels are not the truth, or the shapes are %v and %v", labels.Shape, marginals.Shape)
	}
}

func TestCRFNamesWhatIsWrongWithAGeneralModel(t *testing.T) {
	d, truth := roughDesk(t, "a")
	d.array("volume.npy", truth, 6, 10, 90)
	d.array("narrow.npy", truth, 90, 60)
	d.array("skewed.npy", []uint8{0, 1, 1, 1, 2, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 0}, 4, 4)
	const one = "@photos/a.png @masks/a.png --out @a.png "
	for words, want := range map[string]string{
		one + "--kernel w=1,z=3":                               `has "z", but these inputs have only`,
		one + "--kernel 5,3":                                   "must be like",
		one + "--kernel w=1,xy=0":                              "must be above 0",
		one + "--features @volume.npy":                         "the features are 6×10×90",
		one + "--compatibility @skewed.npy":                    "must be symmetric",
		one + "--compatibility @narrow.npy":                    "must be 4×4",
		one + "--labels 3":                                     "the mask has 4 values",
		"@photos/a.png @narrow.npy --out @a.png":               "swapped",
		"@volume.npy @volume.npy --out @a.png":                 "write them to a .npy",
		"@volume.npy @narrow.npy --out @a.npy":                 "the same one to three axes",
		"@volume.npy @volume.npy --out @a.npy --spatial 3,3":   "need a photo",
		"@volume.npy @volume.npy --out @volume.npy --labels 4": "would be overwritten",
	} {
		if _, errs := d.run(1, "crf "+words); !strings.Contains(errs, want) {
			t.Errorf("%s: got %s", words, errs)
		}
	}
	d.run(0, "crf @photos/a.png @narrow.npy --out @a.png --stretch")
}
