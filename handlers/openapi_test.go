package handlers_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"streetcut/pipeline/testenv/sure"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/go-chi/chi/v5"
)

func TestOpenAPIHasTheRoutersCalls(t *testing.T) {
	t.Parallel()
	a := startToy(t)
	api, err := openapi3.NewLoader().LoadFromData(a.get("/api/v1/openapi.json").ok())
	sure.OK(t, err)

	calls := map[string]bool{}
	for path, item := range api.Paths.Map() {
		for method := range item.Operations() {
			calls[method+" "+path] = true
		}
	}
	pattern := regexp.MustCompile(`:[^}]*`)
	sure.OK(t, chi.Walk(a.handler.(chi.Routes), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		call := method + " " + pattern.ReplaceAllString(route, "")
		if !calls[call] && strings.HasPrefix(route, "/api/") {
			t.Errorf("openapi.yaml lacks %s", call)
		}
		delete(calls, call)
		return nil
	}))
	for call := range calls {
		t.Errorf("the router lacks %s", call)
	}
}
