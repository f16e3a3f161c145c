package handlers_test

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
)

// A toy street is made of flat colours, and toy networks read it. So the tests know what is right
// whatever the embedded model is, and need no backbone.
var (
	red, yellow = color.RGBA{200, 40, 40, 255}, color.RGBA{220, 200, 40, 255}
	green, blue = color.RGBA{40, 200, 40, 255}, color.RGBA{40, 40, 200, 255}
	white, grey = color.RGBA{255, 255, 255, 255}, color.RGBA{150, 150, 150, 255}

	// The networks take the grey pavement for road.
	toyColours = []color.RGBA{red, yellow, green, blue, white, grey}
	toyClasses = []string{"car", "car", "vegetation", "sky", "road", "road"}

	redCar, yellowCar, pavement = image.Rect(20, 52, 100, 100), image.Rect(100, 60, 160, 100), image.Rect(180, 80, 232, 112)
	classes                     = scene.Cityscapes()
)

// toyStreet has 240 × 120 pixels times the scale.
func toyStreet(scale int) *image.RGBA {
	street := image.NewRGBA(image.Rect(0, 0, 240*scale, 120*scale))
	boxes := []image.Rectangle{image.Rect(0, 0, 240, 120), image.Rect(0, 0, 240, 40), image.Rect(200, 0, 240, 60), redCar, yellowCar, pavement}
	for i, c := range []color.RGBA{white, blue, green, red, yellow, grey} {
		draw.Draw(street, image.Rectangle{boxes[i].Min.Mul(scale), boxes[i].Max.Mul(scale)}, image.NewUniform(c), image.Point{}, draw.Src)
	}
	return street
}

func nearestToy(c color.RGBA) (nearest int) {
	distance := func(to color.RGBA) float64 {
		return math.Hypot(math.Hypot(float64(c.R)-float64(to.R), float64(c.G)-float64(to.G)), float64(c.B)-float64(to.B))
	}
	for i, toy := range toyColours {
		if distance(toy) < distance(toyColours[nearest]) {
			nearest = i
		}
	}
	return nearest
}

// analyseToy scores the classes by colour, with noise for the CRF to remove, and gives each cell the
// box around its colour.
func analyseToy(_ context.Context, photo *image.RGBA) (*pipeline.Analysis, error) {
	photo = pipeline.Working(photo)
	size := photo.Rect.Size()
	cell := max(4, min(size.X, size.Y)/100)
	w, h := (size.X+cell-1)/cell, (size.Y+cell-1)/cell
	kinds, boxes := make([]int, w*h), make([]image.Rectangle, len(toyColours))
	for i := range kinds {
		x, y := i%w, i/w
		kinds[i] = nearestToy(photo.RGBAAt((2*x+1)*size.X/(2*w), (2*y+1)*size.Y/(2*h)))
		boxes[kinds[i]] = boxes[kinds[i]].Union(image.Rect(x, y, x+1, y+1))
	}
	value := func(channels int) nn.Value {
		return nn.Value{Shape: nn.Shape{H: h, W: w, C: channels}, Data: make([]float32, h*w*channels)}
	}
	p, noise := model.Prediction{Energies: value(32), Similarity: value(16)}, rand.New(rand.NewPCG(1, 2))
	for i, kind := range kinds {
		for label, class := range classes {
			p.Energies.Data[32*i+label] = 3 * noise.Float32()
			if class.Name != toyClasses[kind] {
				p.Energies.Data[32*i+label] += 2.5
			}
		}
		box := boxes[kind].Sub(image.Pt(i%w, i/w))
		for side, distance := range []int{1 - box.Min.X, 1 - box.Min.Y, box.Max.X, box.Max.Y} {
			p.Similarity.Data[16*i+side] = float32(math.Log((float64(distance) - 0.5) / 8))
		}
		p.Similarity.Data[16*i+4] = 3
	}
	// The kernels are scaled to the photo's size from those of a much larger one.
	return pipeline.NewAnalysis(photo, model.Card{Preset: model.Default, Classes: classes, Kernels: filter.Usual().Scaled(2)}, p), nil
}
