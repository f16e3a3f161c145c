package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var weights = bytes.Repeat([]byte("weights "), 20_000)

// mirror makes the backbone a small file, and HF_ENDPOINT a server that answers with handle.
func mirror(t *testing.T, handle http.HandlerFunc) {
	original := Backbone
	Backbone.Size, Backbone.SHA256 = int64(len(weights)), fmt.Sprintf("%x", sha256.Sum256(weights))
	routes := http.NewServeMux()
	routes.Handle(Backbone.URL, handle)
	server := httptest.NewServer(routes)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Cleanup(func() { server.Close(); Backbone = original })
}

func send(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }
}

func stall(w http.ResponseWriter, r *http.Request) {
	send(weights[:50_000])(w, r)
	<-r.Context().Done()
}

func TestDownloadsOnlyWhatIsMissingOrDamaged(t *testing.T) {
	mirror(t, send(weights))
	dir := t.TempDir()
	fetch := func(wantBytes int) string {
		t.Helper()
		var arrived int64
		path, err := Backbone.In(t.Context(), dir, func(done, _ int64) { arrived = done })
		if content, _ := os.ReadFile(path); err != nil || !bytes.Equal(content, weights) || arrived != int64(wantBytes) {
			t.Fatalf("%d bytes arrived, want %d: %v", arrived, wantBytes, err)
		}
		return path
	}
	fetch(len(weights))
	if err := os.WriteFile(fetch(0), bytes.ToUpper(weights), 0o644); err != nil {
		t.Fatal(err)
	}
	fetch(len(weights))
}

func TestFailuresLeaveNoWeightsAndSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		says   string
		handle http.HandlerFunc
	}{
		{"404", http.NotFound},
		{"corrupt", send(bytes.ToUpper(weights))},
		{"corrupt", send(append(weights, weights...))},
		{"cut off", send(weights[:1000])},
		{"cut off", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
			send(weights[:1000])(w, r)
		}},
		{"sent nothing", stall},
	} {
		t.Run(c.says, func(t *testing.T) {
			mirror(t, c.handle)
			if c.says == "sent nothing" {
				defer func(d time.Duration) { patience = d }(patience)
				patience = 20 * time.Millisecond
			}
			dir := t.TempDir()
			_, err := Backbone.In(t.Context(), dir, nil)
			for _, want := range []string{c.says, "HF_ENDPOINT", "--backbone FILE"} {
				if !strings.Contains(fmt.Sprint(err), want) {
					t.Errorf("%v does not say %q", err, want)
				}
			}
			if left, _ := filepath.Glob(dir + "/*.safetensors"); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestCancel(t *testing.T) {
	mirror(t, stall)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Backbone.In(ctx, t.TempDir(), func(_, _ int64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestADownloadWaitsResumesAndKeepsItsTokenToTheHub(t *testing.T) {
	var asked []string
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked = append(asked, "storage "+r.Header.Get("Authorization")+r.Header.Get("Range"))
		if len(asked) > 3 {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
			return
		}
		w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
		send(weights[:1000])(w, r)
	}))
	defer storage.Close()
	mirror(t, func(w http.ResponseWriter, r *http.Request) {
		if asked = append(asked, "hub "+r.Header.Get("Authorization")); len(asked) > 1 {
			http.Redirect(w, r, storage.URL, http.StatusFound)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	t.Setenv("HF_TOKEN", "secret")
	path, err := Backbone.In(t.Context(), t.TempDir(), nil)
	content, _ := os.ReadFile(path)
	if got := strings.Join(asked, ", "); err != nil || !bytes.Equal(content, weights) || got != "hub Bearer secret, hub Bearer secret, storage , hub Bearer secret, storage bytes=1000-" {
		t.Errorf("%v, after asking %s", err, got)
	}
}
