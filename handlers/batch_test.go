package handlers_test

import (
	"archive/zip"
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"streetcut/app/batches"
	"streetcut/app/uploads"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/testenv/sure"
)

func streets(t testing.TB, n int) (fields []field) {
	data := pngOf(t, toyStreet(1))
	for i := range n {
		fields = append(fields, field{"photo", fmt.Sprintf("walk/%03d.png", i+1), data})
	}
	return fields
}

// batch returns one that has ended.
func (a *site) batch(fields ...field) batches.Batch {
	a.t.Helper()
	b, err := a.Batches.Decode(a.await(decoded[store.Task](a.send("POST", "/api/v1/batches", fields...)).ID))
	sure.OK(a.t, err)
	return b
}

func batchAPI(b batches.Batch) string { return "/api/v1/batches/" + b.ID }

func (a *site) rows(b batches.Batch, query string) []batches.Row {
	a.t.Helper()
	return decoded[batches.Table](a.get(batchAPI(b) + "/photos?" + query)).Photos
}

func (a *site) open(b batches.Batch, number int) segmented {
	a.t.Helper()
	return decoded[segmented](a.post(fmt.Sprintf("%s/photos/%d/open", batchAPI(b), number), ""))
}

// sql runs a statement on the SQLite database.
func (a *site) sql(statement string, args ...any) {
	a.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(a.Engine.Home.Dir, "streetcut.db")+"?_pragma=busy_timeout(10000)")
	sure.OK(a.t, err)
	_, err = db.Exec(statement, args...)
	sure.OK(a.t, errors.Join(err, db.Close()))
}

func (a *site) damageRecord(id string) {
	a.sql(`UPDATE photos SET details = '{"steps": [' WHERE id = $1`, id)
}

func TestABatchPhotoIsOnePhotoWhereverItIsOpened(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		a := startOn(t, &home.Home{Dir: t.TempDir()}, database).withToy().working()
		b := a.batch(append(streets(t, 60), field{"photo", "walk/tall.png", greyPNG(t, image.Pt(1, 200_000))})...)
		if failed := a.rows(b, "failed=true"); b.State != store.Done || !reflect.DeepEqual(b.Summary, batches.Summary{Photos: 61, Done: 60, Failed: 1}) ||
			failed[0].Name != "walk/tall.png" || !strings.Contains(failed[0].Error, "limit for a side") {
			t.Fatalf("%+v with %+v", b, failed)
		}

		var tabs sync.WaitGroup
		opened := make([]segmented, 4)
		for i := range opened {
			tabs.Go(func() { opened[i] = a.open(b, 7) })
		}
		tabs.Wait()
		a.edit(opened[0], `"action": "class", "instances": [1], "class": "truck"`)
		a.edit(opened[3], `"action": "class", "instances": [2], "class": "bus"`)
		for _, sort := range []string{"-count_truck", "-share_bus", "count_car"} {
			rows := a.rows(b, "limit=100&sort="+sort)
			if rows[0].Number != 7 || !rows[0].Corrected || len(rows[0].Counts) != 2 || rows[1].Number != 1 || rows[60].State != store.Failed {
				t.Errorf("by %s, the first is %+v", sort, rows[0])
			}
		}
		if h := decoded[history](a.get("/api/v1/photos")); h.Total != 1 {
			t.Errorf("the history has %+v", h)
		}

		// Either the history or the batch is enough to keep it.
		a.do(http.MethodDelete, opened[0].api(), "", nil).ok()
		a.do(http.MethodDelete, opened[0].api(), "", nil).refused(404, "photo")
		if again := a.open(b, 7); again.ID != opened[0].ID || a.edit(again, `"action": "undo"`).Redo != "class" || a.rows(b, "sort=-count_truck")[0].Counts["car"] != 1 {
			t.Errorf("opened again, it is %+v", again)
		}
		a.do(http.MethodDelete, batchAPI(b), "", nil).ok()
		if v := a.edit(opened[0], `"action": "redo"`); !v.Corrected || len(a.stored()) != 1 {
			t.Errorf("after the batch has gone: %+v, in %v", v, a.stored())
		}
		a.get(opened[0].api() + "/view/preview.jpg").picture()
		a.do(http.MethodDelete, opened[0].api(), "", nil).ok()
		if left := a.stored(); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
}

func TestReadingABatchWritesNothing(t *testing.T) {
	a := startToy(t).working()
	b := a.batch(field{"photo", "large.png", pngOf(t, toyStreet(10))})
	s := a.open(b, 1)
	a.edit(s, `"action": "class", "instances": [1], "class": "truck"`)
	snapshot := func() string {
		files, _ := filepath.Glob(filepath.Join(a.Engine.Home.Dir, "[pt]*", "*", "*"))
		p, err := a.Photos.Get(t.Context(), s.ID)
		return fmt.Sprint(files, p, err)
	}
	before := snapshot()
	for _, path := range []string{"/photos", "/photos/1/thumbnail.jpg", "/files/summary.csv", "/files/coco.zip", "/files/cityscapes.zip"} {
		a.get(batchAPI(b) + path).ok()
	}
	if row, whole := a.rows(b, "")[0], decoded[segmented](a.get(s.api())); snapshot() != before || !maps.Equal(row.Shares, whole.Shares) {
		t.Errorf("something was written, or the row has %v and the photo %v", row.Shares, whole.Shares)
	}
}

func TestDamageToOnePhotoLeavesTheRestOfItsBatch(t *testing.T) {
	a := startToy(t).working()
	b := a.batch(streets(t, 3)...)
	rows := a.rows(b, "")
	a.damageRecord(rows[0].ID)
	results, _ := filepath.Glob(a.Queue.Store.PhotoPath(rows[1].ID, "*.result"))
	sure.OK(t, os.Truncate(results[0], 40))

	a.get("/batches/" + b.ID).ok()
	if rows = a.rows(b, ""); rows[0].State != store.Failed || !strings.Contains(rows[0].Error, "damaged") || rows[2].State != store.Done {
		t.Errorf("%+v", rows)
	}
	files := unzipped(a.get(batchAPI(b) + "/files/coco.zip"))
	var coco struct {
		Images []any
		Info   struct {
			LeftOut map[string]string `json:"left_out"`
		}
	}
	sure.OK(t, json.Unmarshal(files["coco.json"], &coco))
	if note := string(files["left-out.txt"]); files["walk/003.json"] == nil || len(files) != 8 || len(coco.Images) != 1 || len(coco.Info.LeftOut) != 2 ||
		!strings.Contains(note, "walk/001.png: ") || !strings.Contains(note, "walk/002.png: a saved mask is damaged") {
		t.Errorf("%d files, %+v, and the note %q", len(files), coco, note)
	}
}

func TestAPhotoOnWhichProcessesDieFailsAlone(t *testing.T) {
	a := startToy(t)
	var runs atomic.Int32
	gate := make(chan struct{})
	a.Engine.Networks = func(ctx context.Context, photo *image.RGBA) (*pipeline.Analysis, error) {
		runs.Add(1)
		select {
		case <-gate:
			return analyseToy(ctx, photo)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	id := decoded[store.Task](a.working().send("POST", "/api/v1/batches", streets(t, 5)...)).ID
	eventually(t, "a photo is begun", func() bool { return runs.Load() > 0 })
	a.post("/api/v1/batches/"+id+"/pause", "").ok()
	a.waitUntilIdle()
	a.sql(`UPDATE photos SET starts = starts + 2 * number - 7 WHERE number > 3`) // the fourth has died once, and the fifth three times
	close(gate)
	a.post("/api/v1/batches/"+id+"/resume", "").ok()
	b, err := a.Batches.Decode(a.await(id))
	sure.OK(t, err)
	if last := a.rows(b, "")[4]; b.State != store.Done || b.Summary.Done != 4 || !strings.Contains(last.Error, "died 3 times on this photo") {
		t.Errorf("%+v, and the last is %+v", b.Summary, last)
	}
}

func TestAZipOfTooManyPhotosIsRefusedAtOnce(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for i := range uploads.MaxPhotos + 1 {
		_, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(i, ".jpg")})
		sure.OK(t, err)
	}
	sure.OK(t, archive.Close())
	a := startToy(t)
	a.send("POST", "/api/v1/batches", field{"zip", "many.zip", file.Bytes()}).refused(413, "100,000")
	if left := a.stored(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestDeletingAModelSaysWhatStopsWorking(t *testing.T) {
	dir := t.TempDir()
	a := start(t, &home.Home{Dir: dir}).withToy()
	file := field{"model", "mine.safetensors", a.get("/api/v1/models/street/file").ok()}
	id := decoded[store.Model](a.send("POST", "/api/v1/models", file)).ID
	s := decoded[segmented](a.send("POST", "/api/v1/segment?model="+id, streets(t, 1)...))
	const says = "It has segmented 1 photo."
	if page := a.get("/models").ok(); !bytes.Contains(page, []byte(says)) {
		t.Errorf("the page does not ask with %q", says)
	}
	if answer := a.do(http.MethodDelete, "/api/v1/models/"+id, "", nil).ok(); !bytes.Contains(answer, []byte(says)) {
		t.Errorf("the call answers %s", answer)
	}

	a = start(t, &home.Home{Dir: dir}).withToy()
	a.get(s.Links["page"]).ok()
	a.get(s.Links["zip"]).ok()
	a.edit(s, `"action": "merge", "instances": [1, 2]`)
	a.post(s.api()+"/edits", `{"action": "cut", "k": 1}`).refused(409, "has been deleted")
	a.send("POST", "/api/v1/models", file).ok()
	a.edit(s, `"action": "cut", "k": 1`)
}

func TestAnExportHasAPhotoThatIsCorrectedMeanwhile(t *testing.T) {
	a := startToy(t).working()
	s := a.open(a.batch(streets(t, 1)...), 1)
	a.edit(s, `"action": "cut", "k": 1`)
	stale, err := a.Photos.Get(t.Context(), s.ID)
	sure.OK(t, err)
	a.edit(s, `"action": "cut", "k": 2`)
	if row := a.Photos.Row(t.Context(), stale); row.Problem != "" || len(row.Instances) != 2 {
		t.Errorf("%+v", row)
	}
}
