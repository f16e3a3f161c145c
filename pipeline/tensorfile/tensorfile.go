// Package tensorfile reads and writes float32 and bfloat16 tensors in the safetensors format.
package tensorfile

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/nlpodyssey/safetensors"

	"streetcut/pipeline/simd"
)

// File is a parsed file. Its float32 tensors share the memory that it was parsed from.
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

// Tensor returns the values of a tensor. If there is none of that name and shape, it sets Err and returns nil.
func (f *File) Tensor(name string, shape ...int) []float32 {
	view, _ := f.tensors.Tensor(name)
	switch fits := f.Len(name) > 0 && slices.Equal(view.Shape(), dimensions(shape)); {
	case fits && view.DType() == safetensors.F32:
		return simd.As[float32](view.Data())
	case fits:
		values := make([]float32, f.Len(name))
		simd.Widen(values, simd.As[uint16](view.Data()))
		return values
	case f.Err == nil:
		f.Err = fmt.Errorf("it has no float32 tensor %q of shape %v", name, shape)
	}
	return nil
}

// Finite is Tensor, but it returns the error, and refuses values that are infinite or NaN.
func (f *File) Finite(name string, shape ...int) ([]float32, error) {
	values := f.Tensor(name, shape...)
	if f.Err != nil {
		return nil, f.Err
	}
	if norm := simd.Dot(values, values); math.IsNaN(norm) || math.IsInf(norm, 0) {
		return nil, fmt.Errorf("tensor %q has values that are not finite", name)
	}
	return values, nil
}

// Bytes returns a tensor as the file stores it.
func (f *File) Bytes(name string) []byte {
	view, _ := f.tensors.Tensor(name)
	return view.Data()
}

// Len returns how many values a tensor has, or 0 if there is none of that name.
func (f *File) Len(name string) int {
	view, ok := f.tensors.Tensor(name)
	if !ok || view.DType() != safetensors.F32 && view.DType() != safetensors.BF16 {
		return 0
	}
	return len(view.Data()) / int(view.DType().Size())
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
	Half  bool // it is stored as bfloat16
}

// Write writes a file.
func Write(w io.Writer, metadata map[string]string, tensors []Tensor) error {
	views := make(map[string]safetensors.TensorView, len(tensors))
	for _, t := range tensors {
		kind, data := safetensors.F32, simd.As[uint8](t.Data)
		if t.Half {
			kind, data = safetensors.BF16, make([]uint8, 2*len(t.Data))
			simd.Narrow(simd.As[uint16](data), t.Data)
		}
		view, err := safetensors.NewTensorView(kind, dimensions(t.Shape), data)
		if err != nil {
			return fmt.Errorf("tensor %s: %w", t.Name, err)
		}
		views[t.Name] = view
	}
	return safetensors.SerializeToWriter(views, metadata, w)
}
