//go:build unix

package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"streetcut/app/runs"
	"streetcut/data/store"
	"streetcut/pipeline/testenv/sure"
)

// server is a process and its API.
type server struct {
	*process
	url string
}

// send makes a call under /api/v1, and returns the status and the body.
func (s *server) send(method, path, contentType string, body io.Reader) (int, []byte) {
	s.t.Helper()
	request := sure.Get(http.NewRequestWithContext(s.t.Context(), method, s.url+"/api/v1"+path, body))
	request.Header.Set("Content-Type", contentType)
	response, err := http.DefaultClient.Do(request)
	check(s.t, err)
	defer func() { _ = response.Body.Close() }()
	return response.StatusCode, sure.Get(io.ReadAll(response.Body))
}

func (s *server) try(method, path, body string) (int, []byte) {
	s.t.Helper()
	return s.send(method, path, "application/json", strings.NewReader(body))
}

// field is one of a form. It is a file if it has a name.
type field struct {
	key, name string
	data      []byte
}

// call makes a request such as "GET /batches", checks its status, and returns the answer. The body is
// nothing, JSON as a string, or fields.
func (s *server) call(status int, request string, body ...any) []byte {
	s.t.Helper()
	var sent bytes.Buffer
	form, contentType := multipart.NewWriter(&sent), "application/json"
	for _, part := range body {
		switch part := part.(type) {
		case string:
			sent.WriteString(part)
		case field:
			contentType = form.FormDataContentType()
			if part.name == "" {
				sure.Get(sure.Get(form.CreateFormField(part.key)).Write(part.data))
			} else {
				sure.Get(sure.Get(form.CreateFormFile(part.key, part.name)).Write(part.data))
			}
		}
	}
	if contentType != "application/json" {
		_ = form.Close()
	}
	method, path, _ := strings.Cut(request, " ")
	got, answer := s.send(method, path, contentType, &sent)
	if got != status {
		s.t.Fatalf("%s: status %d, want %d: %.300s", request, got, status, answer)
	}
	return answer
}

func (s *server) get(path string) []byte {
	s.t.Helper()
	return s.call(http.StatusOK, "GET "+path)
}

// post returns the path of what it has made in a collection.
func (s *server) post(collection, body string) string {
	s.t.Helper()
	return collection + "/" + parse[store.Task](s.call(http.StatusCreated, "POST "+collection, body)).ID
}

func form(field, name string, file []byte) (contentType string, body *bytes.Buffer) {
	body = &bytes.Buffer{}
	w := multipart.NewWriter(body)
	sure.Get(sure.Get(w.CreateFormFile(field, name)).Write(file))
	_ = w.Close() // a buffer takes everything
	return w.FormDataContentType(), body
}

func (s *server) upload(collection, field, name string, file []byte) (int, []byte) {
	s.t.Helper()
	contentType, body := form(field, name, file)
	return s.send("POST", collection, contentType, body)
}

// addZip returns the path of the data set.
func (s *server) addZip(name string, zip []byte) string {
	s.t.Helper()
	return "/datasets/" + parse[store.Task](s.call(http.StatusCreated, "POST /datasets", field{"zip", name, zip})).ID
}

func parse[T any](body []byte) (value T) { return sure.Get(value, json.Unmarshal(body, &value)) }

// event has the fields that tests read, of every type of event.
type event struct {
	Seq, Step   int
	Type, Error string
	State       store.State
	Done        bool
}

// follow returns a task's events from the first until the task has ended. It drops the
// socket after every few, and fails the test at a gap or a duplicate.
func (s *server) follow(task string) (events []event) {
	s.t.Helper()
	for deadline := time.Now().Add(10 * time.Minute); ; {
		conn, response, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws%s/api/v1%s/events?after=%d", s.url[len("http"):], task, len(events)), nil)
		check(s.t, err)
		_, _ = response.Body.Close(), conn.SetReadDeadline(deadline)
		for range 5 {
			var e event
			check(s.t, conn.ReadJSON(&e))
			if events = append(events, e); !e.Done && e.Seq != len(events) {
				s.t.Fatalf("got %+v as event %d", e, len(events))
			}
			if e.Done {
				_ = conn.Close()
				return events
			}
		}
		_ = conn.Close()
	}
}

// ends follows a task to its end, which must be the given one, and returns its events.
func (s *server) ends(task string, state store.State, errorSays string) []event {
	s.t.Helper()
	events := s.follow(task)
	if last := events[len(events)-1]; last.State != state || !strings.Contains(last.Error, errorSays) {
		s.t.Fatalf("%s ended as %s (%s), not as %s (%s)", task, last.State, last.Error, state, errorSays)
	}
	return events
}

// reachesStep waits until a run has reported a step. It looks more often than a socket is served.
func (s *server) reachesStep(run string, step int) {
	s.t.Helper()
	eventually(s.t, fmt.Sprint("step ", step), 25*time.Millisecond, func() bool {
		r := parse[runs.Run](s.get(run))
		if r.State.Ended() {
			s.t.Fatalf("the run is %s (%s) at step %d", r.State, r.Error, r.Summary.Progress.Step)
		}
		return r.Summary.Progress.Step >= step
	})
}

// turns counts how often a worker has begun on a task.
func turns(events []event) (n int) {
	for _, e := range events {
		if e.State == store.Running {
			n++
		}
	}
	return n
}
