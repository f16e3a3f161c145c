package handlers

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"streetcut/pipeline/fault"
)

// operation is as much of a call's description as names its options.
type operation struct {
	Parameters  []struct{ Name, In string }
	RequestBody struct {
		Content map[string]struct {
			Schema struct{ Properties map[string]any }
		}
	} `yaml:"requestBody"`
}

// knownOptions has the names that openapi.yaml gives each call, such as "POST /api/v1/crf", in its query or its form.
var knownOptions = sync.OnceValue(func() map[string][]string {
	var api struct {
		Paths map[string]struct{ Get, Post, Put, Patch, Delete *operation }
	}
	if err := yaml.Unmarshal(openAPI, &api); err != nil {
		panic(err)
	}
	known := map[string][]string{}
	for path, p := range api.Paths {
		for method, o := range map[string]*operation{"GET": p.Get, "HEAD": p.Get, "POST": p.Post, "PUT": p.Put, "PATCH": p.Patch, "DELETE": p.Delete} {
			if o == nil {
				continue
			}
			names := slices.AppendSeq([]string{}, maps.Keys(o.RequestBody.Content["multipart/form-data"].Schema.Properties))
			for _, parameter := range o.Parameters {
				if parameter.In == "query" {
					names = append(names, parameter.Name)
				}
			}
			known[method+" "+path] = names
		}
	}
	return known
})

var routeRegexp = regexp.MustCompile(`:[^}]*`)

// checkOptions refuses any that the request's call does not have. Pages take whatever they are given.
func checkOptions(r *http.Request, values url.Values) error {
	if len(values) == 0 || !strings.HasPrefix(r.URL.Path, "/api/") {
		return nil
	}
	known, isCall := knownOptions()[r.Method+" "+routeRegexp.ReplaceAllString(chi.RouteContext(r.Context()).RoutePattern(), "")]
	if !isCall {
		return nil
	}
	return fault.Unknown(slices.Collect(maps.Keys(values)), append(slices.Clip(known), "token"))
}
