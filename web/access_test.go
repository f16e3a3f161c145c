package web

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
)

func openDoors(r chi.Router) {
	for _, path := range []string{"/", "/api/v1/call"} {
		r.HandleFunc(path, func(http.ResponseWriter, *http.Request) {})
	}
}

// knock makes a request, "METHOD URL", with headers as "Name: value". Nothing leaves the process.
func knock(access Access, request string, headers ...string) *httptest.ResponseRecorder {
	method, target, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	Router(access, openDoors).ServeHTTP(w, r)
	return w
}

func TestOnLoopbackOnlyItsOwnPagesAndScriptsGetIn(t *testing.T) {
	const page, call = "GET http://127.0.0.1:8080/", "POST http://127.0.0.1:8080/api/v1/call"
	const socket = "GET http://127.0.0.1:8080/api/v1/call"
	for _, c := range []struct {
		status  int
		request string
		headers []string
	}{
		{200, call, nil},
		{200, "GET http://LocalHost:9/", nil},
		{200, "GET http://[::1]:8080/", nil},
		{403, "GET http://other.example:8080/", nil},
		{403, "GET http://localhost.other.example/", nil},
		{200, call, []string{"Sec-Fetch-Site: same-origin", "Origin: http://127.0.0.1:8080"}},
		{403, call, []string{"Sec-Fetch-Site: cross-site"}},
		{403, call, []string{"Sec-Fetch-Site: same-site"}},
		{403, call, []string{"Origin: null"}},
		{200, socket, []string{"Origin: http://127.0.0.1:8080"}},
		{403, socket, []string{"Origin: http://127.0.0.1:9000"}},
		{403, socket, []string{"Origin: https://other.example"}},
		{403, socket, []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}},
		{200, page, []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}},
		{403, page, []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe"}},
	} {
		if got := knock(Access{}, c.request, c.headers...).Code; got != c.status {
			t.Errorf("%s with %v: %d, want %d", c.request, c.headers, got, c.status)
		}
	}
}

func TestOffLoopbackEveryRequestNeedsTheToken(t *testing.T) {
	if access, link := NewAccess(&net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 80}, nil); access.Token != "" || link != "http://127.0.0.1:80/" {
		t.Errorf("on loopback: %+v at %s", access, link)
	}
	access, link := NewAccess(&net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 8080}, nil)
	const call = "POST http://192.0.2.1:8080/api/v1/call"
	first := knock(access, "GET "+link)
	cookie, err := http.ParseSetCookie(first.Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || len(access.Token) < 20 || first.Header().Get("Location") != "/" {
		t.Fatalf("%s answers %v, %v", link, first.Header(), err)
	}
	session := "Cookie: " + cookie.Name + "=" + cookie.Value
	for status, answers := range map[int][]*httptest.ResponseRecorder{
		200: {
			knock(access, call, session), knock(access, call, "Authorization: bEARER  "+access.Token),
			knock(access, call+"?token="+access.Token), knock(access, "GET http://192.0.2.1:8080/healthz"),
		},
		401: {
			knock(access, call), knock(access, call+"?token="), knock(access, call, session+"x"),
			knock(access, call, "Authorization: Bearer "), knock(access, "GET http://localhost:8080/"),
		},
		403: {knock(access, call, session, "Origin: https://other.example")},
	} {
		for i, w := range answers {
			if w.Code != status {
				t.Errorf("case %d of %d: %d", i, status, w.Code)
			}
		}
	}
}

func TestEveryAnswerHasTheStrictPolicy(t *testing.T) {
	for _, path := range []string{"/", "/nowhere", "/api/v1/call", "/static/none"} {
		header := knock(Access{}, "GET http://localhost"+path).Header()
		policy := header.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") ||
			strings.Contains(policy, "unsafe") || header.Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%s: %v", path, header)
		}
	}
}
