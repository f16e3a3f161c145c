package nn

import (
	"errors"
	"math"

	"streetcut/pipeline/simd"
)

// Method is a rule for updating weights.
type Method string

// The methods. None decays biases.
const (
	Muon     Method = "muon" // orthogonalised momentum for hidden layers, and AdamW for the rest
	AdamW    Method = "adamw"
	Momentum Method = "sgd"
)

// ErrNotFinite means that a gradient was NaN or infinite. The weights were left as they were.
var ErrNotFinite = errors.New("the gradient is not a finite number")

// Moments is what an optimiser remembers about one tensor.
type Moments struct {
	First, Second []float32
	Average       []float32 // of the weights over the latest steps
}

// Optimiser updates weights from their gradients. Unlike gorgonia's solvers it allocates nothing
// and shows its state, so that a run can be saved and resumed.
type Optimiser struct {
	Method  Method
	Decay   float64
	Clip    float64 // the greatest norm of the whole gradient
	Moments map[*Param]Moments
}

const beta1, beta2 = 0.9, 0.999

// besideMuon multiplies the rate of the last layers, which would lag behind Muon's.
const besideMuon = 5

// NewOptimiser returns an optimiser that has seen no gradient.
func NewOptimiser(method Method, params Params, decay, clip float64) *Optimiser {
	o := &Optimiser{Method: method, Decay: decay, Clip: clip, Moments: map[*Param]Moments{}}
	for _, p := range params {
		n := len(p.Data)
		o.Moments[p] = Moments{simd.Alloc[float32](n), simd.Alloc[float32](n), simd.Alloc[float32](n)}
		copy(o.Moments[p].Average, p.Data)
	}
	return o
}

// Step makes update number t, counted from 1, and moves the averages the fraction follow toward the result.
func (o *Optimiser) Step(params Params, t int, rate, follow float64) error {
	squares := make([]float64, len(params))
	simd.Parallel(len(params), func(i int) { squares[i] = simd.Dot(params[i].Gradient, params[i].Gradient) })
	var norm float64
	for _, s := range squares {
		norm += s
	}
	if norm = math.Sqrt(norm); math.IsNaN(norm) || math.IsInf(norm, 0) {
		return ErrNotFinite
	}
	simd.Parallel(len(params), func(i int) {
		p, m := params[i], o.Moments[params[i]]
		r := simd.AdamRates{
			Scale: float32(min(1, o.Clip/norm)), Beta1: beta1, Beta2: beta2, Epsilon: 1e-8, Keep: 1, Follow: float32(follow),
			Rate: float32(rate / (1 - math.Pow(beta1, float64(t)))), Unbias: float32(1 / (1 - math.Pow(beta2, float64(t)))),
		}
		if !p.isBias() {
			r.Keep = float32(1 - rate*o.Decay)
		}
		switch {
		case o.Method == Momentum:
			simd.Mix(m.First, m.First, p.Gradient, beta1, r.Scale)
			simd.Mix(p.Data, p.Data, m.First, r.Keep, float32(-rate))
		case o.Method == Muon && !p.isBias() && !p.Output:
			update := simd.Borrow[float32](len(p.Data))
			defer simd.Return(update)
			simd.Mix(p.Data, p.Data, update, r.Keep, float32(-rate)*muonUpdate(update, p, m.First, r.Scale))
		default:
			if o.Method == Muon && p.Output {
				r.Rate *= besideMuon
			}
			simd.Adam(p.Data, p.Gradient, m.First, m.Second, m.Average, r)
			return
		}
		simd.Mix(m.Average, m.Average, p.Data, 1-r.Follow, r.Follow)
	})
	return nil
}
