package edit

import (
	"context"
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/pipeline"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

const (
	road, sidewalk, car = 0, 1, 2
	width, height       = 160, 80
)

var classes = scene.Classes{{Name: "road"}, {Name: "sidewalk"}, {Name: "car", Group: "vehicle"}}

// indifferent is the analysis of networks that know nothing: no class is likelier, and all cells are alike.
func indifferent(photo *image.RGBA) *pipeline.Analysis {
	grid := nn.Shape{H: height / 4, W: width / 4, C: 16}
	p := model.Prediction{Energies: nn.Value{Shape: grid, Data: make([]float32, grid.Len())}, Similarity: nn.Value{Shape: grid, Data: make([]float32, grid.Len())}}
	return pipeline.NewAnalysis(photo, model.Card{Preset: model.Default, Classes: classes, Kernels: filter.Usual()}, p)
}

// boxes returns a noisy grey photo with a colour in each box, and a state in which all is road.
func boxes(boxes ...image.Rectangle) (*pipeline.Analysis, *State) {
	photo, noise := image.NewRGBA(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 1))
	for i := range width * height {
		at, c := image.Pt(i%width, i/width), color.RGBA{90, 90, uint8(90 + noise.IntN(12)), 255}
		for k, box := range boxes {
			if at.In(box) {
				c.R, c.G = uint8(200-150*k), uint8(40+150*k)
			}
		}
		photo.SetRGBA(at.X, at.Y, c)
	}
	labels := scene.NewMap[uint8](width, height)
	return indifferent(photo), New(labels, pipeline.Collect(classes, labels, scene.NewMap[uint16](width, height), nil))
}

func brush(t *testing.T, a *pipeline.Analysis, s *State, stroke Stroke) *State {
	t.Helper()
	next, err := s.Brush(t.Context(), a.Photo, a.Unary, stroke)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func dot(x, y, class int) Stroke {
	return Stroke{Points: []image.Point{{x, y}}, Radius: 4, Class: class}
}

var left, right = image.Rect(20, 20, 70, 60), image.Rect(70, 25, 110, 60)

func fills(instance scene.Instance, box image.Rectangle) bool {
	return instance.Box == box && instance.Area == box.Dx()*box.Dy()
}

func TestAStrokeSpreadsToTheEdgesOfItsRegion(t *testing.T) {
	a, s := boxes(left, right)
	one := brush(t, a, s, dot(30, 30, car))
	if len(one.Instances) != 1 || !fills(one.Instances[0], left) {
		t.Fatalf("%+v", one.Instances)
	}
	if two := brush(t, a, one, dot(90, 40, car)); len(two.Instances) != 2 || !fills(two.Instances[1], right) {
		t.Errorf("a stroke beside the car gives %+v", two.Instances)
	}
	onward := Stroke{Points: []image.Point{{60, 40}, {90, 40}}, Radius: 4, Class: car}
	if longer := brush(t, a, one, onward); len(longer.Instances) != 1 || longer.Instances[0].Box != left.Union(right) {
		t.Errorf("a stroke from the car gives %+v", longer.Instances)
	}
	exact := dot(30, 30, car)
	exact.Exact = true
	if got := brush(t, a, s, exact).Instances[0]; got.Area != 49 {
		t.Errorf("an exact dot of radius 4 is %+v", got)
	}
}

func TestStrokesOfTwoClassesShareARegion(t *testing.T) {
	a, s := boxes()
	s = brush(t, a, brush(t, a, s, dot(50, 40, sidewalk)), dot(110, 40, road))
	if row := s.Labels.Row(40); row[50] != sidewalk || row[70] != sidewalk || row[90] != road {
		t.Errorf("%v", row)
	}
}

func TestAStrokeStopsWhereTheNetworkIsSure(t *testing.T) {
	a, s := boxes()
	for i := range width * height {
		if x := i % width; x >= 80 {
			a.Unary.Data[a.Unary.Index(x, i/width, sidewalk)] = 10
		}
	}
	if row := brush(t, a, s, dot(50, 40, sidewalk)).Labels.Row(40); row[10] != sidewalk || row[75] != sidewalk || row[90] != road {
		t.Errorf("%v", row)
	}
}

func TestSplitFindsTheSeamOfWhatWasMergedAndNotASpeck(t *testing.T) {
	a, s := boxes(left, right)
	speck := Stroke{Points: []image.Point{{150, 5}}, Radius: 2, Class: car, Exact: true}
	merged, err := brush(t, a, brush(t, a, brush(t, a, s, dot(30, 30, car)), dot(90, 40, car)), speck).Merge([]int{2, 1, 3})
	if err != nil || len(merged.Instances) != 1 {
		t.Fatal(err)
	}
	split, err := merged.Split(t.Context(), a.Photo, sure.Get(a.Cut(merged.Base)), 1)
	if err != nil {
		t.Fatal(err)
	}
	for y := right.Min.Y; y < right.Max.Y; y++ {
		if row := split.Owners.Row(y); row[20] != row[69] || row[69] == row[70] || row[70] != row[109] {
			t.Fatalf("row %d is %v", y, row)
		}
	}
}

func TestRelabelKeepsCorrectedPixels(t *testing.T) {
	a, s := boxes(left)
	other := scene.NewMap[uint8](width, height)
	for i := range other.Pix {
		other.Pix[i] = sidewalk
	}
	if row := sure.Get(brush(t, a, s, dot(30, 30, car)).Relabel(a, other)).Labels.Row(50); row[60] != car || row[100] != sidewalk {
		t.Errorf("%v", row)
	}
}

func TestAStrokeFromFarOutsideCoversItsLineAndStopsWithItsClient(t *testing.T) {
	a, s := boxes()
	far := Stroke{Points: slices.Repeat([]image.Point{{-1e9, -1e9}, {1e9, 1e9}}, MaxPoints/2), Radius: 1, Class: sidewalk, Exact: true}
	for i, label := range brush(t, a, s, far).Labels.Pix {
		if offset := i%width - i/width; (label == sidewalk) != (offset >= -1 && offset <= 1) {
			t.Fatalf("pixel %d, %d has class %d", i%width, i/width, label)
		}
	}
	gone, leave := context.WithCancel(t.Context())
	leave()
	if _, err := s.Brush(gone, a.Photo, a.Unary, far); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
