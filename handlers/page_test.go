package handlers_test

import (
	"encoding/base64"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp/kb"

	"streetcut/app/batches"
	"streetcut/data/home"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

// pixel is an expression for a canvas's colour at fractions of its size.
func pixel(canvas string, x, y float64) string {
	return fmt.Sprintf(`(c => c.getContext("2d").getImageData(%g * c.width, %g * c.height, 1, 1).data.join())(document.querySelector(%q))`, x, y, canvas)
}

// changes waits for an action to change an expression's value.
func changes(b *webtest.Browser, expression string, action func()) {
	webtest.Eval[string](b, "window.before = "+expression)
	action()
	b.Wait(expression + " !== before")
}

func TestTheUploadPageTakesAnyPhoto(t *testing.T) {
	a := startToy(t)
	b := webtest.New(t, a.handler, "status of 4")
	b.Open("/")
	for _, bad := range badFiles(t) {
		b.Upload("#photo", saved(t, bad.name, bad.data))
		b.WaitText("#error", bad.says)
	}
	shows := func(name, size, instances string) {
		b.WaitText(".heading", name)
		b.WaitText(".heading", size)
		b.WaitText("#instances", instances)
		b.Wait(pixel("#picture", 0.5, 0.5) + ` !== "0,0,0,0"`)
		b.Open("/")
	}
	files := formats(t)
	for _, name := range []string{"turned6.heic", "turned6.tiff", "cmyk.jpg"} { // browsers show these wrongly or not at all
		b.Upload("#photo", saved(t, name, files[name]))
		shows(name, "128 × 64", "car 1")
	}
	for i, size := range oddSizes {
		b.Upload("#photo", saved(t, fmt.Sprint(i, oddNames[0]), greyPNG(t, size)))
		shows(oddNames[0], fmt.Sprint(size.X, " × ", size.Y), "None were found")
	}
	for event, property := range map[string]string{`ClipboardEvent("paste"`: "clipboardData", `DragEvent("drop"`: "dataTransfer"} {
		webtest.Eval[bool](b, fmt.Sprintf(`(async () => { const data = new DataTransfer();
			data.items.add(new File([Uint8Array.from(atob(%q), (c) => c.charCodeAt(0))], "=given 🚗.png"));
			return document.body.dispatchEvent(new %s, {%s: data, bubbles: true})); })()`,
			base64.StdEncoding.EncodeToString(files["alpha.png"]), event, property))
		shows("=given 🚗.png", "128 × 64", "car 1")
	}

	b.Open("/photos")
	b.WaitText("h1", "8 photos")
	webtest.Eval[bool](b, "Boolean(window.confirm = () => true)")
	b.Click(".gallery input")
	b.Click("#delete")
	b.WaitText("h1", "7 photos")
}

func TestADroppedFolderBecomesABatch(t *testing.T) {
	a, folder := start(t, &home.Home{Dir: t.TempDir(), BackboneFile: "missing"}), filepath.Join(t.TempDir(), "Walk")
	want, files := []string{"Walk/north/deep/a.JPG"}, fstest.MapFS{"notes.txt": {}, ".hidden/b.jpg": {}, "north/._a.jpg": {}, "north/deep/a.JPG": {}}
	for i := range 101 { // Chromium lists a hundred at a time
		files[fmt.Sprintf("%03d.png", i)] = &fstest.MapFile{}
		want = append(want, fmt.Sprintf("Walk/%03d.png", i))
	}
	sure.OK(t, os.CopyFS(folder, files))
	b := webtest.New(t, a.handler)
	b.Open("/batches")
	b.Drop(t.TempDir())
	b.WaitText("#error", "no photos in that folder")
	b.Open("/")
	b.Drop(folder)
	b.WaitText("#task-header", "Walk")

	var got []string
	id := webtest.Eval[string](b, `location.pathname.split("/").at(-1)`)
	a.working().await(id) // it lists the photos, and then fails for want of a backbone
	for _, row := range decoded[batches.Table](a.get("/api/v1/batches/" + id + "/photos?limit=200")).Photos {
		got = append(got, row.Name)
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the batch has %q", got)
	}
}

func TestTheBackbonesDownloadShowsItsProgressAndItsFailure(t *testing.T) {
	cut := make(chan struct{})
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(make([]byte, 2_000_000))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-cut:
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(mirror.Close)
	t.Setenv("HF_ENDPOINT", mirror.URL)
	b := webtest.New(t, start(t, &home.Home{Dir: t.TempDir()}).handler, "status of 502")
	b.Open("/")
	b.Click("#example")
	b.WaitText("#busy", "Downloading the backbone")
	b.WaitText("#busy", "2.0 of 88.2 MB")
	close(cut)
	b.WaitText("#error", "HF_ENDPOINT")
	b.WaitText("#error", "--backbone FILE")
}

func TestTheViewerShowsAndCorrects(t *testing.T) {
	a := startToy(t)
	s := a.segment(toyStreet(1))
	b := webtest.New(t, a.handler)
	b.Open(s.Links["page"])
	b.WaitText("#count", "2")
	at := func(r image.Rectangle) (x, y float64) { return float64(middle(r).X) / 240, float64(middle(r).Y) / 120 }
	redX, y := at(redCar)
	yellowX, _ := at(yellowCar)
	onCar, onSky := pixel("#picture", redX, y), pixel("#picture", 0.3, 0.1)

	b.Point("#picture", redX, y)
	b.WaitText("#viewer .tip", "· score 0.")
	b.Wait(`document.querySelector("#instances .hovered")`)
	changes(b, onSky, func() { b.Click("#legend [title$=sky]") })
	changes(b, onCar, func() { b.Press("c") })
	changes(b, onCar, func() { b.Set("#threshold", "1") })
	b.WaitText("#count", "0 of 2")
	b.Set("#threshold", "0")
	changes(b, pixel("#picture", 0.95, 0.1), func() { b.Press("nf") })
	const selected = `document.querySelector("#instances [aria-pressed=true]")`
	b.Wait(`!document.querySelector("#viewer").ariaBusy && ` + selected) // saving the slider leaves the selection alone
	webtest.Eval[bool](b, `!document.querySelector("#opacity").focus()`)
	b.Press(kb.Backspace) // which deletes nothing from a slider
	b.Wait(`!document.querySelector("#viewer").ariaBusy && ` + selected)
	webtest.Eval[bool](b, `!document.querySelector("#picture").focus()`)
	b.Press(kb.Escape)
	b.Wait("!" + selected)
	b.Press(kb.Enter) // on the car that is now in the middle
	b.Wait(selected)
	b.Press("?")
	b.WaitText("#hotkeys[open]", "Undo or redo")
	b.Click("#hotkeys button")
	b.Press("0s")
	b.Drag("#picture", redX, y)
	b.WaitText("#similar", "Bright is similar")
	b.Wait(pixel("#picture", redX-0.05, y) + `.split(",")[1] > 200 && ` + pixel("#picture", yellowX, y) + `.split(",")[1] < 100`)

	b.Press("b")
	b.Set("#brush-class", "sidewalk")
	b.Drag("#picture", 0.82, 0.8, 0.85, 0.82, 0.9, 0.8)
	b.WaitText("#legend", "sidewalk\n5.8%")
	b.Press("v")
	b.Drag("#picture", redX, y)
	webtest.Eval[bool](b, `document.querySelector("#instances [aria-pressed=false]").dispatchEvent(new MouseEvent("click", {shiftKey: true}))`)
	b.Press("m")
	b.WaitText("#count", "1")
	b.Press("nx")
	b.WaitText("#count", "2")
	b.Press("n")
	b.Set("#reclass", "bus")
	b.WaitText("#instances", "bus")
	b.Press("n")
	b.Click("#remove")
	b.WaitText("#count", "1")

	b.Open(s.Links["page"])
	b.WaitText("#saved", "saved")
	b.Click("#undo")
	b.WaitText("#count", "2")
	b.Wait(`document.querySelector("#k").min === "2"`) // the halves of the split stay
	b.Click("#compare")
	b.Wait(bothSolved)
	b.Click(paneA + " [name=adopt]")
	b.WaitText("#source", "by convex")
	b.WaitText("#instances", "bus")
	b.WaitText("#count", "2")
	b.Click("#add")
	b.Click("#dataset .primary")
	b.WaitText("#dataset .notice", "Added to Corrections")

	b.Open(a.segment(toyStreet(1)).Links["page"])
	b.Wait(`document.querySelector("#k").max >= 2 && document.querySelector("#k-value").value === "2"`)
	const picture = `document.querySelector("#picture").toDataURL()`
	b.Set("#k", "1")
	b.WaitText("#count", "1")
	b.Wait(`!document.querySelector("#viewer").ariaBusy`)
	repainted := webtest.Eval[string](b, "new Promise(requestAnimationFrame).then(() => "+picture+")") // only where it has changed
	b.Open(webtest.Eval[string](b, "location.pathname"))
	b.Wait(fmt.Sprintf("%s === %q", picture, repainted))

	// Zoomed in, a large photo shows its own pixels, and not those of the working size.
	b.Open(a.segment(toyStreet(10)).Links["page"])
	b.WaitText("#count", "2")
	b.Press("++++")
	b.Wait(`document.querySelector("#viewer.detailed")`)

	b.Resize(360, 740)
	b.Scheme("dark")
	b.Wait(`getComputedStyle(document.body).backgroundColor.match(/\d+/g).every((level) => level < 50)`)
	for _, page := range []string{s.Links["page"], s.Links["page"] + "/compare", "/", "/photos", "/crf", "/batches"} {
		b.Open(page)
		if webtest.Eval[int](b, "document.documentElement.scrollWidth") > 360 {
			t.Errorf("%s is wider than a phone", page)
		}
	}
}
