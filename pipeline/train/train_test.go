package train

import (
	"bytes"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

type memory struct{ sync.Map }

func (m *memory) Has(key string) bool { _, ok := m.Load(key); return ok }

func (m *memory) Put(key string, value []uint8) error { m.Store(key, value); return nil }

func (m *memory) Get(key string, _ []uint8) []uint8 {
	value, _ := m.Load(key)
	data, _ := value.([]uint8)
	return data
}

var (
	shared  memory
	tiny    = backbonetest.New(1, simd.Quantised())
	classes = scene.Classes{{Name: "ground"}, {Name: "car", Group: "vehicle"}}
)

// patches has one photo, in which every second region is an object.
type patches struct{}

func (patches) Len() int       { return 1 }
func (patches) Key(int) string { return "patches" }

func (patches) Load(int) (*scene.Example, error) {
	const w, h = 300, 110
	photo, regions := testenv.Patches(w, h, 200, rand.New(rand.NewPCG(1, 2)))
	truth := scene.Truth{Labels: scene.NewMap[uint8](w, h), Owners: scene.NewMap[uint16](w, h), Objects: slices.Repeat([]scene.Object{{Class: 1}}, 100)}
	for i, region := range regions {
		truth.Labels.Pix[i], truth.Owners.Pix[i] = region%2, uint16(region%2*(1+region/2))
	}
	return &scene.Example{Photo: photo, Truth: truth}, nil
}

// problem has small views, to be quick.
func problem(t *testing.T) Problem {
	usual := shapes
	t.Cleanup(func() { shapes = usual })
	shapes = []image.Point{{16, 6}}
	return Problem{Backbone: tiny, Cache: &shared, Train: []Source{{Examples: patches{}}}}
}

func TestEachPresetLearnsAndResumesToTheSameWeights(t *testing.T) {
	p := problem(t)
	for preset, c := range map[model.Preset]struct {
		steps, pause int
		loss         string
	}{model.Default: {40, 20, "box"}, model.Fine: {20, 10, "class"}, model.Thesis: {60, 40, "class"}} {
		var losses []float64
		var checkpoint bytes.Buffer
		state := sure.Get(NewState(Settings{Steps: c.steps, Views: 1, Seed: 3}, sure.Get(model.New(preset, classes, tiny.Spec, 3))))
		whole := sure.Get(Run(t.Context(), p, state, func(e Event) error {
			if progress, ok := e.(Progress); ok {
				if loss, ok := progress.Losses[c.loss]; ok {
					losses = append(losses, loss)
				}
				if progress.Step == c.pause {
					return state.Write(&checkpoint)
				}
			}
			return nil
		}))
		if !(losses[len(losses)-1] < 0.95*losses[0]) {
			t.Errorf("%s: %s went %v", preset, c.loss, losses)
		}
		resumed := sure.Get(Run(t.Context(), p, sure.Get(ReadState(checkpoint.Bytes())), func(Event) error { return nil }))
		for i, param := range whole.Params {
			if !slices.Equal(param.Data, resumed.Params[i].Data) {
				t.Fatalf("%s: %s differs after resuming", preset, param.Name)
			}
		}
	}
}

func TestOtherWeightsNeverGetCachedFeatures(t *testing.T) {
	p := problem(t)
	p.Cache = &memory{}
	cached := func(b *backbone.Backbone) (views int) {
		p.Backbone = b
		sure.Get(Run(t.Context(), p, sure.Get(NewState(Settings{Steps: 1}, sure.Get(model.New(model.Default, classes, b.Spec, 3)))), func(e Event) error {
			if _, made := e.(Caching); made {
				views++
			}
			return nil
		}))
		return views
	}
	other := backbonetest.New(2, simd.Quantised())
	if got := []int{cached(tiny), cached(tiny), cached(other)}; !slices.Equal(got, []int{1, 0, 1}) {
		t.Errorf("the runs made %v views", got)
	}
	state := sure.Get(NewState(Settings{Steps: 1}, sure.Get(model.New(model.Default, classes, tiny.Spec, 3))))
	if _, err := Run(t.Context(), p, state, nil); fault.KindOf(err) != fault.Conflict {
		t.Errorf("a checkpoint on other weights gives %v", err)
	}
}

func TestRunsInARowDoNotAddUpTheObjectPenalty(t *testing.T) {
	first := sure.Get(model.New(model.Default, classes, tiny.Spec, 3)).Clone()
	m := first.Clone()
	for range 3 {
		m = sure.Get(NewState(Settings{}, m)).Result()
	}
	for i, p := range m.Params {
		if !slices.Equal(p.Data, first.Params[i].Data) {
			t.Errorf("%s has changed without a step", p.Name)
		}
	}
	if m.ObjectPenalty != 0.6 || m.SeatRiders {
		t.Errorf("the card is %+v", m.Card)
	}
}

func TestARunThatBlowsUpStopsWithFiniteWeights(t *testing.T) {
	state := sure.Get(NewState(Settings{Steps: 40, Views: 1, Optimiser: nn.Momentum, Rate: 1e9}, sure.Get(model.New(model.Default, classes, tiny.Spec, 3))))
	_, err := Run(t.Context(), problem(t), state, func(Event) error { return nil })
	if first := state.Model.Params[0].Data; !errors.Is(err, nn.ErrNotFinite) || math.IsNaN(simd.Dot(first, first)) {
		t.Errorf("got %v at step %d", err, state.Step)
	}
}

func TestClassLossIsTheCrossEntropyOnSets(t *testing.T) {
	r, shape, weights := rand.New(rand.NewPCG(5, 6)), nn.Shape{H: 3, W: 25, C: simd.Lanes}, []float32{1, 2, 0.5, 1, 3}
	v := &view{viewHeader: viewHeader{Sets: [][]uint8{{1, 4}}}, labels: scene.NewMap[uint8](2*shape.W, 2*shape.H)}
	for i := range v.labels.Pix {
		v.labels.Pix[i] = []uint8{0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, scene.Void}[r.IntN(12)]
	}
	energies, gradient := make([]float32, shape.Len()), make([]float32, shape.Len())
	for i := range energies {
		energies[i] = float32(r.NormFloat64())
	}
	definition := func() (loss float64) {
		for i, label := range v.labels.Pix {
			if label == scene.Void {
				continue
			}
			set, inside, all := append([][]uint8{{0}, {1}, {2}, {3}, {4}}, v.Sets...)[label], 0.0, 0.0
			for class, energy := range energies[(i/v.labels.W/2*shape.W+i%v.labels.W/2)*shape.C:][:len(weights)] {
				all += math.Exp(-float64(energy))
				if slices.Contains(set, uint8(class)) {
					inside += math.Exp(-float64(energy))
				}
			}
			loss -= float64(weights[set[0]]) * math.Log(inside/all) / float64(len(v.labels.Pix))
		}
		return loss
	}
	if got := classLoss(gradient, energies, shape, v, weights); math.Abs(float64(got)-definition()) > 1e-4 {
		t.Errorf("the loss is %g, want %g", got, definition())
	}
	for i, start := 0, definition(); i < len(energies); i += 3 {
		energies[i] += 1e-3
		if slope := (definition() - start) / 1e-3; math.Abs(slope-float64(gradient[i])) > 1e-4 {
			t.Fatalf("output %d: the gradient is %g, want %g", i, gradient[i], slope)
		}
		energies[i] -= 1e-3
		start = definition()
	}
}

func TestAugmentingKeepsLabelsAndOwnersTogether(t *testing.T) {
	e, pasted := sure.Get(patches{}.Load(0)), false
	for seed := range uint64(4) {
		v := augment(e, e, model.ReferencePixels, rand.New(rand.NewPCG(seed, 0)))
		pasted = pasted || len(v.Truth.Objects) > len(e.Truth.Objects)
		for i, owner := range v.Truth.Owners.Pix {
			if (owner > 0) != (v.Truth.Labels.Pix[i] == 1) || int(owner) > len(v.Truth.Objects) {
				t.Fatalf("seed %d: pixel %d has owner %d and label %d", seed, i, owner, v.Truth.Labels.Pix[i])
			}
		}
	}
	if !pasted {
		t.Error("nothing was pasted")
	}
}

func TestSettingsOutOfRangeAreRefused(t *testing.T) {
	for _, s := range []Settings{{Steps: -1}, {Steps: MaxSteps + 1}, {Views: -1}, {Rate: math.NaN()}, {Optimiser: "newton"}} {
		if _, err := s.WithDefaults(); err == nil {
			t.Errorf("%v was accepted", s)
		}
	}
}

func TestOnlyAnAdditionLearnsAndItResumesInItsStack(t *testing.T) {
	p, base := problem(t), sure.Get(model.New(model.Default, scene.Cityscapes(), tiny.Spec, 3)).Clone()
	parts, trained, err := base.Clone().Extend(scene.Classes{{Name: scene.Background}, {Name: "dog", Group: "dog"}})
	sure.OK(t, err)
	var checkpoint bytes.Buffer
	state := sure.Get(NewStateInStack(Settings{Steps: 20, Views: 1}, parts, trained))
	whole := sure.Get(Run(t.Context(), p, state, func(e Event) error {
		if progress, ok := e.(Progress); ok && progress.Step == 10 {
			return state.Write(&checkpoint)
		}
		return nil
	}))
	resumed := sure.Get(Run(t.Context(), p, sure.Get(ReadState(checkpoint.Bytes())), func(Event) error { return nil }))
	if !bytes.Equal(sure.Get(resumed.Bytes()), sure.Get(whole.Bytes())) || whole.Classes.Index("dog") != 19 {
		t.Errorf("the resumed run has other weights, or the classes are %v", whole.Classes)
	}
	if !bytes.Equal(sure.Get(whole.Parts()[0].Bytes()), sure.Get(base.Bytes())) {
		t.Error("the base has changed")
	}
	if l := whole.Parts()[1].Likeness; l.Least[0] != -1 || l.Least[1] == -1 || math.Abs(simd.Dot(l.Direction(1), l.Direction(1))-1) > 1e-3 {
		t.Errorf("the least cosines are %v", l.Least)
	}
}
