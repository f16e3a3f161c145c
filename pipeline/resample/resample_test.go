package resample

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/draw"

	"streetcut/pipeline/testenv"
)

func TestPhotoMatchesCatmullRom(t *testing.T) {
	whole, _ := testenv.Patches(97, 61, 9, rand.New(rand.NewPCG(1, 2)))
	src := whole.SubImage(image.Rect(3, 2, 90, 61)).(*image.RGBA)
	for _, size := range []image.Point{{1, 1}, {20, 33}, {87, 59}, {200, 70}} {
		got, want := Photo(src, size.X, size.Y), image.NewRGBA(image.Rectangle{Max: size})
		draw.CatmullRom.Scale(want, want.Rect, src, src.Rect, draw.Src, nil)
		for i, v := range want.Pix {
			if math.Abs(float64(v)-float64(got.Pix[i])) > 1 {
				t.Fatalf("%v: byte %d is %d, want %d", size, i, got.Pix[i], v)
			}
		}
	}
}

func TestScoresKeepARampBetweenTheCentres(t *testing.T) {
	const gridW, gridH, stride, labels, factor = 20, 9, 16, 5, 4
	ramp := func(x, y float64, label int) float64 { return x + 3*y + 100*float64(label) }
	grid := make([]float32, gridW*gridH*stride)
	for i := range grid {
		grid[i] = float32(ramp(float64(i/stride%gridW), float64(i/stride/gridW), i%stride))
	}
	s := Scores(grid, gridW, gridH, stride, labels, factor*gridW, factor*gridH)
	centre := func(i, cells int) float64 { return min(max((float64(i)+0.5)/factor-0.5, 0), float64(cells-1)) }
	for i := range s.W * s.H {
		x, y, label := i%s.W, i/s.W, i%labels
		if got, want := s.Data[s.Index(x, y, label)], ramp(centre(x, gridW), centre(y, gridH), label); math.Abs(float64(got)-want) > 1e-3 {
			t.Fatalf("(%d, %d) is %g, want %g", x, y, got, want)
		}
	}
}
