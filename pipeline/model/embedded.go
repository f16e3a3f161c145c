package model

import (
	_ "embed"
	"sync"
)

// StreetName is what users call the embedded model.
const StreetName = "street"

//go:embed street.safetensors
var streetFile []byte

// Street returns the embedded model, of the classes scene.Street. All callers share it: Clone it to train it.
var Street = sync.OnceValues(func() (*Model, error) { return Read(streetFile) })
