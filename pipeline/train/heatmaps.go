package train

import (
	"slices"
	"sync"

	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/simd"
)

// heatMaps remembers the frozen context module's output for each view, up to a bound. With it, it keeps
// the little else that the second stage needs, so that the view's features are not read again.
type heatMaps struct {
	views sync.Map // by key
	bytes int
}

const mostHeatMapBytes = 2 << 30

// kept returns a view that has its heat maps, or nil. It may be called beside load.
func (h *heatMaps) kept(key string) *view {
	value, _ := h.views.Load(key)
	v, _ := value.(*view)
	return v
}

func (h *heatMaps) load(dst []float32, network model.Staged, shape nn.Shape, v *view, format simd.Format) {
	if v.heatMaps == nil {
		features, n := simd.Borrow[float32](shape.Len()), &nn.Eager{Format: format}
		defer simd.Return(features)
		defer n.Release()
		v.widen(features, nil)
		v = &view{viewHeader: v.viewHeader, key: v.key, owners: slices.Clone(v.owners), heatMaps: make([]uint16, len(dst))}
		simd.Narrow(v.heatMaps, network.Context(n, n.Input(shape, features)).Data)
		h.bytes += 2 * (len(v.heatMaps) + len(v.owners))
		if h.bytes <= mostHeatMapBytes {
			h.views.Store(v.key, v)
		}
	}
	simd.Widen(dst, v.heatMaps)
}
