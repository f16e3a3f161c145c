// Package nn describes networks once, and runs a description either at once (Eager) or into a
// gorgonia graph that differentiates it (Graph). Every operation runs on package simd.
//
// A value is an image: height × width × channels, with channels a multiple of simd.Lanes.
// Values that do not fit together are bugs in the description, and panic.
package nn

import (
	"gorgonia.org/gorgonia"

	"streetcut/pipeline/simd"
)

// Shape is the size of a value.
type Shape struct{ H, W, C int }

// Len returns how many numbers the shape holds.
func (s Shape) Len() int { return s.H * s.W * s.C }

// Value is an input or the result of a layer.
type Value struct {
	Shape
	Data []float32 // in a Graph, set only for inputs

	node    *gorgonia.Node
	learned bool // it depends on a weight, so it needs a gradient
}

// Net is what a description of a network runs on.
type Net interface {
	// Input makes a value of data, which is read when the network runs.
	Input(shape Shape, data []float32) Value

	format() simd.Format
	weight(p *Param) Value
	apply(o operation, in ...Value) Value
}

// operation is one step of a network.
type operation struct {
	name    string
	shape   Shape
	forward func(out []float32, in [][]float32)
	// backward describes the gradient of input i, given that of the output.
	backward func(n Net, i int, out, gradient Value) Value
}

// Eager is a Net that computes each value as it is described.
type Eager struct {
	Format  simd.Format
	buffers [][]float32
}

// Input implements Net.
func (e *Eager) Input(shape Shape, data []float32) Value { return Value{Shape: shape, Data: data} }

func (e *Eager) format() simd.Format { return e.Format }

func (e *Eager) weight(p *Param) Value { return Value{Data: p.Data} }

func (e *Eager) apply(o operation, in ...Value) Value {
	out, data := simd.Borrow[float32](o.shape.Len()), make([][]float32, len(in))
	for i, v := range in {
		data[i] = v.Data
	}
	o.forward(out, data)
	e.buffers = append(e.buffers, out)
	return Value{Shape: o.shape, Data: out}
}

// Release frees the memory of every value computed so far but those to keep.
func (e *Eager) Release(keep ...Value) {
next:
	for _, buffer := range e.buffers {
		for _, v := range keep {
			if &v.Data[0] == &buffer[0] {
				continue next
			}
		}
		simd.Return(buffer)
	}
	e.buffers = nil
}
