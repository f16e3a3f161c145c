package nn

// Param is a tensor of weights.
type Param struct {
	Name           string
	Shape          []int
	Data, Gradient []float32
	Output         bool // its columns are the network's outputs, and not hidden channels
	Identity       bool // it starts as a convolution that copies its input
	Frozen         bool // graphs built from now on do not train it

	deviation float64 // at the start of training
}

// isBias reports whether weight decay leaves the tensor alone.
func (p *Param) isBias() bool { return len(p.Shape) == 1 }

// Params lists the weights of a network.
type Params []*Param
