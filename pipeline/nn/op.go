package nn

import (
	"fmt"
	"hash"
	"hash/crc32"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"streetcut/pipeline/simd"
)

// op presents an operation to gorgonia, which sees every value as a vector and a loss as a scalar.
// It owns its output.
type op struct {
	operation
	net  Net
	in   []Value
	data [][]float32
	out  *tensor.Dense
}

func newOp(n Net, o operation, in []Value) *op {
	return &op{operation: o, net: n, in: in, data: make([][]float32, len(in))}
}

func (o *op) scalar() bool { return o.shape.Len() == 0 }

func (o *op) Arity() int           { return len(o.in) }
func (o *op) ReturnsPtr() bool     { return false }
func (o *op) CallsExtern() bool    { return false }
func (o *op) OverwritesInput() int { return -1 }
func (o *op) String() string       { return o.name }
func (o *op) Hashcode() uint32     { return crc32.ChecksumIEEE([]byte(o.name)) }

func (o *op) WriteHash(h hash.Hash) { h.Write([]byte(o.name)) }

func (o *op) Type() hm.Type {
	var types []hm.Type
	for _, v := range o.in {
		types = append(types, v.node.Type())
	}
	if o.scalar() {
		return hm.NewFnType(append(types, tensor.Float32)...)
	}
	return hm.NewFnType(append(types, gorgonia.TensorType{Dims: 1, Of: tensor.Float32})...)
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	if o.scalar() {
		return tensor.ScalarShape(), nil
	}
	return tensor.Shape{o.shape.Len()}, nil
}

// Do runs on a goroutine of gorgonia's, where a panic would end the process.
func (o *op) Do(in ...gorgonia.Value) (result gorgonia.Value, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%s: %v", o.name, r)
		}
	}()
	for i, v := range in {
		o.data[i], _ = v.Data().([]float32)
	}
	if o.out == nil {
		o.out = vector(simd.Alloc[float32](max(1, o.shape.Len())))
	}
	o.forward(o.out.Float32s(), o.data)
	if o.scalar() {
		return gorgonia.NewF32(o.out.Float32s()[0]), nil
	}
	return o.out, nil
}

func (o *op) DiffWRT(int) []bool {
	needed := make([]bool, len(o.in))
	for i, v := range o.in {
		needed[i] = v.learned && o.backward != nil
	}
	return needed
}

func (o *op) SymDiff(_ gorgonia.Nodes, output, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	gradients := make(gorgonia.Nodes, len(o.in))
	for i, needed := range o.DiffWRT(0) {
		if needed {
			gradients[i] = o.backward(o.net, i, Value{Shape: o.shape, node: output}, Value{Shape: o.shape, node: gradient}).node
		}
	}
	return gradients, nil
}
