package filter

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"streetcut/pipeline/testenv"
)

func TestMeasureCountsTheVerticesThatNewMakes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	patches, _ := testenv.Patches(700, 300, 40, r)
	noise := image.NewRGBA(patches.Rect)
	for i := range noise.Pix {
		noise.Pix[i] = uint8(r.Uint32())
	}
	for _, photo := range []*image.RGBA{patches, noise} {
		for _, k := range []Bilateral{{1, 1, 1}, {1, 10, 3}, {1, 5, 13}} {
			kernels := Kernels{Bilateral: k, Normalisation: Symmetric}
			grid, terms := photo.Rect.Size(), kernels.Terms(photo)
			got, want := Measure(grid, terms).PerLabel, New(photo, kernels).Size().PerLabel
			least, most := Bounds(grid, terms)
			if math.Abs(float64(got)/float64(want)-1) > 0.06 || got < least.PerLabel || got > most.PerLabel {
				t.Errorf("%v: %d bytes for each label, of %d", k, got, want)
			}
		}
	}
}

func BenchmarkMeasureAndNew(b *testing.B) {
	photo, _ := testenv.Patches(1242, 375, 200, rand.New(rand.NewPCG(1, 2)))
	b.Run("Measure", func(b *testing.B) {
		for b.Loop() {
			Measure(photo.Rect.Size(), Usual().Terms(photo))
		}
	})
	b.Run("New", func(b *testing.B) {
		for b.Loop() {
			New(photo, Usual()).Release()
		}
	})
}
