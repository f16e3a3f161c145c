package train

import (
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// contextSteps returns how many of a thesis run's steps train the context module, which is then
// frozen while the rest train the ncuts module.
func (s *State) contextSteps() int { return min((s.Steps+1)/2, 4000) }

// featureLoss is L3 on the patches of the subject class's instances, found by majority vote.
// If measure is set it also notes what the thesis defines but does not minimise.
func (o *objective) featureLoss(gradient, outputs []float32, shape nn.Shape, measure bool) float32 {
	clear(gradient)
	v, subject := o.view, model.Subject(o.state.Model.Classes)
	owners := scene.InstanceMap{W: v.Cols * model.CellsPerPatch, H: v.Rows * model.CellsPerPatch, Pix: v.owners}
	var cells []int
	var partition ncut.Partition
	parts := map[uint16]int{}
	for cell, owner := range owners.Majority(model.CellsPerPatch).Pix {
		if owner > 0 && v.Objects[owner-1].Class == subject {
			if _, ok := parts[owner]; !ok {
				parts[owner] = len(parts)
			}
			cells, partition = append(cells, cell), append(partition, parts[owner])
		}
	}
	if cells == nil {
		return 0
	}
	f := ncut.Rows(outputs, shape.C, cells)
	loss, slopes, rank := ncut.L3(f, partition)
	for i, cell := range cells {
		for j, slope := range slopes.RawRowView(i) {
			gradient[cell*shape.C+j] = float32(slope)
		}
	}
	o.note("L3", loss)
	if o.note(rankMeasure, float64(rank)); measure {
		cut, l1, l2 := ncut.NewLowRank(f).Measures(partition)
		o.note(cutMeasure, cut)
		o.note(l1Measure, l1)
		o.note(l2Measure, l2)
	}
	return float32(loss)
}

// heatMaps remembers the frozen context module's output for each view, up to a bound.
type heatMaps struct {
	byView map[string][]uint16
	bytes  int
}

const mostHeatMapBytes = 1 << 30

func (h *heatMaps) load(dst []float32, t *model.ThesisNetwork, v *view, format simd.Format) {
	kept, ok := h.byView[v.key]
	if !ok {
		features, n := simd.Borrow[float32](v.Rows*v.Cols*backbone.Channels), &nn.Eager{Format: format}
		defer simd.Return(features)
		defer n.Release()
		v.widen(features, nil)
		kept = make([]uint16, len(dst))
		simd.Narrow(kept, t.Context(n, n.Input(model.NewInput(v.Rows, v.Cols).Features, features)).Data)
		if h.bytes += 2 * len(kept); h.bytes <= mostHeatMapBytes {
			h.byView[v.key] = kept
		}
	}
	simd.Widen(dst, kept)
}
