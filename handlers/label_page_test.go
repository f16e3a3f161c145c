package handlers_test

import (
	"fmt"
	"image"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"

	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

// withBall returns a generated street with a shaded ball in it, and the ball's box.
func withBall(seed uint64) (*image.RGBA, image.Rectangle) {
	photo, r := pipeline.Shrink(synth.Scene(seed).Photo, 150_000), rand.New(rand.NewPCG(seed, 1))
	radius := 30 + r.IntN(15)
	centre := image.Pt(60+r.IntN(photo.Rect.Dx()-120), 60+r.IntN(photo.Rect.Dy()-120))
	for y := -radius; y < radius; y++ {
		for x := -radius; x < radius; x++ {
			if shade := uint8(255 - 90*(x*x+y*y)/(radius*radius)); x*x+y*y < radius*radius {
				photo.SetRGBA(centre.X+x, centre.Y+y, color.RGBA{shade, 20, shade, 255})
			}
		}
	}
	return photo, image.Rectangle{centre, centre}.Inset(-radius)
}

// onPicture returns places in a photo as Drag takes them.
func onPicture(b *webtest.Browser, size image.Point, points ...image.Point) (places []float64) {
	canvas := webtest.Eval[[]float64](b, `(c => [c.clientWidth, c.clientHeight])(document.querySelector("#picture"))`)
	scale := min(canvas[0]/float64(size.X), canvas[1]/float64(size.Y))
	for _, p := range points {
		places = append(places, 0.5+float64(p.X-size.X/2)*scale/canvas[0], 0.5+float64(p.Y-size.Y/2)*scale/canvas[1])
	}
	return places
}

func TestUnlabelledPhotosBecomeAModelOfANewClassByClicks(t *testing.T) {
	const photos, clicked = 8, 6
	a := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: testenv.Backbone(t), CacheBytes: 1 << 30}).withSAM().working()
	dir, balls := filepath.Join(t.TempDir(), "balls"), map[string]image.Rectangle{}
	files := fstest.MapFS{}
	var size image.Point
	for i := range photos {
		photo, ball := withBall(uint64(i))
		files[fmt.Sprint(i, ".png")], balls[fmt.Sprint("balls/", i, ".png")], size = &fstest.MapFile{Data: pngOf(t, photo)}, ball, photo.Rect.Size()
	}
	sure.OK(t, os.CopyFS(dir, files))

	b := webtest.New(t, a.handler)
	b.Resize(1366, 768)
	b.Open("/datasets")
	b.Drop(dir)
	b.WaitText("#report", fmt.Sprint(photos))
	b.Click("#label")
	b.Click("#new-class [name=name]")
	b.Press("ball" + kb.Enter)
	b.WaitText(".class-list", "ball")
	for i := range clicked {
		b.WaitText("h1", fmt.Sprint(i, ".png"))
		b.WaitText("#progress", "unlabelled")
		ball := balls[fmt.Sprint("balls/", i, ".png")]
		middle := onPicture(b, size, ball.Min.Add(ball.Max).Div(2))
		if i%4 == 0 {
			b.Drag("#picture", middle...)
		} else {
			b.Drag("#picture", onPicture(b, size, ball.Min, ball.Max)...)
		}
		if i == 0 { // another reading and a wrong click are taken back, and the object is still open
			b.Press("rrr")
			b.Drag("#picture", onPicture(b, size, image.Pt(5, 5))...)
			b.WaitText("#saved", "Saved")
			b.Click("#undo")
			b.Wait(`!document.querySelector("#redo").disabled && !document.querySelector("#finish").disabled`)
			if webtest.Eval[bool](b, "document.documentElement.scrollHeight > innerHeight") {
				t.Error("the page does not fit a laptop's window")
			}
		}
		if i == 1 { // a second Enter draws nothing
			b.WaitText("#saved", "Saved")
			b.Press(kb.Enter + kb.Enter)
		}
		if i == 4 { // nor does a double click take anything away
			b.Drag("#picture", middle...)
		}
		b.Press("d") // without waiting for the mask
	}
	b.WaitText("h1", fmt.Sprint(clicked, ".png"))
	b.WaitText("#tally", fmt.Sprint(clicked))
	webtest.Eval[bool](b, `Boolean(document.querySelector("#training").append(Object.assign(document.createElement("input"), {type: "number", name: "steps", value: 200, hidden: true})) ?? 1)`)
	b.Click("#train")
	b.Wait(`document.querySelector("#curves .uplot")`)
	run := a.await(decoded[[]store.Task](a.get("/api/v1/runs"))[0].ID)
	set := decoded[[]store.Task](a.get("/api/v1/datasets"))[0]
	a.await(set.ID)
	b.WaitText("#back", "See its proposals")
	b.Click("#back")
	b.WaitText("#origins", "6 drawn by Segment Anything from clicks")
	b.Click("#label")
	b.WaitText("#progress", "proposed by the model")
	b.WaitText("#instances", "ball")
	b.Click("#done")
	b.WaitText("#tally", fmt.Sprint(clicked+1))
	b.WaitText("#progress", "proposed by the model")
	b.Resize(390, 750)
	b.Press(",")
	b.WaitText("#progress", "done")
	if webtest.Eval[bool](b, "scrollY > 0 || document.documentElement.scrollWidth > innerWidth") {
		t.Error("on a phone, the page opens scrolled or is too wide")
	}

	for _, e := range (labelled{a, set.ID, "/api/v1/datasets/" + set.ID}).entries() {
		if found := decoded[segmented](a.get("/api/v1/photos/" + e.ID)).Instances; len(found) == 0 || len(found) > 1 && e.Sure == 0 || !near(found[0].Box, balls[e.Name]) {
			t.Errorf("%s, which is %s, has %+v", e.Name, e.Progress, found)
		}
	}
	kept := decoded[[]store.Model](a.get("/api/v1/models"))[1]
	unseen, ball := withBall(99)
	counts := map[string]int{}
	for _, found := range decoded[segmented](a.send("POST", "/api/v1/segment?model="+kept.ID, field{"photo", "new.png", pngOf(t, unseen)})).Instances {
		box := image.Rect(found.Box[0], found.Box[1], found.Box[0]+found.Box[2], found.Box[1]+found.Box[3])
		if found.Class != "ball" || ball.Inset(8).In(box) && box.In(ball.Inset(-8)) {
			counts[found.Class]++
		}
	}
	if kept.Run != run.ID || len(kept.Classes) != 21 || counts["ball"] != 1 || counts["car"] == 0 {
		t.Errorf("the model of %d classes finds %v", len(kept.Classes), counts)
	}
}
