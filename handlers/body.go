package handlers

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"streetcut/pipeline/fault"
)

// MaxBody is the most bytes that a request may bring, unless it is an upload.
const MaxBody = 1 << 20

// limitedBody keeps the body as it came, so that allowBody can put another limit on it.
type limitedBody struct {
	io.ReadCloser
	whole io.ReadCloser
}

// LimitBodies is middleware that limits every body to MaxBody, until its handler allows more.
func LimitBodies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(r.Context()) // net/http inspects the body of its own request
		r.Body = limitedBody{http.MaxBytesReader(w, r.Body, MaxBody), r.Body}
		next.ServeHTTP(w, r)
	})
}

// allowBody replaces the limit of an unread body, and refuses one that announces more.
func allowBody(w http.ResponseWriter, r *http.Request, limit int64) error {
	if r.ContentLength > limit {
		return tooLarge(limit)
	}
	if limited, ok := r.Body.(limitedBody); ok {
		r.Body = limited.whole
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	return nil
}

func tooLarge(limit int64) error {
	return fault.TooLarge.Errorf("the request is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// readJSON decodes the body into a pointer, and refuses fields that it lacks.
func readJSON(r *http.Request, into any) error {
	decoder := json.NewDecoder(transform.NewReader(r.Body, unicode.BOMOverride(transform.Nop)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		err = fmt.Errorf("the field %q takes no %s", strings.ToLower(wrong.Field), wrong.Value)
	} else if err == nil && decoder.More() {
		err = errors.New("there is more after its first value")
	}
	if err != nil {
		return fault.Malformed.Errorf("the body is not the JSON that this call takes: %w", err)
	}
	return nil
}
