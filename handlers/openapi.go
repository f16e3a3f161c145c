package handlers

import (
	_ "embed"
	"net/http"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi.yaml
var openAPI []byte

// describeAPI answers with the OpenAPI file as JSON, which has no anchors for tools to trip over.
func describeAPI(w http.ResponseWriter, _ *http.Request) error {
	var description any
	if err := yaml.Unmarshal(openAPI, &description); err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, description)
}
