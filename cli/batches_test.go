//go:build unix

package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"streetcut/app/batches"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/data/store/storetest"
	"streetcut/pipeline/render"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web/webtest"
)

func street(seed uint64) []byte {
	var file bytes.Buffer
	return sure.Get(&file, export.JPEG(&file, render.Thumbnail(synth.Scene(seed).Photo, 320, 320))).Bytes()
}

// startBatch returns the batch's address in the API.
func (s *server) startBatch(fields ...any) string {
	s.t.Helper()
	return "/batches/" + parse[struct{ ID string }](s.call(http.StatusCreated, "POST /batches", fields...)).ID
}

func copies(n int) (fields []any) {
	data := street(1)
	for i := range n {
		fields = append(fields, field{"photo", fmt.Sprintf("survey/%02d.jpg", i), data})
	}
	return fields
}

// until returns a batch once something holds of it.
func (s *server) until(batch string, holds func(batches.Batch) bool) (b batches.Batch) {
	s.t.Helper()
	eventually(s.t, batch, 20*time.Millisecond, func() bool {
		if b = parse[batches.Batch](s.call(http.StatusOK, "GET "+batch)); b.State.Ended() && !holds(b) {
			s.t.Fatalf("the batch has ended: %+v", b)
		}
		return holds(b)
	})
	return b
}

func is(state store.State) func(batches.Batch) bool {
	return func(b batches.Batch) bool { return b.State == state }
}

func (s *server) rows(batch, query string) []batches.Row {
	s.t.Helper()
	return parse[batches.Table](s.call(http.StatusOK, "GET "+batch+"/photos?"+query)).Photos
}

func TestABatchExportsWhatTheCommandWrites(t *testing.T) {
	t.Parallel()
	testenv.Backbone(t)
	dir := t.TempDir()
	s := serve(t, filepath.Join(dir, "home"))
	files := map[string][]byte{"a.jpg": street(1), `sub/=b&🚗.jpg`: street(3), "A.png": []byte("%PDF-1.7\n")}
	saveAll(filepath.Join(dir, "in"), files)
	files["__MACOSX/._a.jpg"], files["notes.txt"] = []byte("x"), []byte("x")
	batch := s.startBatch(field{"zip", "Walk.zip", zipOf(files)})
	if b := s.until(batch, is(store.Done)); b.Name != "Walk" || !reflect.DeepEqual(b.Summary, batches.Summary{Photos: 3, Done: 2, Failed: 1, Unread: map[string]int{".txt file": 1}}) {
		t.Fatalf("%+v", b)
	}
	for _, format := range []string{"coco", "cityscapes"} {
		segment := command(t, filepath.Join(dir, "home"), "segment", "in", "--out", format, "--format", format)
		segment.Dir = dir
		if segment.Run() == nil || !strings.Contains(segment.log(), "1 of 3 photos failed") {
			t.Fatal(segment.log())
		}
		exported, written := unzipped(s.call(http.StatusOK, "GET "+batch+"/files/"+format+".zip")), os.DirFS(filepath.Join(dir, format))
		count := 0
		sure.Get(0, fs.WalkDir(written, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && name[0] != '.' {
				count++
				if data, err := fs.ReadFile(exported, name); !bytes.Equal(data, sure.Get(fs.ReadFile(written, name))) {
					t.Errorf("%s: %s differs (%v)", format, name, err)
				}
			}
			return err
		}))
		if count != len(exported.File) || count < 5 {
			t.Errorf("%s: %d files exported, %d written", format, len(exported.File), count)
		}
	}

	rows := s.rows(batch, "sort=-share_road")
	if rows[0].Shares["road"] <= rows[1].Shares["road"] || !strings.Contains(rows[2].Error, "PDF") {
		t.Errorf("by falling share of road: %+v", rows)
	}
	if page := s.rows(batch, "sort=share_road&offset=1&limit=1"); len(page) != 1 || page[0].Name != rows[0].Name {
		t.Errorf("the second by rising share: %+v", page)
	}
	if failed := s.rows(batch, "failed=true"); len(failed) != 1 || failed[0].Name != "A.png" {
		t.Errorf("failed: %+v", failed)
	}

	// A correction in the viewer reaches the table and the exports, and so does taking it back.
	open := fmt.Sprintf("POST %s/photos/%d/open", batch, rows[0].Number)
	id := parse[struct{ ID string }](s.call(http.StatusOK, open)).ID
	if again := parse[struct{ ID string }](s.call(http.StatusOK, open)).ID; again != id {
		t.Errorf("opened as %s, and then as %s", id, again)
	}
	summary := "GET " + batch + "/files/summary.csv"
	before := s.call(http.StatusOK, summary)
	s.call(http.StatusOK, "POST /photos/"+id+"/edits", `{"action": "brush", "class": "wall", "points": [[0, 90], [320, 90]], "radius": 100, "exact": true}`)
	if row := s.rows(batch, "sort=-share_wall")[0]; row.Number != rows[0].Number || row.Shares["wall"] < 0.9 || !row.Corrected ||
		bytes.Equal(before, s.call(http.StatusOK, summary)) {
		t.Errorf("after the correction: %+v", row.Figures)
	}
	s.call(http.StatusOK, "POST /photos/"+id+"/edits", `{"action": "undo"}`)
	if after := s.call(http.StatusOK, summary); !bytes.Equal(before, after) {
		t.Errorf("before:\n%safter undo:\n%s", before, after)
	}
	s.call(http.StatusOK, "POST /photos/"+id+"/edits", `{"action": "redo"}`)
	s.call(http.StatusNoContent, "DELETE /photos/"+id)
	if row := s.rows(batch, "sort=-share_wall")[0]; row.Shares["wall"] < 0.9 || !row.Corrected {
		t.Errorf("after the corrected photo has left the history: %+v", row.Figures)
	}

	for request, status := range map[string]int{
		"GET " + batch + "/photos?sort=share_boat": http.StatusBadRequest,
		"GET " + batch + "/photos?limit=1001":      http.StatusBadRequest, "GET " + batch + "/files/other.txt": http.StatusNotFound,
		"GET " + batch + "/photos/9/thumbnail.jpg": http.StatusNotFound, "POST " + batch + "/cancel": http.StatusConflict,
		fmt.Sprintf("POST %s/photos/%d/open", batch, rows[2].Number): http.StatusConflict,
	} {
		s.call(status, request)
	}
	s.call(http.StatusNoContent, "DELETE "+batch)
	if left := found(dir, "home/[ptu]*/*"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestABatchRefusesBadUploadsAndKeepsNamesInTheirFolder(t *testing.T) {
	t.Parallel()
	testenv.Backbone(t)
	home := t.TempDir()
	s, photo := serve(t, home, impatient), field{"photo", `../..\C:/x.jpg`, street(1)}
	for says, body := range map[string][]any{
		"send photos": nil, `no option \"file\"`: {field{"file", "a.jpg", nil}}, "does not exist": {photo, field{"model", "", []byte("/etc/hosts")}},
		"instances": {photo, field{"instances", "", []byte("-1")}},
	} {
		if answer := s.call(http.StatusBadRequest, "POST /batches", body...); !bytes.Contains(answer, []byte(says)) {
			t.Errorf("got %s, want %s", answer, says)
		}
	}
	contentType, whole := form("photo", "a.jpg", photo.data)
	if status, answer := s.send("POST", "/batches", contentType, io.LimitReader(whole, 1000)); status != http.StatusBadRequest {
		t.Errorf("a form that is cut off: %d %s", status, answer)
	}
	if left := found(home, "[tu]*/*"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	for says, data := range map[string][]byte{
		"not a zip": street(1), "no photos": zipOf(map[string][]byte{"a.txt": nil}), "leaves": zipOf(map[string][]byte{"../a.jpg": nil}),
	} {
		if b := s.until(s.startBatch(field{"zip", "a.zip", data}), is(store.Failed)); !strings.Contains(b.Error, says) {
			t.Errorf("got %q, want %q", b.Error, says)
		}
	}
	batch := s.startBatch(photo, photo)
	s.until(batch, is(store.Done))
	var names []string
	for _, file := range unzipped(s.call(http.StatusOK, "GET "+batch+"/files/files.zip")).File {
		names = append(names, file.Name)
	}
	if !slices.Contains(names, "C_/x.json") || !slices.Contains(names, "C_/x (2).json") {
		t.Errorf("exported %q", names)
	}
}

func hasBegun(b batches.Batch) bool { return b.Summary.Done > 0 }

// unending is more photos than any machine gets through during a test.
const unending = 400

func hasDone(n int) func(batches.Batch) bool {
	return func(b batches.Batch) bool { return b.Summary.Done >= n }
}

func TestABatchOutlivesAKillAndAPause(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	s, tiny := serveTiny(t, home, impatient)
	batch := s.startBatch(append(copies(unending), tiny)...)
	before := s.until(batch, hasBegun)
	if before.Name != "survey" || before.Summary.SecondsLeft <= 0 {
		t.Errorf("%+v", before)
	}
	s.kill()

	s, _ = serveTiny(t, home, impatient)
	before = s.until(batch, hasBegun)
	first := s.rows(batch, "sort=share_road&limit=1")[0]
	results := func() []string { return found(home, "photos", first.ID, "*.result") }
	kept := results()
	s.until(batch, hasDone(before.Summary.Done+1))
	paused := parse[batches.Batch](s.call(http.StatusOK, "POST "+batch+"/pause"))
	s.call(http.StatusOK, "POST "+batch+"/resume")
	s.until(batch, hasDone(paused.Summary.Done+1))
	s.call(http.StatusOK, "POST "+batch+"/cancel")
	done := s.until(batch, is(store.Stopped)).Summary.Done

	if len(kept) != 1 || !slices.Equal(results(), kept) || paused.State != store.Paused {
		t.Errorf("a photo had the result %q at the kill, and now %q; the pause left it %s", kept, results(), paused.State)
	}
	if lines := bytes.Count(s.call(http.StatusOK, "GET "+batch+"/files/summary.csv"), []byte("\n")); lines != 1+done || done == unending {
		t.Errorf("%d photos were done, and the summary has %d lines", done, lines)
	}
}

func TestABatchSpreadsOverWorkersAndOutlivesOne(t *testing.T) {
	t.Parallel()
	const photos = 30
	home, database := t.TempDir(), "--database="+storetest.Postgres(t)
	s, tiny := serveTiny(t, home, database, "--no-jobs")
	first, second := command(t, home, "worker", database, impatient, tinyBackbone()), command(t, home, "worker", database, impatient, tinyBackbone())
	check(t, first.Start())
	batch := s.startBatch(append(copies(photos), tiny)...)
	s.until(batch, hasBegun)
	check(t, second.Start())
	second.says("waiting for jobs")
	first.kill() // with photos in hand
	if b := s.until(batch, is(store.Done)); !reflect.DeepEqual(b.Summary, batches.Summary{Photos: photos, Done: photos}) {
		t.Errorf("%+v", b.Summary)
	}
}

func TestTheBatchPages(t *testing.T) {
	t.Parallel()
	testenv.Backbone(t)
	dir := t.TempDir()
	saveAll(filepath.Join(dir, "Walk"), map[string][]byte{
		"a.jpg": street(1), "sub/<img src=x>.jpg": street(2), "c.jpg": nil, "notes.txt": nil, ".hidden/d.jpg": nil,
	})
	s := serve(t, filepath.Join(dir, "home"))
	b := webtest.New(t, httputil.NewSingleHostReverseProxy(sure.Get(url.Parse(s.url))))
	b.Open("/batches")
	b.Upload("#folder", filepath.Join(dir, "Walk"))
	b.WaitText("#task-header", "2 of 3 segmented, 1 failed")
	b.Wait(`!document.querySelector("[data-task]")`)
	b.WaitText("#table", "Walk/sub/<img src=x>.jpg")
	b.Wait(`[...document.querySelectorAll("#table img")].filter((img) => img.naturalWidth > 0).length === 2`)

	b.Click(`[data-column="share_road"] a`)
	b.Wait(`document.querySelector('[data-column="share_road"]').ariaSort === "descending"`)
	shares := webtest.Eval[[]float64](b, `[...document.querySelectorAll("#table td:nth-child(2):not(.why)")].map((td) => Number(td.innerText))`)
	if len(shares) != 2 || shares[0] < shares[1] {
		t.Errorf("shares of road: %v", shares)
	}
	b.Click("#failed")
	b.Wait(`document.querySelectorAll("#table tbody tr").length === 1`)
	b.WaitText("#table", "file is empty")

	b.Open(webtest.Eval[string](b, "location.pathname") + "?limit=1&offset=1")
	b.Click("#previous")
	b.WaitText("#controls", "1–1 of 3")
	b.Click("button.batch-photo")
	b.Wait(`location.pathname.startsWith("/photos/") && document.title.includes("a.jpg")`)
}
