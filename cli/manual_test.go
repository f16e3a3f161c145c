//go:build unix

package cli_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"

	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func described(t *testing.T, served []byte) *openapi3.T {
	t.Helper()
	api, err := openapi3.NewLoader().LoadFromData(served)
	check(t, err)
	check(t, api.Validate(t.Context()))
	return api
}

// The examples go through a proxy that holds each answer against the OpenAPI file.
func TestTheExamplesOfTheAPIPage(t *testing.T) {
	t.Parallel()
	testenv.Backbone(t)
	testenv.SAM(t)
	for _, tool := range []string{"curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil {
			testenv.Missing(t, "install %s", tool)
		}
	}
	s := serve(t, t.TempDir())
	routes, proxy := sure.Get(legacy.NewRouter(described(t, s.get("/openapi.json")))), httputil.NewSingleHostReverseProxy(sure.Get(url.Parse(s.url)))
	proxy.ModifyResponse = func(answer *http.Response) error {
		r, body := answer.Request, sure.Get(io.ReadAll(answer.Body))
		answer.Body = io.NopCloser(bytes.NewReader(body))
		if !strings.HasPrefix(r.URL.Path, "/api/") {
			return nil
		}
		route, params, err := routes.FindRoute(httptest.NewRequest(r.Method, r.URL.RequestURI(), nil))
		if err == nil {
			input := &openapi3filter.ResponseValidationInput{
				RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, PathParams: params, Route: route},
				Status:                 answer.StatusCode, Header: answer.Header,
			}
			err = openapi3filter.ValidateResponse(t.Context(), input.SetBodyBytes(body))
		}
		if err != nil {
			t.Errorf("%s %s: %v", r.Method, r.URL.Path, err)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	defer front.Close()

	script := "set -euxo pipefail\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(sure.Get(os.ReadFile("../docs/api.md")), -1) {
		script += strings.ReplaceAll(string(block[1]), "http://127.0.0.1:8080", front.URL)
	}
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir = t.TempDir()
	output, err := shell.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte(`"north/1.png"`)) || len(found(shell.Dir, "*.png")) != 5 {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestTheCommandLinePageHasEveryFlag(t *testing.T) {
	t.Parallel()
	page := string(sure.Get(os.ReadFile("../docs/command-line.md")))
	help := func(words ...string) string {
		return string(sure.Get(command(t, t.TempDir(), append(words, "--help")...).Output()))
	}
	_, list, _ := strings.Cut(help(), "Commands:")
	commands := regexp.MustCompile(`(?m)^  (\w+(?: \w+)?)  `).FindAllStringSubmatch(list, -1)
	if len(commands) < 8 {
		t.Fatalf("too few commands in:%s", list)
	}
	for _, c := range commands {
		for _, word := range append(regexp.MustCompile(`--[a-z-]+|STREETCUT_\w+`).FindAllString(help(strings.Fields(c[1])...), -1), c[1]) {
			if !strings.Contains(page, word) {
				t.Errorf("the page lacks %s, of %s", word, c[1])
			}
		}
	}
}
