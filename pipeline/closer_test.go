package pipeline

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/pipeline/backbone/backbonetest"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func TestTheWindowTakesTheShapeOfTheSmallObjects(t *testing.T) {
	grid := image.Pt(60, 30)
	for _, objects := range [][]image.Point{{{5, 14}, {30, 15}, {50, 14}}, {{20, 3}, {21, 25}}, {}} {
		counts := make([]float64, grid.X*grid.Y)
		for _, at := range objects {
			counts[at.Y*grid.X+at.X] = 1
		}
		window := chooseWindow(counts, grid, 300)
		missed := slices.ContainsFunc(objects, func(at image.Point) bool { return !at.In(window.Inset(1)) })
		if missed || window.Dx()*window.Dy() > 300 || window.Empty() != (len(objects) == 0) || !window.In(image.Rectangle{Max: grid}) {
			t.Errorf("the window of %v is %v", objects, window)
		}
	}
}

// uniform returns a grid of patches whose cells all have the same outputs.
func uniform(patches image.Point, outputs ...float32) nn.Value {
	shape := nn.Shape{H: patches.Y * model.CellsPerPatch, W: patches.X * model.CellsPerPatch, C: simd.Lanes}
	return nn.Value{Shape: shape, Data: slices.Repeat(append(outputs, make([]float32, simd.Lanes-len(outputs))...), shape.H*shape.W)}
}

func TestASecondLookReplacesOnlyWhatLiesInItsWindow(t *testing.T) {
	grid, window := image.Pt(10, 8), image.Rect(0, 2, 6, 7)
	const reach2, reach3 = -2 * math.Ln2, -0.9808293 // of 2 and 3 cells
	first, second := uniform(grid, reach2, reach2, reach2, reach2), uniform(window.Size().Mul(zoom), reach3, reach3, reach3, reach3)
	merge := func(classes scene.Classes) nn.Value {
		return mergeEnergies(model.Prediction{Energies: uniform(grid, 1), Similarity: first}, uniform(window.Size().Mul(zoom), 2), classes, window, grid)
	}
	boxes, energies := mergeBoxes(first, second, window, grid), merge(scene.Classes{{Name: "road"}})
	if cars := merge(scene.Classes{{Name: "car", Group: "vehicle"}}); cars.Data[(16*cars.W+24)*cars.C] != 1 || cars.Data[(36*cars.W+24)*cars.C] != 1+closerShare {
		t.Error("the second look has changed a car that reaches past the window, or not one inside it")
	}
	for at, want := range map[image.Point][2]float32{
		{24, 36}: {6, 1 + closerShare},
		{0, 36}:  {6, 1 + closerShare}, // the photo ends here too
		{24, 16}: {8, 1 + closerShare/8},
		{60, 36}: {8, 1},
	} {
		cell := (at.Y*boxes.W + at.X) * simd.Lanes
		box := ncut.BoxAt(boxes.Data[cell:], at.X, at.Y)
		if got := [2]float32{box[0] + box[2], energies.Data[cell]}; math.Hypot(float64(got[0]-want[0]), float64(got[1]-want[1])) > 1e-3 {
			t.Errorf("at %v the box's width and the energy are %v, want %v", at, got, want)
		}
	}
}

func TestASecondLookRunsOnPhotosOfAnyShape(t *testing.T) {
	b := backbonetest.New(1, simd.Quantised())
	m := sure.Get(model.New(model.Default, scene.Classes{{Name: "road"}, {Name: "car", Group: "vehicle"}}, b.Spec, 1))
	m.ObjectPenalty, m.Tokens, m.SecondLook = -100, 200, 160
	for size, want := range map[image.Point]int{{200, 90}: zoom, {7, 9}: zoom, {900, 3}: 0} {
		photo, _ := testenv.Patches(size.X, size.Y, 12, rand.New(rand.NewPCG(1, 2)))
		a := sure.Get(Segmenter{b, m}.Analyse(t.Context(), photo))
		if s := sure.Get(a.Solve(t.Context(), a.Kernels())).Segmentation(2); a.prediction.Zoom != want || s.Labels.Size() != size {
			t.Errorf("%v: zoom %d, and a result of %v", size, a.prediction.Zoom, s.Labels.Size())
		}
	}
}
