package model

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
)

var boats = scene.Classes{{Name: "water"}, {Name: "car", Group: "vehicle"}, {Name: "boat", Group: "boat"}}

func saved(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestAFileKeepsTheCardAndTheWeights(t *testing.T) {
	for _, preset := range []Preset{Default, Fine, Thesis} {
		m, err := New(preset, boats, backbone.Small, 1)
		if err != nil {
			t.Fatal(err)
		}
		m.Terms = "For tests."
		read, err := Read(saved(t, m))
		if err != nil || read.Terms != m.Terms || !slices.Equal(read.Classes, boats) || !bytes.Equal(saved(t, read), saved(t, m)) {
			t.Errorf("%s: the file changed, or %v", preset, err)
		}
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	m, _ := New(Thesis, boats, backbone.Small, 1)
	good := saved(t, m)
	m.Params[0].Data[0] = float32(math.NaN())
	for want, file := range map[string][]byte{
		"format version 7":         bytes.Replace(good, []byte(`format\":3`), []byte(`format\":7`), 1),
		`architecture "theses"`:    bytes.Replace(good, []byte("thesis"), []byte("theses"), 1),
		"not a streetcut model":    bytes.Replace(good, []byte(metadataKey), []byte("elsewhere"), 1),
		"ncuts.conv3.weight":       bytes.Replace(good, []byte("conv3.weight"), []byte("conv9.weight"), 1),
		"not a whole safetensors":  good[:40],
		"values that are not fini": saved(t, m),
	} {
		if _, err := Read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAdaptKeepsTheClassesThatItKnowsByName(t *testing.T) {
	street, err := Street()
	if err != nil {
		t.Fatal(err)
	}
	adapted, err := street.Adapt(boats)
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range adapted.Params {
		old := street.Params[i].Data
		if p.Name == classifier+".bias" && (p.Data[1] != old[street.Classes.Index("car")] || p.Data[2] != 0) ||
			!strings.HasPrefix(p.Name, classifier) && !slices.Equal(p.Data, old) {
			t.Errorf("%s is not as it should be", p.Name)
		}
	}
}

func TestTheStreetModelIsSmallAndStatesItsTerms(t *testing.T) {
	m, err := Street()
	if err != nil || len(streetFile) > 12e6 || !slices.Equal(m.Classes, scene.Street()) || m.SeatRiders || m.Calibration.Threshold == 0 || !strings.Contains(m.Terms, "Non-commercial") {
		t.Errorf("%v; %d bytes", err, len(streetFile))
	}
}

// A file of format 1 has the penalty in its bias.
func TestAModelOfFormat1KeepsItsEnergiesAndItsRiders(t *testing.T) {
	m, _ := New(Default, boats, backbone.Small, 1)
	old := bytes.Replace(saved(t, m), []byte(`format\":3`), []byte(`format\":1`), 1)
	file, err := tensorfile.Parse(old)
	if err != nil {
		t.Fatal(err)
	}
	read, err := Read(old)
	if err != nil || !read.SeatRiders || read.ObjectPenalty != 0.6 || !read.Backbone.Accepts(backbone.Small) {
		t.Fatalf("%+v, %v", read.Card, err)
	}
	baked := read.Clone()
	baked.ObjectPenalty = 0
	for _, p := range baked.Params {
		copy(p.Data, file.Tensor(p.Name, p.Shape...))
	}
	rewritten, err := Read(saved(t, read))
	if err != nil {
		t.Fatal(err)
	}
	energies := func(m *Model) []float32 {
		return m.Predict(simd.Float32, make([]float32, 4*m.Backbone.Channels()), 2, 2, image.NewRGBA(image.Rect(0, 0, 28, 28))).Energies.Data
	}
	if !slices.EqualFunc(energies(rewritten), energies(baked), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
		t.Error("the energies have changed")
	}
}

func TestTheEmbeddedThesisModel(t *testing.T) {
	m, err := Embedded[ThesisName]()
	if err != nil || m.Preset != Thesis || m.RankTolerance != rankTolerance || m.ObjectPenalty != objectPenalty || !strings.Contains(m.Terms, "Non-commercial") {
		t.Errorf("%v: %+v", err, m.Card)
	}
}
