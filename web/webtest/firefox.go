package webtest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// Firefox is one tab on a server, driven by WebDriver BiDi. Its methods are those of Browser.
type Firefox struct {
	t        testing.TB
	url, tab string
	conn     *websocket.Conn
}

type object = map[string]any

// NewFirefox serves the handler and starts Firefox until the test ends. The test fails if a script throws.
func NewFirefox(t testing.TB, handler http.Handler) *Firefox {
	t.Helper()
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		testenv.Missing(t, "install firefox-esr")
	}
	server, profile := httptest.NewServer(handler), sure.Get(os.MkdirTemp("", "firefox"))
	t.Cleanup(server.Close)
	sure.OK(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("network.dns.disabled", true);`), 0o600)) // so it calls nobody
	cmd := exec.CommandContext(t.Context(), program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	log := bufio.NewReader(sure.Get(cmd.StderrPipe()))
	sure.OK(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Wait(), os.RemoveAll(profile) }) // its children may still be writing there
	var address string
	for found := false; !found; {
		_, address, found = strings.Cut(sure.Get(log.ReadString('\n')), "BiDi listening on ")
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	conn, response, err := websocket.DefaultDialer.Dial(strings.TrimSpace(address)+"/session", nil)
	sure.OK(t, err)
	t.Cleanup(func() { _, _ = conn.Close(), response.Body.Close() })

	f := &Firefox{t: t, url: server.URL, conn: conn}
	f.must("session.new", object{"capabilities": object{}}, nil)
	f.must("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var created struct{ Context string }
	f.must("browsingContext.create", object{"type": "tab"}, &created)
	f.tab = created.Context
	f.must("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": 1366, "height": 768}}, nil)
	return f
}

func (f *Firefox) call(method string, params object, result any) error {
	f.t.Helper()
	sure.OK(f.t, f.conn.SetReadDeadline(time.Now().Add(3*patience)))
	sure.OK(f.t, f.conn.WriteJSON(object{"id": 1, "method": method, "params": params}))
	for {
		var answer struct {
			Type, Message string
			Result        json.RawMessage
			Params        struct{ Type, Text string }
		}
		sure.OK(f.t, f.conn.ReadJSON(&answer))
		switch {
		case answer.Params.Type == "javascript":
			f.t.Errorf("in Firefox: %s", answer.Params.Text)
		case answer.Type == "error":
			return fmt.Errorf("%s: %s", method, answer.Message)
		case answer.Type == "success" && result == nil:
			return nil
		case answer.Type == "success":
			return json.Unmarshal(answer.Result, result)
		}
	}
}

func (f *Firefox) must(method string, params object, result any) {
	f.t.Helper()
	sure.OK(f.t, f.call(method, params, result))
}

// remote is a value in the page.
type remote struct {
	Value    any
	SharedID string `json:"sharedId"`
}

// evaluate gives nothing while a page is being left.
func (f *Firefox) evaluate(expression string) remote {
	var answer struct{ Result remote }
	_ = f.call("script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true}, &answer)
	return answer.Result
}

// Open loads a path of the server.
func (f *Firefox) Open(path string) {
	f.t.Helper()
	f.must("browsingContext.navigate", object{"context": f.tab, "url": f.url + path, "wait": "complete"}, nil)
}

// Wait waits until a JavaScript expression is truthy.
func (f *Firefox) Wait(expression string) {
	f.t.Helper()
	for start := time.Now(); f.evaluate(holds(expression)).Value != true; time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			f.t.Fatalf("%s never held. The page says:\n%v", expression, f.evaluate("document.body.innerText").Value)
		}
	}
}

// WaitText waits until the first element that the selector finds shows the text.
func (f *Firefox) WaitText(selector, text string) {
	f.t.Helper()
	f.Wait(shows(selector, text))
}

func (f *Firefox) element(selector string) object {
	f.t.Helper()
	expression := fmt.Sprintf("document.querySelector(%q)", selector)
	f.Wait(expression)
	return object{"sharedId": f.evaluate(fmt.Sprintf(`(%[1]s.scrollIntoView({block: "nearest"}), %[1]s)`, expression)).SharedID}
}

// Click clicks on the middle of an element with the mouse.
func (f *Firefox) Click(selector string) {
	f.t.Helper()
	f.act(object{"type": "pointer", "id": "mouse", "actions": []object{
		{"type": "pointerMove", "x": 0, "y": 0, "origin": object{"type": "element", "element": f.element(selector)}},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	}})
}

// Press types keys.
func (f *Firefox) Press(keys string) {
	f.t.Helper()
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	f.act(object{"type": "key", "id": "keyboard", "actions": actions})
}

func (f *Firefox) act(source object) {
	f.t.Helper()
	f.must("input.performActions", object{"context": f.tab, "actions": []object{source}}, nil)
}

// Upload picks files in a file input.
func (f *Firefox) Upload(selector string, paths ...string) {
	f.t.Helper()
	f.must("input.setFiles", object{"context": f.tab, "element": f.element(selector), "files": paths}, nil)
}
