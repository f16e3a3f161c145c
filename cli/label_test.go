package cli_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"streetcut/data/dataset"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// diamond returns a photo of 200×100 with one whose box is 20,10,80,80, and which fills half of it.
func diamond() image.Image {
	photo := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(photo, photo.Rect, image.White, image.Point{}, draw.Src)
	for y := 10; y < 90; y++ {
		reach := 40 - max(y-49, 50-y)
		draw.Draw(photo, image.Rect(60-reach, y, 60+reach, y+1), image.NewUniform(color.RGBA{200, 30, 30, 255}), image.Point{}, draw.Src)
	}
	return photo
}

func isDiamonds(area int) bool { return area > 2900 && area < 3400 }

func TestMaskWritesTheObjectAtThePhotosSize(t *testing.T) {
	testenv.SAM(t)
	d := newDesk(t)
	d.draw("a.png", diamond())
	for _, prompt := range []string{"--box 20,10,80,80", "--point 60.5,50 --point 60,30 --not 150,50"} {
		d.run(0, "mask @a.png --out @out/mask.png "+prompt)
		mask := sure.Get(png.Decode(bytes.NewReader(d.read("out/mask.png")))).(*image.Gray)
		if area := bytes.Count(mask.Pix, []byte{255}); mask.Rect != diamond().Bounds() || !isDiamonds(area) || area+bytes.Count(mask.Pix, []byte{0}) != len(mask.Pix) {
			t.Errorf("%s: %d pixels of %v", prompt, area, mask.Rect)
		}
	}
	for says, command := range map[string]string{
		"give a box":       "@a.png --out @b.png",
		"which is 200×100": "@a.png --out @b.png --point 200,5",
		"at least a pixel": "@a.png --out @b.png --box 50,50,-9,9",
		"must be x,y":      "@a.png --out @b.png --point NaN,1",
		"the photo itself": "@a.png --out @a.png --point 1,1",
		"gone.png: no":     "@gone.png --out @b.png --point 1,1",
		"sam-vit-base":     "@a.png --out @b.png --point 1,1 --sam " + testenv.Backbone(t),
	} {
		if _, stderr := d.run(1, "mask "+command); !strings.Contains(stderr, says) {
			t.Errorf("%s: %s", command, stderr)
		}
	}
}

func TestLabelMakesMasksOfBoxesAndGoesOnWhereItStopped(t *testing.T) {
	testenv.SAM(t)
	d := newDesk(t)
	d.put("boxes/classes.txt", []byte("kite"))
	for _, name := range []string{"train/a", "val/a"} {
		d.draw("boxes/images/"+name+".png", diamond())
		d.put("boxes/labels/"+name+".txt", []byte("0 0.3 0.5 0.4 0.8"))
	}
	for _, command := range []string{"train @boxes --out @m", "eval @boxes"} {
		if _, stderr := d.run(1, command); !strings.Contains(stderr, "streetcut label") {
			t.Errorf("%s: %s", command, stderr)
		}
	}
	if _, stderr := d.run(0, "dataset add @boxes"); !strings.Contains(stderr, "2 photos have boxes") {
		t.Error(stderr)
	}
	says := func(want string) {
		t.Helper()
		if stdout, _ := d.run(0, "label @boxes --out @masks"); !strings.Contains(stdout, want) {
			t.Errorf("got %q, want %q", stdout, want)
		}
	}
	says("2 photos labelled")
	says("2 already done")
	check(t, os.Remove(d.path("masks/val/masks/a.png")))
	says("1 already done")
	check(t, os.Chtimes(d.path("boxes/labels/train/a.txt"), time.Time{}, time.Now().Add(time.Second)))
	says("1 already done")

	// A photo of the same name comes and goes.
	d.draw("boxes/images/train/0/a.png", image.NewRGBA(image.Rect(0, 0, 9, 9)))
	d.put("boxes/labels/train/0/a.txt", nil)
	says("2 photos labelled")
	if photos := found(d.path("masks/train/images/*")); len(photos) != 2 || bytes.Equal(d.read(photos[0]), d.read(photos[1])) {
		t.Errorf("the photos are %v", photos)
	}
	check(t, errors.Join(os.RemoveAll(d.path("boxes/images/train/0")), os.RemoveAll(d.path("boxes/labels/train/0"))))
	says("1 already done")

	report := sure.Get(sure.Get(dataset.Open(d.path("masks"))).Report(t.Context(), 1, nil))
	if kites := report.Classes[1]; report.Training != 1 || report.Validation != 1 || kites.Instances != 2 || !isDiamonds(int(kites.Pixels/2)) || report.Origins[dataset.FromBox] != 2 {
		t.Errorf("the set is %+v", report)
	}
	for says, command := range map[string]string{"lies in the data set": "@boxes --out @boxes/masks", "holds other files": "@boxes --out @home", "has no boxes": "@masks --out @more"} {
		if _, stderr := d.run(1, "label "+command); !strings.Contains(stderr, says) {
			t.Errorf("%s: %s", command, stderr)
		}
	}
}
