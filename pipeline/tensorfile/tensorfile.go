// Package tensorfile reads and writes float32 tensors in the safetensors format.
package tensorfile

import (
	"fmt"
	"io"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"streetcut/pipeline/simd"
)

// File is a parsed file. Its tensors share the memory that it was parsed from.
type File struct {
	Metadata map[string]string
	// Err names the first tensor that Tensor did not find as it was asked for.
	Err     error
	tensors safetensors.SafeTensors
}

// Parse reads a file's header.
func Parse(data []byte) (*File, error) {
	_, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, fmt.Errorf("not a whole safetensors file: %w", err)
	}
	tensors, err := safetensors.Deserialize(data)
	return &File{Metadata: header.Metadata(), tensors: tensors}, err
}

// Tensor returns the values of a float32 tensor. If there is none of that name and shape, it sets
// Err and returns nil.
func (f *File) Tensor(name string, shape ...int) []float32 {
	view, ok := f.tensors.Tensor(name)
	if ok && view.DType() == safetensors.F32 && slices.Equal(view.Shape(), dimensions(shape)) {
		return simd.As[float32](view.Data())
	}
	if f.Err == nil {
		f.Err = fmt.Errorf("it has no float32 tensor %q of shape %v", name, shape)
	}
	return nil
}

// Len returns how many values a float32 tensor has, or 0 if there is none of that name.
func (f *File) Len(name string) int {
	view, _ := f.tensors.Tensor(name)
	return len(view.Data()) / 4
}

func dimensions(shape []int) []uint64 {
	out := make([]uint64, len(shape))
	for i, n := range shape {
		out[i] = uint64(n)
	}
	return out
}

// Tensor is one entry of a file to be written.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}

// Write writes a file.
func Write(w io.Writer, metadata map[string]string, tensors []Tensor) error {
	views := make(map[string]safetensors.TensorView, len(tensors))
	for _, t := range tensors {
		view, err := safetensors.NewTensorView(safetensors.F32, dimensions(t.Shape), simd.As[uint8](t.Data))
		if err != nil {
			return fmt.Errorf("tensor %s: %w", t.Name, err)
		}
		views[t.Name] = view
	}
	return safetensors.SerializeToWriter(views, metadata, w)
}
