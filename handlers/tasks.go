package handlers

import (
	"context"
	"net/http"
	"os"

	"github.com/go-chi/chi/v5"

	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// taskRoutes adds the calls that every kind of task has.
func (s server) taskRoutes(r chi.Router, path string, kind store.Kind) {
	r.Get(path, handle(func(w http.ResponseWriter, r *http.Request) error {
		return reply(w, http.StatusOK)(s.Queue.Store.Tasks(r.Context(), kind))
	}))
	r.Get(path+"/{id}", s.task(kind, func(w http.ResponseWriter, _ *http.Request, t store.Task) error {
		return writeJSON(w, http.StatusOK, t)
	}))
	r.Patch(path+"/{id}", s.task(kind, s.rename))
	r.Delete(path+"/{id}", s.task(kind, s.deleteTask))
	r.Post(path+"/{id}/resume", s.task(kind, steer(s.Queue.Resume)))
	r.Get(path+"/{id}/events", handle(func(w http.ResponseWriter, r *http.Request) error { return s.events(w, r, kind) }))
	if kind != store.Batch {
		r.Get(path+`/{id}/pictures/{attempt:\d+}/{name:[a-z0-9-]+\.jpg}`, s.task(kind, s.taskPicture))
	}
}

// task looks up the task that the path names.
func (s server) task(kind store.Kind, serve handlerOf[store.Task]) http.HandlerFunc {
	return with(func(ctx context.Context, id string) (store.Task, error) { return s.Queue.Task(ctx, kind, id) }, serve)
}

func steer(change func(ctx context.Context, id string) (store.Task, error)) handlerOf[store.Task] {
	return func(w http.ResponseWriter, r *http.Request, t store.Task) error {
		return reply(w, http.StatusOK)(change(r.Context(), t.ID))
	}
}

func (s server) rename(w http.ResponseWriter, r *http.Request, t store.Task) error {
	var body struct{ Name string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Queue.Rename(r.Context(), t.ID, body.Name))
}

func (s server) deleteTask(w http.ResponseWriter, r *http.Request, t store.Task) error {
	return noContent(w, s.Queue.Delete(r.Context(), t.ID))
}

// events sends what the client has missed, and then follows the task until it ends.
func (s server) events(w http.ResponseWriter, r *http.Request, kind store.Kind) error {
	return serveSocket(w, r, func(ctx context.Context, client socket) error {
		after, err := wholeNumber(r, "after", 0)
		if err != nil {
			return err
		}
		t, err := s.Queue.Task(ctx, kind, pathID(r))
		if err == nil {
			t, err = s.Queue.Store.Follow(ctx, t.ID, int64(after), func(e store.Event) error { return client.sendJSON(e) })
		}
		if err != nil {
			return err
		}
		return client.sendJSON(struct {
			Done  bool        `json:"done"`
			State store.State `json:"state"`
			Error string      `json:"error,omitempty"`
		}{true, t.State, t.Error})
	})
}

func (s server) taskPicture(w http.ResponseWriter, r *http.Request, t store.Task) error {
	path := s.Queue.Store.TaskPath(t.ID, chi.URLParam(r, "attempt")+"/"+chi.URLParam(r, "name"))
	if _, err := os.Stat(path); err != nil {
		return fault.NotFound.Errorf("there is no such picture")
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	http.ServeFile(w, r, path)
	return nil
}
