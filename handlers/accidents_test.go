package handlers_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"streetcut/app/batches"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

func zipOf(files map[string][]byte) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range files {
		sure.Get(sure.Get(archive.Create(name)).Write(content))
	}
	if err := archive.Close(); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func TestAnUnknownOptionIsRefusedWithTheNearest(t *testing.T) {
	a := startToy(t)
	s, photo := a.segment(toyStreet(1)), field{"photo", "a.png", pngOf(t, toyStreet(1))}
	a.get(s.api()+"/crf?normalization=none").refused(400, `did you mean "normalisation"`)
	a.send("POST", "/api/v1/crf", photo, field{"unary", "u.npy", logits(t)}, field{"iteration", "", []byte("1")}).refused(400, `"iterations"`)
	a.send("POST", "/api/v1/segment?min_score=0", photo).refused(400, `"min-score"`)
	a.post(s.api()+"/edits", `{"action": "solve", "settings": "solvr=convex"}`).refused(400, `"solver"`)
	a.get("/api/v1/runs?anything=1").refused(400, "anything")
	a.get("/photos?anything=1").ok()
}

func TestABatchOfAwkwardFilesExportsAZipThatUnpacks(t *testing.T) {
	a, photo := startToy(t).working(), pngOf(t, toyStreet(1))
	fields := []field{
		{"zip", "bad.zip", []byte("PK")}, {"zip", "good.zip", zipOf(map[string][]byte{"x.png": photo, "x.MOV": nil, "notes.txt": nil})},
		{"unsent", "", []byte("a.mp4=2")},
	}
	for _, name := range []string{"frame10.png", "frame2.png", "frame2.png", "summary.csv/x.png", "frame2.json/x.png", strings.Repeat("é", 300) + ".png"} {
		fields = append(fields, field{"photo", name, photo})
	}
	id := decoded[store.Task](a.send("POST", "/api/v1/batches", fields...)).ID
	a.await(id)
	b := sure.Get(a.Batches.Get(t.Context(), id))
	if got := fmt.Sprint(b.State, " ", b.Summary.Done, b.Summary.Failed, b.Summary.Unread); got != "done 7 1 Not read: 1 .txt file and 3 videos." {
		t.Errorf("the batch is %s", got)
	}
	var names []string
	for _, row := range decoded[batches.Table](a.get("/api/v1/batches/" + id + "/photos")).Photos {
		names = append(names, row.Name)
	}
	if slices.Index(names, "frame2.png") > slices.Index(names, "frame10.png") || !slices.Contains(names, "frame2 (2).png") {
		t.Errorf("the photos are %q", names)
	}
	exported := saved(t, "files.zip", a.get("/api/v1/batches/"+id+"/files/files.zip").ok())
	sure.OK(t, dataset.Unpack(t.Context(), exported, t.TempDir()+"/files", nil))
}

func TestNoAccidentChangesAResult(t *testing.T) {
	a := startToy(t)
	slow := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/edits") {
			time.Sleep(300 * time.Millisecond)
		}
		a.handler.ServeHTTP(w, r)
	})
	s, b := a.segment(toyStreet(1)), webtest.New(t, slow)
	steps := func(want string) {
		t.Helper()
		b.Wait(`!document.querySelector("#viewer").ariaBusy`)
		var got []string
		for _, step := range sure.Get(a.Photos.Get(t.Context(), s.ID)).Steps[1:] {
			got = append(got, step.Action)
		}
		if strings.Join(got, " ") != want || b.Text("#error") != "" {
			t.Fatalf("the steps are %q, and the page says %q", got, b.Text("#error"))
		}
	}
	b.Resize(360, 740)
	b.Open(s.Links["page"])
	b.WaitText("#k-value", "2")
	b.Touch("#k", 0.02, 0.5, 0.02, 2, 0.02, 5, 0.02, 8)
	b.Lift()
	steps("")

	b.Resize(1280, 720)
	b.Drag("#k", 0.5, 0.5, 0.01, 0.5)
	b.WaitText("#count", "1")
	b.Wait(`!document.querySelector("#viewer").ariaBusy`)
	b.Drag("#k", 0.01, 0.5, 0.99, 0.5)
	steps("cut cut")

	b.Click("#instances button")
	webtest.Eval[bool](b, `!document.querySelector("#reclass").focus()`)
	b.Press("tru")
	steps("cut cut")
	b.Press(kb.Enter)
	b.WaitText("#instances", "truck")

	b.Click("#instances button")
	b.Drag("#remove", 0.5, 0.5)
	b.Drag("#remove", 0.5, 0.5)
	steps("cut cut class delete")

	b.Click("#undo")
	b.Click(".masthead a[href='/photos']") // while that is on its way
	b.WaitText("h1", "1 photo")
	if p := sure.Get(a.Photos.Get(t.Context(), s.ID)); p.Step().Action != "class" {
		t.Errorf("the undo was lost: %+v", p.Steps)
	}
}

func TestThePagesTellTheTruth(t *testing.T) {
	a := startToy(t).working()
	b := webtest.New(t, a.handler, "status of 404")
	gone := a.segment(toyStreet(1))
	b.Open("/photos")
	b.Click(".masthead a[href='/models']")
	b.WaitText("h1", "Models")
	a.segment(toyStreet(1))
	webtest.Eval[bool](b, "!history.back()")
	b.WaitText("h1", "2 photos")

	a.do("DELETE", gone.api(), "", nil).ok()
	webtest.Eval[bool](b, "Boolean(window.confirm = () => true)")
	b.Click("#all")
	b.Click("#delete")
	b.Wait(`!document.querySelector(".gallery li")`)
	b.Open(gone.api() + "/files/files.zip")
	b.WaitText("main", "it may have been deleted")

	weights := a.get("/api/v1/models/street/file").ok()
	a.send("POST", "/api/v1/models", field{"model", "first.safetensors", weights}).ok()
	b.Open("/models")
	b.Upload("[name=model][type=file]", saved(t, "second.safetensors", weights))
	b.WaitText("#notice", "already among your models, as “first”")

	photo := pngOf(t, toyStreet(1))
	b.Open("/datasets")
	b.Upload("[name=zip]", saved(t, "empty.zip", zipOf(map[string][]byte{"a.txt": nil})),
		saved(t, "cars.zip", zipOf(map[string][]byte{"images/a.png": photo, "masks/a.png": pngOf(t, roughMask(redCar))})))
	b.WaitText("#sets", "cars")
	for _, d := range sure.Get(a.Datasets.List(t.Context())) {
		if task := a.await(d.ID); d.Name == "empty" && (task.State != store.Failed || task.CanRetry()) {
			t.Errorf("an upload without a data set is %s, and can be tried again", task.State)
		}
	}
	b.WaitText("#sets", "empty")
}
