package render

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"streetcut/pipeline/scene"
)

var grey = color.RGBA{100, 100, 100, 255}

func greyPhoto(w, h int) *image.RGBA {
	photo := image.NewRGBA(image.Rect(0, 0, w, h))
	draw.Draw(photo, photo.Rect, image.NewUniform(grey), image.Point{}, draw.Src)
	return photo
}

func TestOverlayTintsAndOutlines(t *testing.T) {
	example := &scene.Example{Photo: greyPhoto(9, 1), Truth: scene.Truth{
		Labels:  scene.LabelMap{W: 9, H: 1, Pix: []uint8{scene.Void, 0, 2, 1, 1, 1, 1, 1, 1}},
		Owners:  scene.InstanceMap{W: 9, H: 1, Pix: []uint16{0, 0, 0, 1, 1, 1, 2, 2, 2}},
		Sets:    [][]uint8{{0, 1}},
		Objects: make([]scene.Object, 2),
	}}
	out := Truth(example, scene.Classes{{Color: [3]uint8{228, 100, 100}}, {}})
	tinted, outlined := color.RGBA{156, 100, 100, 255}, color.RGBA{239, 239, 239, 255}
	for x, want := range map[int]color.RGBA{0: grey, 1: tinted, 2: tinted, 3: outlined, 5: outlined, 6: outlined} {
		if got := out.RGBAAt(x, 0); got != want {
			t.Errorf("pixel %d is %v, want %v", x, got, want)
		}
	}
	if a, b := out.RGBAAt(4, 0), out.RGBAAt(8, 0); a == b || a == outlined || b == outlined {
		t.Errorf("the instances are %v and %v inside", a, b)
	}
}

func TestPaletteIsDistinctAndStable(t *testing.T) {
	palette, seen := Palette(scene.MaxClasses), map[[3]uint8]bool{}
	for _, colour := range palette {
		seen[colour] = true
	}
	if len(seen) != scene.MaxClasses || Palette(3)[2] != palette[2] {
		t.Errorf("%d distinct colours", len(seen))
	}
}

func TestCutout(t *testing.T) {
	owners := scene.InstanceMap{W: 4, H: 1, Pix: []uint16{0, 2, 1, 2}}
	out := Cutout(greyPhoto(4, 1), owners, scene.Instance{ID: 2, Box: image.Rect(1, 0, 4, 1)})
	if out.Rect.Dx() != 3 || out.NRGBAAt(0, 0) != color.NRGBA(grey) || out.NRGBAAt(1, 0).A != 0 {
		t.Errorf("got %v", out)
	}
}

func TestThumbnail(t *testing.T) {
	for from, want := range map[image.Point]image.Point{{400, 100}: {40, 10}, {16, 4000}: {1, 40}, {3, 2}: {3, 2}} {
		if out := Thumbnail(greyPhoto(from.X, from.Y), 40, 40); out.Rect.Size() != want || out.RGBAAt(0, 0) != grey {
			t.Errorf("%v gives %v", from, out.Rect.Size())
		}
	}
}

func TestIDsGetColoursThatCanBeToldApart(t *testing.T) {
	for level, kept := range map[uint8]bool{1: false, 255: true} {
		classes := scene.Classes{{}, {Color: [3]uint8{level, level, level}}}
		if got := Distinct(classes); (got[1] == classes[1]) != kept || apart(got[0].Color, got[1].Color) < 0.3 {
			t.Errorf("0 and %d became %v", level, got)
		}
	}
}
