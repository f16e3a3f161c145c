package rough

import (
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

const w, h, regions = 300, 200, 5

func patches() (*image.RGBA, scene.LabelMap) {
	photo, truth := testenv.Patches(w, h, regions, rand.New(rand.NewPCG(3, 4)))
	return photo, scene.LabelMap{W: w, H: h, Pix: truth}
}

func solve(t *testing.T, photo *image.RGBA, unary *scene.Scores) scene.LabelMap {
	return sure.Get(crf.Solve(t.Context(), crf.Problem{Unary: unary, Filter: filter.New(photo, filter.Gentle(photo.Rect.Size()))}, crf.Method{}, nil)).Labels
}

func wrong(labels, truth scene.LabelMap) (n int) {
	for i, label := range labels.Pix {
		if label != truth.Pix[i] {
			n++
		}
	}
	return n
}

func TestABlockyMaskGoesToThePhotosEdges(t *testing.T) {
	photo, truth := patches()
	mask := truth.Resize(w/6, h/6).Resize(w, h)
	unary := Unaries(photo, mask, regions)
	if before, after := wrong(mask, truth), wrong(solve(t, photo, unary), truth); after > before/4 {
		t.Errorf("%d pixels were wrong, and %d are", before, after)
	}
}

func TestAMaskThatIsOffAllRoundIsMovedToTheEdges(t *testing.T) {
	object := image.Rect(300, 80, 800, 280)
	box := func(r image.Rectangle) scene.LabelMap {
		mask := scene.NewMap[uint8](1216, 368)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			scene.Fill(mask.Row(y)[r.Min.X:r.Max.X], 1)
		}
		return mask
	}
	photo := image.NewRGBA(image.Rect(0, 0, 1216, 368))
	draw.Draw(photo, object, image.White, image.Point{}, draw.Src)
	for _, by := range []int{-8, 0, 5} {
		if n := wrong(Unaries(photo, box(object.Inset(by)), 2).ArgMin(), box(object)); n > 200 {
			t.Errorf("off by %d, %d pixels stay wrong", by, n)
		}
	}
}

func TestAThinThingStaysWhereThePhotoDoesNotShowIt(t *testing.T) {
	photo, mask := image.NewRGBA(image.Rect(0, 0, 1216, 368)), scene.NewMap[uint8](1216, 368)
	for y := range mask.H {
		scene.Fill(mask.Row(y)[600:610], 1)
	}
	if row := solve(t, photo, Unaries(photo, mask, 2)).Row(100); !slices.Contains(row, 1) {
		t.Error("the pole is gone")
	}
}

func TestScribblesKeepTheirPixelsAndFillTheRest(t *testing.T) {
	photo, truth := patches()
	scribbles := truth.Clone()
	for i := range scribbles.Pix {
		if i/w%40 != 20 {
			scribbles.Pix[i] = scene.Void
		}
	}
	scribbles.Pix[20*w+150] = (truth.Pix[20*w+150] + 1) % regions
	labels := solve(t, photo, Unaries(photo, scribbles, regions))
	for i, label := range scribbles.Pix {
		if label != scene.Void && labels.Pix[i] != label {
			t.Fatalf("the scribble at %d has changed", i)
		}
	}
	if n := wrong(labels, truth); n > w*h/100 {
		t.Errorf("%d pixels are wrong", n)
	}
}

func TestWeakeningIsSeededAndGrowsWithItsStrength(t *testing.T) {
	photo, truth := patches()
	unary := Unaries(photo, truth, regions)
	little, much := wrong(Weaken(unary, 0.3).ArgMin(), truth), wrong(Weaken(unary, 1).ArgMin(), truth)
	if little == 0 || much < 2*little || !slices.Equal(Weaken(unary, 1).ArgMin().Pix, Weaken(unary, 1).ArgMin().Pix) {
		t.Errorf("%d and %d pixels are wrong, or the noise has changed", little, much)
	}
}
