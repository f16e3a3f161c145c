package backbone_test

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
)

func features(t *testing.T, b *backbone.Backbone) []float32 {
	photo, _ := testenv.Patches(140, 70, 9, rand.New(rand.NewPCG(1, 2)))
	f, err := b.Features(t.Context(), photo, 5, 10)
	if err != nil || len(f.Data) != 50*b.Channels() {
		t.Fatalf("%d values, %v", len(f.Data), err)
	}
	wide := make([]float32, len(f.Data))
	simd.Widen(wide, f.Data)
	return wide
}

func TestPrecisionsAgreeAndOtherWeightsDoNot(t *testing.T) {
	exact, quick, other := backbonetest.New(1, simd.Float32), backbonetest.New(1, simd.Quantised()), backbonetest.New(2, simd.Float32)
	cosine := func(a, b []float32) float64 { return simd.Dot(a, b) / math.Sqrt(simd.Dot(a, a)*simd.Dot(b, b)) }
	want := features(t, exact)
	if same, apart := cosine(want, features(t, quick)), cosine(want, features(t, other)); !(same > 0.999 && apart < 0.5) {
		t.Errorf("the cosine is %g across precisions, and %g across weights", same, apart)
	}
	if exact.Width != 64 || exact.Depth != 4 || !exact.Accepts(quick.Spec) || exact.Accepts(other.Spec) {
		t.Errorf("the specs are %+v, %+v and %+v", exact.Spec, quick.Spec, other.Spec)
	}
}

func TestTheDownloadIsSmall(t *testing.T) {
	data, err := os.ReadFile(testenv.Backbone(t))
	if err != nil {
		t.Fatal(err)
	}
	if b, err := backbone.Load(data, "", nil, simd.Float32); err != nil || b.Spec != backbone.Small {
		t.Errorf("got %v, %v", b, err)
	}
}
