package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/tensorfile"
)

// FormatVersion is the version of the model and checkpoint files that this program writes.
const FormatVersion = 3

// metadataKey names the entry of the safetensors metadata that holds a header as JSON.
const metadataKey = "streetcut"

type header struct {
	Format int `json:"format"`
	Card
	// Parts are the cards of a stack's base and additions.
	Parts []Card `json:"parts,omitempty"`
	// Training is what a checkpoint knows besides the model.
	Training any `json:"training,omitempty"`
}

// Write saves the model as a safetensors file.
func (m *Model) Write(w io.Writer) error { return m.WriteWith(w, nil, nil) }

// Bytes returns what Write writes.
func (m *Model) Bytes() ([]byte, error) {
	var file bytes.Buffer
	err := m.Write(&file)
	return file.Bytes(), err
}

// WriteWith saves the model with the state of its training: a value as JSON, and more tensors.
func (m *Model) WriteWith(w io.Writer, training any, tensors []tensorfile.Tensor) error {
	h := header{Format: FormatVersion, Card: m.Card, Training: training}
	for _, part := range m.parts {
		h.Parts = append(h.Parts, part.Card)
	}
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	for i, part := range m.Parts() {
		own, half := part.tensors(i), part.fitsHalf()
		for j := range part.Params {
			own[j].Half = half
		}
		tensors = append(tensors, own...)
	}
	if m.Tuning != nil {
		tensors = append(tensors, m.Tuning.Tensors...)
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
	if h.Format == 1 {
		h.Backbone = backbone.Spec{Width: backbone.Small.Width, Depth: backbone.Small.Depth}
		h.SeatRiders = true
	}
	m, err := readParts(h, file)
	if err != nil {
		return nil, nil, err
	}
	if h.Format == 1 && !isCheckpoint(file) {
		m.separatePenalty()
	}
	return m, file, file.Err
}

// fitsHalf reports whether bfloat16 holds the weights exactly, as it does those that were read so and never trained further.
func (m *Model) fitsHalf() bool {
	return !slices.ContainsFunc(m.Params, func(p *nn.Param) bool {
		return slices.ContainsFunc(p.Data, func(x float32) bool { return uint16(math.Float32bits(x)) != 0 })
	})
}

// tensors returns a plain model's arrays, those of Params first, named for its place in a stack.
func (m *Model) tensors(part int) (tensors []tensorfile.Tensor) {
	for _, p := range m.Params {
		tensors = append(tensors, tensorfile.Tensor{Name: tensorName(part, p.Name), Shape: p.Shape, Data: p.Data})
	}
	if l := m.Likeness; l != nil {
		for name, data := range map[string][]float32{"likeness.centre": l.Centre, "likeness.directions": l.Directions, leastName: l.Least} {
			tensors = append(tensors, tensorfile.Tensor{Name: tensorName(part, name), Shape: []int{len(data)}, Data: data})
		}
	}
	return tensors
}

const leastName = "likeness.least"

func tensorName(part int, name string) string {
	if part == 0 {
		return name
	}
	return fmt.Sprintf("addition%d.%s", part, name)
}

func readParts(h header, file *tensorfile.File) (*Model, error) {
	cards := h.Parts
	if len(cards) < 2 {
		cards = []Card{h.Card}
	}
	var parts []*Model
	for i, card := range cards {
		part, err := build(card)
		if err != nil {
			return nil, err
		}
		if file.Len(tensorName(i, leastName)) > 0 {
			part.Likeness = card.NewLikeness()
		}
		for _, p := range part.tensors(i) {
			values, err := file.Finite(p.Name, p.Shape...)
			if err != nil {
				return nil, err
			}
			copy(p.Data, values)
		}
		parts = append(parts, part)
	}
	tuning, err := backbone.ReadTuning(file, parts[0].Backbone)
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		part.Tuning = tuning
	}
	return Stack(parts...)
}

func isCheckpoint(file *tensorfile.File) bool {
	var h struct{ Training json.RawMessage }
	return json.Unmarshal([]byte(file.Metadata[metadataKey]), &h) == nil && h.Training != nil
}

// separatePenalty moves the object penalty from the classes' bias, where a finished model of format 1
// has it, to the card. The energies stay the same.
func (m *Model) separatePenalty() {
	m.Architecture().Finish(&m.Card)
	for _, p := range m.Params {
		if p.Name == classifier+".bias" {
			m.penaliseObjects(p.Data, len(p.Data), -m.ObjectPenalty)
		}
	}
}
