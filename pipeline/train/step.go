package train

import (
	"math/rand/v2"

	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/simd"
)

// graph is a network and its gradients for one shape of view.
type graph struct {
	*nn.Graph
	feeds []feed
}

// feed copies a part of a view to where the graph reads it.
type feed func(v *view, r *rand.Rand)

type graphKey struct {
	rows, cols int
	ncutsAlone bool // the second stage of a model.Staged
}

// step trains on one view.
func (r *run) step(v *view) error {
	staged, isStaged := r.Model.Network.(model.Staged)
	key := graphKey{v.Rows, v.Cols, isStaged && r.Step >= staged.ContextSteps(r.Steps)}
	g, ok := r.graphs[key]
	if !ok {
		var err error
		if g, err = r.newGraph(key); err != nil {
			return err
		}
		r.graphs[key] = g
	}
	simd.Parallel(len(g.feeds), func(i int) { g.feeds[i](v, rand.New(rand.NewPCG(r.Seed, uint64(r.Step*len(g.feeds)+i)))) })
	if err := g.Run(); err != nil {
		return err
	}
	return r.optimiser.Step(g.Params(), r.Step+1, r.rate(), r.follow())
}

func (r *run) newGraph(key graphKey) (_ *graph, err error) {
	g, shapes, o := &graph{feeds: []feed{r.objective.setView}}, r.Model.Input(key.rows, key.cols), r.objective
	g.Graph, err = nn.NewGraph(r.format(), func(n nn.Net, minimise func(nn.Value, nn.Loss)) {
		input := func(shape nn.Shape, fill func(dst []float32, v *view, random *rand.Rand)) nn.Value {
			data := simd.Alloc[float32](shape.Len())
			g.feeds = append(g.feeds, func(v *view, random *rand.Rand) { fill(data, v, random) })
			return n.Input(shape, data)
		}
		features := func(dst []float32, v *view, random *rand.Rand) { v.widen(dst, random) }
		staged, isStaged := r.Model.Network.(model.Staged)
		switch {
		case key.ncutsAlone:
			shape := nn.Shape{H: 2 * key.rows, W: 2 * key.cols, C: simd.Padded(len(r.Model.Classes))}
			f := staged.Ncuts(n, input(shape, func(dst []float32, v *view, _ *rand.Rand) {
				r.heatMaps.load(dst, staged, shapes.Features, v, r.format())
			}))
			minimise(f, o.similarityLoss(f.Shape))
		case isStaged:
			energies := staged.Context(n, input(shapes.Features, features))
			minimise(energies, o.classLoss(energies.Shape))
		default:
			cells := input(shapes.Cells, func(dst []float32, v *view, _ *rand.Rand) { r.Model.Cells(dst, v.photo, v.Rows, v.Cols) })
			p := r.Model.Forward(n, input(shapes.Features, features), cells)
			minimise(p.Energies, o.classLoss(p.Energies.Shape))
			minimise(p.Similarity, o.similarityLoss(p.Similarity.Shape))
		}
	})
	return g, err
}

func (r *run) format() simd.Format { return r.Backbone.Precision.Reduced() }
