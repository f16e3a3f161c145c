package model

import (
	_ "embed"
	"sync"
)

// What users call the embedded models.
const (
	StreetName = "street"
	ThesisName = "thesis"
)

var (
	//go:embed street.safetensors
	streetFile []byte
	//go:embed thesis.safetensors
	thesisFile []byte
)

// Street returns the default model, of the classes scene.Street. All callers share it: Clone it to train it.
var Street = sync.OnceValues(func() (*Model, error) { return Read(streetFile) })

// Embedded has what returns each embedded model, as Street does, by its name.
var Embedded = map[string]func() (*Model, error){
	StreetName: Street,
	ThesisName: sync.OnceValues(func() (*Model, error) { return Read(thesisFile) }),
}
