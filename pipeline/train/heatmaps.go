package train

import (
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/simd"
)

// heatMaps remembers the frozen context module's output for each view, up to a bound.
type heatMaps struct {
	byView map[string][]uint16
	bytes  int
}

const mostHeatMapBytes = 1 << 30

func (h *heatMaps) load(dst []float32, network model.Staged, shape nn.Shape, v *view, format simd.Format) {
	kept, ok := h.byView[v.key]
	if !ok {
		features, n := simd.Borrow[float32](shape.Len()), &nn.Eager{Format: format}
		defer simd.Return(features)
		defer n.Release()
		v.widen(features, nil)
		kept = make([]uint16, len(dst))
		simd.Narrow(kept, network.Context(n, n.Input(shape, features)).Data)
		h.bytes += 2 * len(kept)
		if h.bytes <= mostHeatMapBytes {
			h.byView[v.key] = kept
		}
	}
	simd.Widen(dst, kept)
}
