// Package handlers answers the pages and the API. A handler parses, calls package app, and renders. It
// returns its error, whose fault.Kind decides the status.
package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/a-h/templ"

	"streetcut/app/photos"
	"streetcut/pipeline/fault"
	"streetcut/templates"
)

// failure is an error as clients get it.
type failure struct {
	Error  string `json:"error"`
	Status int    `json:"status"`
}

var statuses = map[fault.Kind]int{
	fault.None:        http.StatusInternalServerError,
	fault.Malformed:   http.StatusBadRequest,
	fault.Unsupported: http.StatusUnsupportedMediaType,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
	fault.NotFound:    http.StatusNotFound,
	fault.Conflict:    http.StatusConflict,
	fault.Unavailable: http.StatusServiceUnavailable,
	fault.DiskFull:    http.StatusInsufficientStorage,
	fault.Download:    http.StatusBadGateway,
}

// failureOf also logs the errors that are the server's own.
func failureOf(r *http.Request, err error) failure {
	if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = tooLarge(limit.Limit)
	} else if errors.Is(err, context.Canceled) {
		err = fault.Unavailable.Errorf("the work was stopped")
	} else if p, ok := errors.AsType[*fault.Panic](err); ok {
		slog.Error("request panicked", "method", r.Method, "path", r.URL.Path, "cause", p.Value, "stack", p.Stack)
		return failure{"streetcut met a bug; its log has the details", http.StatusInternalServerError}
	}
	kind := fault.KindOf(err)
	if kind == fault.None {
		slog.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
	return failure{err.Error(), statuses[kind]}
}

// RecoverPanics is middleware that fails the one request whose handler panics.
func RecoverPanics(next http.Handler) http.Handler {
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		err := fault.Guard(func() error { next.ServeHTTP(w, r); return nil })
		if p, ok := errors.AsType[*fault.Panic](err); ok && p.Value == any(http.ErrAbortHandler) {
			panic(p.Value)
		}
		return err
	})
}

// Refuse answers with an error: as JSON under /api/, and otherwise, or if a browser has followed a link, as a page.
func Refuse(w http.ResponseWriter, r *http.Request, status int, message string) {
	if status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "5")
	}
	if strings.HasPrefix(r.URL.Path, "/api/") && !strings.HasPrefix(r.Header.Get("Accept"), "text/html,application/xhtml") {
		_ = writeJSON(w, status, failure{message, status}) // two plain fields always encode
		return
	}
	templ.Handler(templates.Failure(http.StatusText(status), message), templ.WithStatus(status)).ServeHTTP(w, r)
}

// reply returns a function that answers with a call's value, or passes its error on.
func reply(w http.ResponseWriter, status int) func(any, error) error {
	return func(value any, err error) error {
		if err != nil {
			return err
		}
		return writeJSON(w, status, value)
	}
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// writeJSON answers with a value. It fails, with nothing written, if JSON cannot hold it.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // a client that has left needs no answer
	return nil
}

// writePage answers with a page.
func writePage(w http.ResponseWriter, r *http.Request, page templ.Component) error {
	templ.Handler(page).ServeHTTP(w, r)
	return nil
}

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".json": "application/json", ".csv": "text/csv", ".zip": "application/zip",
	".geojson": "application/geo+json",
}

func setType(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", cmp.Or(mediaTypes[path.Ext(name)], "application/octet-stream"))
}

// writeBytes answers with the type of a file of this name.
func writeBytes(w http.ResponseWriter, name string, body []byte) error {
	setType(w, name)
	w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	_, _ = w.Write(body) // a client that has left needs no answer
	return nil
}

// show returns a function that answers with a picture that a browser may keep, or passes the error on.
func show(w http.ResponseWriter) func(photos.Download, error) error {
	return func(d photos.Download, err error) error {
		if err != nil {
			return err
		}
		w.Header().Set("Cache-Control", "private, max-age=3600")
		return writeBytes(w, d.Name, d.Data)
	}
}

// download returns a function that answers with a file to save, or passes the error on.
func download(w http.ResponseWriter) func(photos.Download, error) error {
	return func(d photos.Download, err error) error {
		if err != nil {
			return err
		}
		attach(w, d.Name)
		return writeBytes(w, d.Name, d.Data)
	}
}

// stream answers with a file to save, as it is written.
func stream(w http.ResponseWriter, r *http.Request, name string, write func(io.Writer) error) error {
	attach(w, name)
	setType(w, name)
	if err := write(w); err != nil {
		if r.Context().Err() == nil {
			failureOf(r, err) // logs it
		}
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
	return nil
}

// attach names a file after something that a user named.
func attach(w http.ResponseWriter, name string) {
	name = strings.NewReplacer("/", "-", `\`, "-", ":", "").Replace(name)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
