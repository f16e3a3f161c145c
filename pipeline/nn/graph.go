package nn

import (
	"fmt"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"streetcut/pipeline/simd"
)

// Graph is a Net that records a description, to run it many times with its gradients.
type Graph struct {
	*builder
	machine   gorgonia.VM
	gradients gorgonia.Nodes
}

// builder is the part of a Graph that its ops may point to. An op that could reach the machine,
// which has a finalizer, would keep the whole graph from being collected.
type builder struct {
	precision simd.Format
	graph     *gorgonia.ExprGraph
	params    []*Param
	weights   gorgonia.Nodes
	losses    gorgonia.Nodes
	count     int
}

// NewGraph records the network that describe builds, and the gradient of the sum of its losses.
func NewGraph(format simd.Format, describe func(n Net, minimise func(Value, Loss))) (*Graph, error) {
	b := &builder{precision: format, graph: gorgonia.NewGraph()}
	describe(b, b.minimise)
	cost, err := gorgonia.ReduceAdd(b.losses)
	if err != nil {
		return nil, err
	}
	gradients, err := gorgonia.Grad(cost, b.weights...)
	if err != nil {
		return nil, err
	}
	return &Graph{b, gorgonia.NewTapeMachine(b.graph), gradients}, nil
}

// Run computes the losses, and sets the Gradient of every weight, which holds until the next Run.
func (g *Graph) Run() error {
	g.machine.Reset()
	if err := g.machine.RunAll(); err != nil {
		return err
	}
	for i, p := range g.params {
		p.Gradient = g.gradients[i].Value().Data().([]float32)
	}
	return nil
}

// Params returns the weights that the network uses.
func (g *Graph) Params() []*Param { return g.params }

// unique numbers a name: gorgonia merges nodes that look the same.
func (b *builder) unique(name string) string {
	b.count++
	return fmt.Sprint(name, b.count)
}

func vector(data []float32) *tensor.Dense { return tensor.New(tensor.WithBacking(data)) }

func (b *builder) Input(shape Shape, data []float32) Value {
	node := gorgonia.NodeFromAny(b.graph, vector(data), gorgonia.WithName(b.unique("input")))
	return Value{Shape: shape, Data: data, node: node}
}

func (b *builder) format() simd.Format { return b.precision }

func (b *builder) weight(p *Param) Value {
	v := b.Input(Shape{1, 1, len(p.Data)}, p.Data)
	if v.learned = !p.Frozen; v.learned {
		b.params, b.weights = append(b.params, p), append(b.weights, v.node)
	}
	return v
}

func (b *builder) apply(o operation, in ...Value) Value {
	out, nodes := Value{Shape: o.shape}, make(gorgonia.Nodes, len(in))
	for i, v := range in {
		nodes[i], out.learned = v.node, out.learned || v.learned
	}
	o.name = b.unique(o.name)
	out.node = gorgonia.Must(gorgonia.ApplyOp(newOp(b, o, in), nodes...))
	return out
}

// Loss returns a loss of x, and writes its gradient. A target that changes comes in through a pointer.
type Loss func(gradient, x []float32) float32

func (b *builder) minimise(x Value, loss Loss) {
	gradient := simd.Alloc[float32](x.Len())
	b.losses = append(b.losses, b.apply(operation{
		name:    "loss",
		forward: func(out []float32, in [][]float32) { out[0] = loss(gradient, in[0]) },
		backward: func(n Net, _ int, out, _ Value) Value {
			// The losses are summed, so the gradient that reaches each is 1.
			ready := n.apply(operation{name: "lossGradient", shape: x.Shape, forward: func([]float32, [][]float32) {}}, out)
			ready.node.Op().(*op).out = vector(gradient)
			return ready
		},
	}, x).node)
}
