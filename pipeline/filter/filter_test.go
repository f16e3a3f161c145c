package filter

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
)

// times returns K·y and yᵀKy.
func times(f *Filter, y *scene.Scores) (*scene.Scores, float64) {
	p, out := f.NewProduct(y.L, BothWays), scene.NewScores(y.W, y.H, y.L)
	defer p.Release()
	f.EachBand(func(band int, tiles iter.Seq[int]) {
		for tile := range tiles {
			p.Splat(band, tile, y.Tile(tile))
		}
	})
	form := p.Replace(true)
	f.EachBand(func(band int, tiles iter.Seq[int]) {
		for tile := range tiles {
			p.Slice(out.Tile(tile), band, tile)
		}
	})
	return out, form
}

func signal(w, h, labels int, label func(pixel int) int) *scene.Scores {
	y := scene.NewScores(w, h, labels)
	for i := range w * h {
		y.Data[y.Index(i%w, i/w, label(i))] = 1
	}
	return y
}

func TestFiltersAreCloseToBruteForce(t *testing.T) {
	const w, h, labels = 67, 35, 3
	photo, regions := testenv.Patches(w, h, 7, rand.New(rand.NewPCG(1, 2)))
	y := signal(w, h, labels, func(i int) int { return int(regions[(i+3)%(w*h)]) % labels })
	for _, c := range []struct {
		kernels   Kernels
		tolerance float64 // of the mean error, against the mean value
	}{
		{Kernels{Spatial: Spatial{3, 1.5}, Normalisation: Symmetric}, 0.001},
		{Kernels{Spatial: Spatial{3, 3}, Normalisation: Symmetric}, 0.02},
		{Kernels{Spatial: Spatial{3, 5}, Normalisation: None}, 0.025},
		{Kernels{Spatial: Spatial{3, 1e9}, Normalisation: None}, 0.001},
		{Kernels{Bilateral: Bilateral{10, 80, 13}, Normalisation: Symmetric}, 0.04},
		{Kernels{Bilateral: Bilateral{10, 9, 8}, Normalisation: Symmetric}, 0.05},
		{Kernels{Bilateral: Bilateral{10, 20, 13}, Normalisation: None}, 0.15},
		{Kernels{Bilateral{10, 1e-8, 1e-8}, Spatial{3, 1e-8}, Symmetric}, 0.001},
		{Usual(), 0.04},
	} {
		got, _ := times(New(photo, c.kernels), y)
		want, _ := times(Brute(photo.Rect.Size(), c.kernels.Terms(photo), true), y)
		var wrong, total float64
		for i, v := range want.Data {
			wrong, total = wrong+math.Abs(float64(got.Data[i]-v)), total+float64(v)
		}
		t.Logf("%v: %.4f", c.kernels, wrong/total)
		if !(wrong/total <= c.tolerance) {
			t.Errorf("want at most %g", c.tolerance)
		}
	}
}

func TestKIsSymmetricOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, size := range [][3]int{{1, 1, 2}, {3, 200, 5}, {130, 1, 19}, {131, 97, 37}} {
		for _, kernels := range []Kernels{Usual(), {Bilateral{1, 3, 3}, Spatial{1, 40}, None}} {
			t.Run(fmt.Sprint(size, kernels), func(t *testing.T) {
				r, w, h, labels := rand.New(rand.NewPCG(3, 4)), size[0], size[1], size[2]
				photo, _ := testenv.Patches(w, h, 9, r)
				random := func(int) int { return r.IntN(labels) }
				x, y := signal(w, h, labels, random), signal(w, h, labels, random)
				var forms []float64
				for _, cores := range []int{1, 5} {
					runtime.GOMAXPROCS(cores)
					f := New(photo, kernels)
					kx, form := times(f, x)
					ky, _ := times(f, y)
					if a, b := simd.Dot(y.Data, kx.Data), simd.Dot(x.Data, ky.Data); math.Abs(a-b) > 1e-5*a {
						t.Errorf("yᵀKx is %g, and xᵀKy %g", a, b)
					}
					forms = append(forms, form, simd.Dot(x.Data, kx.Data))
				}
				if !(slices.Max(forms) < (1+1e-5)*slices.Min(forms)) {
					t.Errorf("xᵀKx differs between the vertices, the pixels and the numbers of cores: %v", forms)
				}
			})
		}
	}
}

func TestCheckNamesTheSetting(t *testing.T) {
	for want, change := range map[string]func(*Kernels){
		"bilateral kernel's σ is 0":       func(k *Kernels) { k.Bilateral.RGB = 0 },
		"spatial kernel's σ is NaN":       func(k *Kernels) { k.Spatial.XY = math.NaN() },
		"bilateral kernel's weight is -1": func(k *Kernels) { k.Bilateral.Weight = -1 },
		`normalisation is "left"`:         func(k *Kernels) { k.Normalisation = "left" },
	} {
		k := Usual()
		change(&k)
		if k.Check() == nil || !strings.Contains(k.Check().Error(), want) {
			t.Errorf("got %v, want %q", k.Check(), want)
		}
	}
}
