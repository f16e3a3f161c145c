package web

import (
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"streetcut/handlers"
	"streetcut/static"
)

// Router serves the routes to those whom access admits, and /healthz and the static files to all.
func Router(access Access, routes func(chi.Router)) http.Handler {
	r := chi.NewRouter()
	r.Use(handlers.RecoverPanics, secureHeaders, handlers.LimitBodies, middleware.GetHead)
	r.NotFound(refuse(http.StatusNotFound, "there is nothing at this address"))
	r.MethodNotAllowed(refuse(http.StatusMethodNotAllowed, "this address does not take that method"))
	r.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") })
	r.Handle(static.Prefix+"*", static.Handler())
	r.Group(func(r chi.Router) {
		r.Use(access.guard)
		routes(r)
	})
	return r
}

func refuse(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { handlers.Refuse(w, r, status, message) }
}
