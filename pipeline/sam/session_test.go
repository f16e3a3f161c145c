package sam

import (
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv/sure"
)

// shapes returns a grey photo with a colour in each box.
func shapes(w, h int, boxes ...image.Rectangle) *image.RGBA {
	photo := image.NewRGBA(image.Rect(0, 0, w, h))
	draw.Draw(photo, photo.Rect, image.NewUniform(color.Gray{Y: 120}), image.Point{}, draw.Src)
	for i, box := range boxes {
		draw.Draw(photo, box, image.NewUniform(color.RGBA{uint8(230 - 100*i), uint8(30 + 100*i), 40, 255}), image.Point{}, draw.Src)
	}
	return photo
}

func iou(m *Mask, box image.Rectangle) float64 {
	area, both := 0, 0
	for i, level := range m.Picture().Pix {
		area += int(level / 255)
		if image.Pt(i%m.photo.X, i/m.photo.X).In(box) {
			both += int(level / 255)
		}
	}
	return float64(both) / float64(area+box.Dx()*box.Dy()-both)
}

func on(x, y int) Click { return Click{Point: image.Pt(x, y)} }

func TestASessionOutlinesWhatIsPointedAt(t *testing.T) {
	whole, part, tiny := image.Rect(400, 400, 1800, 1400), image.Rect(900, 700, 1300, 1100), image.Rect(3300, 1800, 3330, 1820)
	s := load(t, simd.Quantised()).Open(shapes(4000, 2000, whole, part, tiny))
	outline := func(p Prompt) *Mask { return sure.Get(s.Outline(t.Context(), p)) }

	if rough := outline(Prompt{Box: tiny, Quick: true}); !rough.Rough || len(s.crops) > 0 || iou(rough, tiny) > 0.8 {
		t.Errorf("a quick mask of a tiny object has IoU %.2f, after %d crops", iou(rough, tiny), len(s.crops))
	}
	for name, c := range map[string]struct {
		prompt Prompt
		want   image.Rectangle
	}{
		"a box":                  {Prompt{Box: part}, part},
		"a loose box":            {Prompt{Box: whole.Inset(-20)}, whole},
		"a tiny box":             {Prompt{Box: tiny}, tiny},
		"a click, zoomed in":     {Prompt{Clicks: []Click{on(3315, 1810)}, Seen: 300}, tiny},
		"a large thing, zoomed":  {Prompt{Clicks: []Click{on(500, 500)}, Seen: 500}, whole},
		"a second click":         {Prompt{Clicks: []Click{on(600, 600), on(1100, 900)}}, whole},
		"a click that is not it": {Prompt{Clicks: []Click{on(1100, 900), {image.Pt(600, 600), true}}}, part},
	} {
		if m := outline(c.prompt); iou(m, c.want) < 0.85 || m.Rough {
			t.Errorf("%s: IoU %.2f, rough %v", name, iou(m, c.want), m.Rough)
		}
	}
	found := map[image.Rectangle]bool{}
	for reading := range Readings {
		m := outline(Prompt{Clicks: []Click{on(1100, 900)}, Reading: reading})
		found[part], found[whole] = found[part] || iou(m, part) > 0.9, found[whole] || iou(m, whole) > 0.9
	}
	if !found[part] || !found[whole] {
		t.Errorf("the readings have found %v", found)
	}

	lumpy := scene.NewMap[uint16](400, 200)
	instance := scene.Instance{ID: 7, Box: image.Rect(88, 73, 128, 112)}
	for y := instance.Box.Min.Y; y < instance.Box.Max.Y; y++ {
		for x := instance.Box.Min.X; x < instance.Box.Max.X; x++ {
			lumpy.Row(y)[x] = 7
		}
	}
	if got := iou(sure.Get(s.Redraw(t.Context(), lumpy, instance)), part); got < 0.95 {
		t.Errorf("a redrawn mask has IoU %.2f", got)
	}
}

func TestAnyShapeOfPhotoHasAMaskOfItsSize(t *testing.T) {
	n := load(t, simd.Quantised())
	for _, size := range []image.Point{{1, 1}, {3000, 2}, {5, 700}} {
		m := sure.Get(n.Open(shapes(size.X, size.Y)).Outline(t.Context(), Prompt{Clicks: []Click{on(size.X-1, size.Y-1)}}))
		if m.Picture().Rect.Size() != size {
			t.Errorf("%v gave %v", size, m.Picture().Rect)
		}
	}
}

func TestAPromptMustPointAtThePhoto(t *testing.T) {
	for says, p := range map[string]Prompt{
		"give a box":   {},
		"first a":      {Clicks: []Click{{image.Pt(1, 1), true}}},
		"not on":       {Clicks: []Click{on(9, 1)}},
		"no pixel":     {Box: image.Rect(9, 0, 12, 3)},
		"from 0 to 2":  {Clicks: []Click{on(1, 1)}, Reading: 3},
		"up to 32 poi": {Clicks: make([]Click, MaxClicks+1)},
	} {
		if err := p.Check(image.Pt(9, 9)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestSpecksGoUnlessTheyWereClickedOn(t *testing.T) {
	m := &Mask{view: view{image.Rect(0, 0, 16, 16), 4, 4}, logits: make([]float32, 256)}
	for i := range m.logits {
		m.logits[m.cell(i%16, i/16)] = float32(7-i%16) + 0.5
	}
	for _, p := range []image.Point{{2, 2}, {2, 9}, {13, 2}, {13, 9}} {
		m.logits[m.cell(p.X, p.Y)] *= -1
	}
	m.tidy([]Click{{image.Pt(2, 9), true}, on(13, 9)})
	if at := func(x, y int) bool { return m.logits[m.cell(x, y)] > 0 }; !at(2, 2) || at(2, 9) || at(13, 2) || !at(13, 9) {
		t.Error(m.logits)
	}
}
