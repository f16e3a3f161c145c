package web

import (
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"streetcut/handlers"
	"streetcut/static"
)

// Part is a group of pages and calls.
type Part interface{ Routes(chi.Router) }

// Router serves the parts to those whom access admits, and /healthz and the static files to all.
func Router(access Access, parts ...Part) http.Handler {
	r := chi.NewRouter()
	r.Use(recoverPanics, secureHeaders, handlers.LimitBodies, middleware.GetHead)
	r.NotFound(refuse(http.StatusNotFound, "there is nothing at this address"))
	r.MethodNotAllowed(refuse(http.StatusMethodNotAllowed, "this address does not take that method"))
	r.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	r.Handle(static.Prefix+"*", static.Handler())
	r.Group(func(r chi.Router) {
		r.Use(access.guard)
		for _, part := range parts {
			part.Routes(r)
		}
	})
	return r
}

func refuse(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		handlers.Fail(w, r, handlers.Refuse(status, "%s", message))
	}
}
