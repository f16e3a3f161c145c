package backbone

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"os"
	"strings"
	"testing"

	"streetcut/pipeline/simd"
	"streetcut/pipeline/tensorfile"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// testPicture is the one that bench/backbone_vectors.py gives to PyTorch.
func testPicture(w, h int) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			green := 3 * y
			if (x-60)*(x-60)+(y-25)*(y-25) < 400 {
				green = 230
			}
			picture.SetRGBA(x, y, color.RGBA{uint8(2*x + y), uint8(green), uint8((x/9+y/7)%2*120 + x*y%23), 255})
		}
	}
	return picture
}

func TestFeaturesMatchPyTorch(t *testing.T) {
	const rows, cols = 4, 7
	weights := sure.Get(os.ReadFile(testenv.Backbone(t)))
	want := sure.Get(tensorfile.Parse(sure.Get(os.ReadFile("testdata/features.safetensors")))).Tensor("features", rows*cols, Small.Channels())
	for _, precision := range []simd.Format{simd.Float32, simd.Quantised()} {
		least := [...]float64{0.99999, 0.9995, 0.99, 0.9999}[precision]
		features := sure.Get(sure.Get(Load(weights, Small.SHA256, nil, precision)).Features(t.Context(), testPicture(cols*Patch, rows*Patch), rows, cols))
		got, worst := make([]float32, len(want)), 1.0
		simd.Widen(got, features.Data)
		for i := 0; i < len(got); i += Small.Width {
			a, b := got[i:i+Small.Width], want[i:i+Small.Width]
			worst = min(worst, simd.Dot(a, b)/math.Sqrt(simd.Dot(a, a)*simd.Dot(b, b)))
		}
		t.Logf("%v: the least cosine is %.6f", precision, worst)
		if !(worst >= least) {
			t.Errorf("%v: want at least %v", precision, least)
		}
	}
}

func TestLoadNamesWhatAnotherFileLacks(t *testing.T) {
	var other bytes.Buffer
	if err := tensorfile.Write(&other, nil, []tensorfile.Tensor{{Name: "w", Shape: []int{1}, Data: []float32{1}}}); err != nil {
		t.Fatal(err)
	}
	for data, want := range map[string]string{other.String(): "embeddings.cls_token", other.String()[:20]: "not a whole safetensors"} {
		if _, err := Load([]byte(data), "", nil, simd.Float32); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGridKeepsTheAspectAndTheBudget(t *testing.T) {
	for size, want := range map[image.Point][2]int{{1242, 375}: {27, 89}, {1, 1}: {49, 49}, {16, 4000}: {775, 3}, {60000, 1}: {1, 2400}} {
		if rows, cols := Grid(size, Tokens); [2]int{rows, cols} != want {
			t.Errorf("%v: got %d × %d, want %v", size, rows, cols, want)
		}
	}
}

func BenchmarkFeatures(b *testing.B) {
	weights, picture := sure.Get(os.ReadFile(testenv.Backbone(b))), testPicture(1242, 375)
	for _, precision := range []simd.Format{simd.Float32, simd.Quantised()} {
		b.Run(precision.String(), func(b *testing.B) {
			network := sure.Get(Load(weights, Small.SHA256, nil, precision))
			for b.Loop() {
				sure.Get(network.Features(b.Context(), picture, 27, 89)).Release()
			}
		})
	}
}
