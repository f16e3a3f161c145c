package pipeline

import (
	"context"
	"image"
	"image/color"
	"math"
	"testing"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/sphere"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// A drawn street has a colour for each of these, which is also its class.
var (
	drawnColours = []color.RGBA{{128, 128, 128, 255}, {0, 0, 255, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}, {255, 255, 0, 255}}
	drawnClasses = scene.Classes{{Name: "road"}, {Name: scene.Sky}, {Name: "bus", Group: "vehicle"}, {Name: "woman", Group: "human"}, {Name: "child", Group: "human"}}
)

// lookByColour gives each cell the box around its colour in the view. Like a network, it misses what is narrower than a patch.
func lookByColour(_ context.Context, view *image.RGBA) (model.Prediction, error) {
	const cell = patchPixels / model.CellsPerPatch
	w, h := view.Rect.Dx()/cell, view.Rect.Dy()/cell
	kinds, boxes := make([]int, w*h), make([]image.Rectangle, len(drawnColours))
	for i := range kinds {
		seen, nearest := view.RGBAAt(i%w*cell+cell/2, i/w*cell+cell/2), 90.0
		for kind, c := range drawnColours {
			if distance := math.Abs(float64(seen.R)-float64(c.R)) + math.Abs(float64(seen.G)-float64(c.G)) + math.Abs(float64(seen.B)-float64(c.B)); distance < nearest {
				kinds[i], nearest = kind, distance
			}
		}
		boxes[kinds[i]] = boxes[kinds[i]].Union(image.Rect(i%w, i/w, i%w+1, i/w+1))
	}
	value := func() nn.Value { return nn.Value{Shape: nn.Shape{H: h, W: w, C: 16}, Data: make([]float32, h*w*16)} }
	p := model.Prediction{Energies: value(), Similarity: value()}
	for i, kind := range kinds {
		if boxes[kind].Dx() < model.CellsPerPatch {
			kind = 0
		}
		p.Energies.Data[16*i+kind], p.Similarity.Data[16*i+4] = -5, 3
		box := boxes[kind].Sub(image.Pt(i%w, i/w))
		for side, distance := range []int{1 - box.Min.X, 1 - box.Min.Y, box.Max.X, box.Max.Y} {
			p.Similarity.Data[16*i+side] = float32(math.Log(max(float64(distance)-0.5, 0.1) / 8))
		}
	}
	return p, nil
}

func TestEachObjectOfAPanoramaCountsOnceWhereverItsSeamIs(t *testing.T) {
	photo := testenv.Panorama(1440, func(longitude, elevation float64) color.RGBA {
		switch {
		case testenv.Apart(longitude, 180) < 4 && math.Abs(elevation+8) < 10:
			return drawnColours[3]
		case testenv.Apart(longitude, 0) < 38 && math.Abs(elevation+10) < 28: // too large for a close view
			return drawnColours[2]
		case testenv.Apart(longitude, 120) < 1.5 && math.Abs(elevation+1) < 3: // too small for a wide one
			return drawnColours[4]
		case elevation > 30:
			return drawnColours[1]
		}
		return drawnColours[0]
	})
	card := model.Card{Preset: model.Default, Classes: drawnClasses, Kernels: filter.Gentle(image.Pt(900, 500))}
	for _, turn := range []sphere.Angle{0, 0.5, 60.0 / 360, 0.29} { // the woman, the bus and the child each lie on the seam
		a := sure.Get(analysePanorama(t.Context(), sphere.TurnPhoto(photo, turn), card, lookByColour))
		s := sure.Get(a.Solve(t.Context(), a.Kernels())).Segmentation(0)
		var counts [5]int
		wrapping := 0
		for _, instance := range s.Instances {
			if counts[instance.Class]++; s.Wraps(instance) {
				wrapping++
			}
		}
		if counts != [5]int{0, 0, 1, 1, 1} || (wrapping == 1) == (turn == 0.29) {
			t.Errorf("turned by %v, it has %+v", turn, s.Instances)
		}
		bus := 76.0 / 360 * (math.Sin(18*math.Pi/180) + math.Sin(38*math.Pi/180)) / 2
		if shares, factor := s.Shares(), *s.SkyViewFactor(); math.Abs(shares[1]-0.25) > 0.005 || math.Abs(shares[2]-bus) > 0.005 || math.Abs(factor-0.75) > 0.01 {
			t.Errorf("turned by %v, it has the shares %v and the sky view factor %v", turn, shares, factor)
		}
		a.Release()
	}
}
