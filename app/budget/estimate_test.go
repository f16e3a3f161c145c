package budget

import (
	"image"
	"math/rand/v2"
	"runtime"
	"testing"

	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// allocated returns all the bytes that work asks for with empty pools, which is at least its peak.
func allocated(work func()) int64 {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}

func TestTheEstimateOfASolveHoldsForAnyShapeAndKernel(t *testing.T) {
	const labels, rounding = 6, 64 << 20 // buffers come in sizes, and on huge pages
	for _, size := range []image.Point{{1, 8000}, {65, 4000}, {100_000, 1}, {900, 600}} {
		photo := image.NewRGBA(image.Rectangle{Max: size})
		_, _ = rand.NewChaCha8([32]byte{}).Read(photo.Pix)
		for _, kernels := range []filter.Kernels{filter.Usual(), filter.Usual().Scaled(0.01)} {
			k := filter.Measure(size, kernels.Terms(photo))
			want := Solve(size, labels, k, crf.Method{})
			got := allocated(func() {
				p := crf.Problem{Unary: scene.NewScores(size.X, size.Y, labels), Filter: filter.New(photo, kernels)}
				for i := range p.Unary.Data {
					p.Unary.Data[i] = float32(photo.Pix[i%len(photo.Pix)]) / 256
				}
				if _, err := crf.Solve(t.Context(), p, crf.Method{Solver: crf.Convex, Iterations: 3}, nil); err != nil {
					t.Fatal(err)
				}
			})
			if got > want+k.Building+rounding || 4*got < want {
				t.Errorf("%v with %v took %d MB in all; the estimate of its peak is %d MB", size, kernels, got>>20, want>>20)
			}
		}
	}
}
