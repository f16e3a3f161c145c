package model

import (
	"bytes"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv/sure"
)

func onBackground(names ...string) scene.Classes {
	classes := scene.Classes{{Name: scene.Background}}
	for _, name := range names {
		classes = append(classes, scene.Class{Name: name, Group: name})
	}
	return classes
}

func extended(m *Model, classes scene.Classes) *Model {
	parts, _, err := m.Extend(classes)
	return sure.Get(Stack(sure.Get(parts, err)...))
}

func TestExtendingKeepsWhatTheLabelsLeaveToTheirBackground(t *testing.T) {
	base := sure.Get(New(Default, boats, backbone.Small, 1))
	dogs := extended(base, onBackground("dog"))
	for want, m := range map[string]*Model{
		"water car boat | background dog":                  dogs,
		"water car boat | background dog | background cat": extended(dogs, onBackground("cat")),
		"water car boat | background cat dog":              extended(dogs, onBackground("cat", "dog")),
		"water car boat | background car":                  extended(base, onBackground("car")),
		"background water car boat":                        extended(base, onBackground("water", "car", "boat")),
		"water car | background dog":                       extended(dogs, boats[:2]),
	} {
		var parts []string
		for _, part := range m.Parts() {
			var names []string
			for _, class := range part.Classes {
				names = append(names, class.Name)
			}
			parts = append(parts, strings.Join(names, " "))
		}
		if got := strings.Join(parts, " | "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	full := base
	for _, name := range strings.Split("abcdefg", "") {
		full = extended(full, onBackground(name))
	}
	if _, _, err := full.Extend(onBackground("h")); err == nil {
		t.Error("an eighth addition was taken")
	}
}

func TestAnAdditionLeavesTheBasesEnergiesAsTheyWere(t *testing.T) {
	base, addition := sure.Get(New(Default, boats, backbone.Small, 1)), sure.Get(New(Default, onBackground("dog"), backbone.Small, 2))
	base.Terms, addition.Terms = "Base.", "Base. More."
	stack := sure.Get(Stack(base, addition))
	read := sure.Get(Read(saved(t, stack)))
	if !bytes.Equal(saved(t, read), saved(t, stack)) || read.Terms != "Base. More." || len(read.Classes) != 4 {
		t.Errorf("the file has %+v", read.Card)
	}
	features, r := make([]float32, 12*backbone.Small.Channels()), rand.New(rand.NewPCG(1, 2))
	for i := range features {
		features[i] = float32(r.NormFloat64())
	}
	predict := func(m *Model) Prediction {
		return m.Predict(simd.Float32, features, 3, 4, image.NewRGBA(image.Rect(0, 0, 56, 42)))
	}
	below, above, both := predict(base), predict(addition), predict(read)
	dogs := 0
	for i := 0; i < both.Energies.Len(); i += simd.Lanes {
		energies, own := both.Energies.Data[i:i+4], above.Energies.Data[i:i+2]
		isDog := energies[3] < slices.Min(energies[:3])
		if !slices.Equal(energies[:3], below.Energies.Data[i:i+3]) || isDog != (own[1] < own[0]) {
			t.Fatalf("cell %d has %v, of %v and %v", i/simd.Lanes, energies, below.Energies.Data[i:i+3], own)
		}
		if isDog {
			dogs++
			if !slices.Equal(both.Similarity.Data[i:i+simd.Lanes], above.Similarity.Data[i:i+simd.Lanes]) {
				t.Fatal("a dog's cell has the base's box")
			}
		}
	}
	// An addition that has a class of the base, and sees it nowhere, takes nothing from it.
	cars := sure.Get(New(Default, onBackground("car"), backbone.Small, 2))
	cars.ObjectPenalty = 1000
	if shared := predict(sure.Get(Stack(base, cars))); !slices.Equal(shared.Energies.Data[:3], below.Energies.Data[:3]) {
		t.Errorf("the energies have become %v", shared.Energies.Data[:3])
	}
	if stack.Nearest(onBackground("dog")) != addition || stack.Nearest(onBackground("cat")) != base {
		t.Error("a plain model would start from the wrong part")
	}
	if dogs == 0 || dogs == both.Energies.Len()/simd.Lanes {
		t.Errorf("%d cells are dogs", dogs)
	}
}

func TestAnAdditionSeesItsClassOnlyInFeaturesLikeItsOwn(t *testing.T) {
	addition := sure.Get(New(Default, onBackground("dog"), backbone.Small, 2))
	for _, p := range addition.Params { // it sees a dog everywhere
		clear(p.Data)
		if p.Name == classifier+".bias" {
			p.Data[1] = -5
		}
	}
	addition.Likeness = addition.NewLikeness()
	addition.Likeness.Direction(1)[0], addition.Likeness.Least[1] = 1, 0.5
	stack := sure.Get(Read(saved(t, sure.Get(Stack(sure.Get(New(Default, boats, backbone.Small, 1)), addition)))))
	channels := backbone.Small.Channels()
	features := make([]float32, 2*channels)
	features[channels-backbone.Small.Width], features[2*channels-1] = 3, 3
	energies := stack.Predict(simd.Float32, features, 1, 2, image.NewRGBA(image.Rect(0, 0, 28, 14))).Energies
	for x := range energies.W {
		if cell := energies.Data[x*energies.C:]; cell[3] < slices.Min(cell[:3]) != (x < CellsPerPatch) {
			t.Errorf("cell %d has %v", x, cell[:4])
		}
	}
}
