package model

import (
	_ "embed"
	"sync"

	"streetcut/pipeline/backbone"
)

// StreetName is what users call the embedded model.
const StreetName = "street"

//go:embed street.safetensors
var streetFile []byte

// Street returns the embedded model of the 19 Cityscapes classes. All callers share it: Clone it to train it.
var Street = sync.OnceValues(func() (*Model, error) {
	m, err := Read(streetFile)
	if err == nil {
		m.Backbone = backbone.Small // a file of format 1 has no digest
	}
	return m, err
})
