// Package handlers answers the pages and the API. A handler returns its error, and Fail chooses
// the status from the error's type.
package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"streetcut/pipeline/fault"
	"streetcut/templates"
)

// handle adapts a handler that returns its error instead of answering with it.
func handle(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			Fail(w, r, err)
		}
	}
}

// refusal is an error that knows its status.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

// Refuse is fmt.Errorf for an error that is answered with this status.
func Refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// failure is an error as clients get it.
type failure struct {
	Error  string `json:"error"`
	Status int    `json:"status"`
}

var faultStatus = map[fault.Kind]int{
	fault.None:        http.StatusInternalServerError,
	fault.Malformed:   http.StatusBadRequest,
	fault.Unsupported: http.StatusUnsupportedMediaType,
	fault.TooLarge:    http.StatusRequestEntityTooLarge,
}

// failureOf also logs the errors that are the server's own.
func failureOf(r *http.Request, err error) failure {
	if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return failure{tooLarge(limit.Limit).Error(), http.StatusRequestEntityTooLarge}
	}
	if refused, ok := errors.AsType[refusal](err); ok {
		return failure{err.Error(), refused.status}
	}
	if errors.Is(err, context.Canceled) {
		return failure{"the work was stopped", http.StatusServiceUnavailable}
	}
	kind := fault.KindOf(err)
	if kind == fault.None {
		slog.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
	return failure{err.Error(), faultStatus[kind]}
}

// Fail answers with an error: as JSON under /api/, and otherwise as a page.
func Fail(w http.ResponseWriter, r *http.Request, err error) {
	f := failureOf(r, err)
	if f.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "5")
	}
	if strings.HasPrefix(r.URL.Path, "/api/") {
		_ = writeJSON(w, f.Status, f) // two plain fields always encode
		return
	}
	templ.Handler(templates.Failure(http.StatusText(f.Status), f.Error), templ.WithStatus(f.Status)).ServeHTTP(w, r)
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

func writeBytes(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", fmt.Sprint(len(body)))
	_, _ = w.Write(body) // a client that has left needs no answer
}
