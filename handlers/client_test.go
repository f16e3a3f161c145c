package handlers_test

import (
	"bytes"
	"context"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"streetcut/app"
	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/data/store/storetest"
	"streetcut/handlers"
	"streetcut/pipeline/testenv/sure"
	"streetcut/web"
)

// site is a server on a home folder.
type site struct {
	*app.App
	t       testing.TB
	handler http.Handler
	url     string
}

// start serves a home folder with the real networks.
func start(t testing.TB, h *home.Home) *site { return startOn(t, h, "") }

func startOn(t testing.TB, h *home.Home, database string) *site {
	t.Helper()
	opened, err := app.Open(t.Context(), &engine.Engine{Home: h, Budget: budget.New(4 << 30)}, database, slog.New(slog.DiscardHandler))
	sure.OK(t, err)
	a := &site{App: opened, t: t, handler: web.Router(web.Access{}, handlers.Routes(opened))}
	server := httptest.NewServer(a.handler)
	a.url = server.URL
	t.Cleanup(func() {
		server.Close()
		sure.OK(t, opened.Close())
	})
	return a
}

// startToy serves a new home folder with the toy networks.
func startToy(t testing.TB) *site { return start(t, &home.Home{Dir: t.TempDir()}).withToy() }

func (a *site) withToy() *site {
	a.Engine.Networks = analyseToy
	return a
}

// onBoth runs a test with the URL of each database.
func onBoth(t *testing.T, test func(t *testing.T, database string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, "") })
	t.Run("postgres", func(t *testing.T) { test(t, storetest.Postgres(t)) })
}

// working does jobs until the test ends.
func (a *site) working() *site {
	var worker sync.WaitGroup
	worker.Go(func() { a.Queue.Work(a.t.Context()) })
	a.t.Cleanup(worker.Wait)
	return a
}

// await returns a task once it has ended.
func (a *site) await(id string) store.Task {
	a.t.Helper()
	ctx, cancel := context.WithTimeout(a.t.Context(), 10*time.Minute)
	defer cancel()
	task, err := a.Queue.Store.Follow(ctx, id, 0, func(store.Event) error { return nil })
	sure.OK(a.t, err)
	return task
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	body   []byte
}

func (a *site) do(method, path, contentType string, body io.Reader) answer {
	a.t.Helper()
	request, err := http.NewRequest(method, a.url+path, body)
	sure.OK(a.t, err)
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	sure.OK(a.t, err)
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	sure.OK(a.t, err)
	return answer{a.t, response.StatusCode, response.Header, data}
}

func (a *site) get(path string) answer {
	a.t.Helper()
	return a.do(http.MethodGet, path, "", nil)
}

func (a *site) post(path, body string) answer {
	a.t.Helper()
	return a.do(http.MethodPost, path, "application/json", strings.NewReader(body))
}

// field is a form's file, or its text if it has no file name.
type field struct {
	name, file string
	data       []byte
}

func form(fields ...field) (contentType string, body *bytes.Buffer) {
	body = new(bytes.Buffer)
	w := multipart.NewWriter(body)
	for _, f := range fields { // writing to memory does not fail
		if f.file == "" {
			_ = w.WriteField(f.name, string(f.data))
		} else {
			part, _ := w.CreateFormFile(f.name, f.file)
			_, _ = part.Write(f.data)
		}
	}
	_ = w.Close()
	return w.FormDataContentType(), body
}

func (a *site) send(method, path string, fields ...field) answer {
	a.t.Helper()
	contentType, body := form(fields...)
	return a.do(method, path, contentType, body)
}

func (a *site) upload(name string, data []byte) answer {
	a.t.Helper()
	return a.send(http.MethodPost, "/api/v1/segment", field{"photo", name, data})
}

// segmented is the answer of the call segment.
type segmented struct {
	ID, Name      string
	Width, Height int
	export.Result
	Links map[string]string
}

func (s segmented) api() string { return "/api/v1/photos/" + s.ID }

func (a *site) segment(photo image.Image) segmented {
	a.t.Helper()
	return decoded[segmented](a.upload("street.png", pngOf(a.t, photo)))
}

func (r answer) ok() []byte {
	r.t.Helper()
	if r.status/100 != 2 {
		r.t.Fatalf("status %d: %s", r.status, r.body)
	}
	return r.body
}

func (r answer) refused(status int, says string) {
	r.t.Helper()
	var failure struct{ Error string }
	if json.Unmarshal(r.body, &failure) != nil || r.status != status || !strings.Contains(failure.Error, says) {
		r.t.Errorf("got %d %.300s, want %d with %q", r.status, r.body, status, says)
	}
}

func (r answer) picture() image.Image {
	r.t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(r.ok()))
	sure.OK(r.t, err)
	return picture
}

func decoded[T any](r answer) (value T) {
	r.t.Helper()
	sure.OK(r.t, json.Unmarshal(r.ok(), &value))
	return value
}

func pngOf(t testing.TB, picture image.Image) []byte {
	t.Helper()
	var file bytes.Buffer
	sure.OK(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture))
	return file.Bytes()
}

func saved(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	sure.OK(t, os.WriteFile(path, data, 0o644))
	return path
}

// stored lists the photos and the uploads in the home folder.
func (a *site) stored() []string {
	files, _ := filepath.Glob(filepath.Join(a.Engine.Home.Dir, "[pu]*", "*"))
	return files
}
