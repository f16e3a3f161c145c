package handlers

import (
	"context"
	"net/http"
	"os"
	"strconv"

	"github.com/go-chi/chi/v5"

	"streetcut/data/store"
	"streetcut/jobs"
	"streetcut/pipeline/fault"
)

// taskRoutes adds the calls that every kind of task has.
func (s *Studio) taskRoutes(r chi.Router, path string, kind store.Kind) {
	r.Get(path, stored(func(w http.ResponseWriter, r *http.Request) error {
		return reply(w, http.StatusOK)(s.jobs.Store.Tasks(r.Context(), kind))
	}))
	r.Get(path+"/{id}", s.task(kind, func(w http.ResponseWriter, _ *http.Request, t store.Task) error {
		return writeJSON(w, http.StatusOK, t)
	}))
	r.Patch(path+"/{id}", s.task(kind, s.rename))
	r.Delete(path+"/{id}", s.task(kind, s.deleteTask))
	r.Post(path+"/{id}/resume", s.task(kind, steer(s.jobs.Resume)))
	r.Get(path+"/{id}/events", stored(func(w http.ResponseWriter, r *http.Request) error { return s.events(w, r, kind) }))
	if kind != jobs.KindBatch {
		r.Get(path+`/{id}/pictures/{turn:\d+}/{name:[a-z0-9-]+\.jpg}`, s.task(kind, s.taskPicture))
	}
}

type taskHandler func(http.ResponseWriter, *http.Request, store.Task) error

// task looks up the task that the path names.
func (s *Studio) task(kind store.Kind, serve taskHandler) http.HandlerFunc {
	return stored(func(w http.ResponseWriter, r *http.Request) error {
		t, err := s.jobs.Task(r.Context(), kind, pathID(r))
		if err != nil {
			return err
		}
		return serve(w, r, t)
	})
}

func steer(change func(ctx context.Context, id string) (store.Task, error)) taskHandler {
	return func(w http.ResponseWriter, r *http.Request, t store.Task) error {
		return reply(w, http.StatusOK)(change(r.Context(), t.ID))
	}
}

func (s *Studio) rename(w http.ResponseWriter, r *http.Request, t store.Task) error {
	var body struct{ Name string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.jobs.Rename(r.Context(), t.ID, body.Name))
}

func (s *Studio) deleteTask(w http.ResponseWriter, r *http.Request, t store.Task) error {
	return noContent(w, s.jobs.Delete(r.Context(), t.ID))
}

func noContent(w http.ResponseWriter, err error) error {
	if err == nil {
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}

// events sends what the client has missed, and then follows the task until it ends.
func (s *Studio) events(w http.ResponseWriter, r *http.Request, kind store.Kind) error {
	return serveSocket(w, r, func(ctx context.Context, client socket) error {
		after, err := wholeNumber(r, "after", 0)
		if err != nil {
			return err
		}
		t, err := s.jobs.Task(ctx, kind, pathID(r))
		if err == nil {
			t, err = s.jobs.Store.Follow(ctx, t.ID, int64(after), func(e store.Event) error { return client.sendJSON(e) })
		}
		if err != nil {
			return withStatus(err)
		}
		return client.sendJSON(struct {
			Done  bool        `json:"done"`
			State store.State `json:"state"`
			Error string      `json:"error,omitempty"`
		}{true, t.State, t.Error})
	})
}

// wholeNumber reads a query parameter that may be left out.
func wholeNumber(r *http.Request, name string, otherwise int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return otherwise, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, fault.Malformed.Errorf("%s is %q; it must be a whole number", name, text)
	}
	return int(n), nil
}

func (s *Studio) taskPicture(w http.ResponseWriter, r *http.Request, t store.Task) error {
	path := s.jobs.File(t.ID, chi.URLParam(r, "turn")+"/"+chi.URLParam(r, "name"))
	if _, err := os.Stat(path); err != nil {
		return Refuse(http.StatusNotFound, "there is no such picture")
	}
	w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
	http.ServeFile(w, r, path)
	return nil
}
