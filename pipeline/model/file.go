package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

// FormatVersion is the version of the model and checkpoint files that this program writes.
const FormatVersion = 1

// metadataKey names the entry of the safetensors metadata that holds a header as JSON.
const metadataKey = "streetcut"

type header struct {
	Format int `json:"format"`
	Card
	// Training is what a checkpoint knows besides the model.
	Training any `json:"training,omitempty"`
}

// Write saves the model as a safetensors file.
func (m *Model) Write(w io.Writer) error { return m.WriteWith(w, nil, nil) }

// WriteWith saves the model with the state of its training: a value as JSON, and more tensors.
func (m *Model) WriteWith(w io.Writer, training any, tensors []tensorfile.Tensor) error {
	text, err := json.Marshal(header{FormatVersion, m.Card, training})
	if err != nil {
		return err
	}
	for _, p := range m.Params {
		tensors = append(tensors, tensorfile.Tensor{Name: p.Name, Shape: p.Shape, Data: p.Data})
	}
	return tensorfile.Write(w, map[string]string{metadataKey: string(text)}, tensors)
}

// Read loads a model from the bytes of its file, or of a checkpoint. It keeps no reference to them.
func Read(data []byte) (*Model, error) {
	m, _, err := ReadWith(data, nil)
	return m, err
}

// ReadWith is Read that also decodes the state of training into the given pointer, and returns the
// file for its other tensors.
func ReadWith(data []byte, training any) (*Model, *tensorfile.File, error) {
	file, err := tensorfile.Parse(data)
	if err != nil {
		return nil, nil, err
	}
	h := header{Training: training}
	err = json.Unmarshal([]byte(file.Metadata[metadataKey]), &h)
	if h.Format > FormatVersion {
		return nil, nil, fmt.Errorf("the file has format version %d, and this streetcut reads up to %d: install a newer one", h.Format, FormatVersion)
	}
	if err != nil || h.Format < 1 {
		return nil, nil, errors.New("not a streetcut model: its classes and architecture are missing")
	}
	m, err := build(h.Card)
	if err != nil {
		return nil, nil, err
	}
	for _, p := range m.Params {
		copy(p.Data, file.Tensor(p.Name, p.Shape...))
		if norm := simd.Dot(p.Data, p.Data); math.IsNaN(norm) || math.IsInf(norm, 0) {
			return nil, nil, fmt.Errorf("tensor %q has values that are not finite", p.Name)
		}
	}
	return m, file, file.Err
}
