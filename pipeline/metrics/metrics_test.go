package metrics

import (
	"encoding/json"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

const (
	width, height      = 96, 64
	road, building     = 0, 2
	person, car, truck = 11, 13, 14
)

// pair is one photo's prediction and truth, built from rectangles on a road.
type pair struct {
	Result scene.Segmentation
	Truth  scene.Truth
}

func newPair() *pair {
	return &pair{
		scene.Segmentation{Labels: scene.NewMap[uint8](width, height), Owners: scene.NewMap[uint16](width, height)},
		scene.Truth{Labels: scene.NewMap[uint8](width, height), Owners: scene.NewMap[uint16](width, height)},
	}
}

func paint(labels scene.LabelMap, owners scene.InstanceMap, r image.Rectangle, label, owner int) {
	r = r.Intersect(image.Rect(0, 0, width, height))
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			labels.Row(y)[x], owners.Row(y)[x] = uint8(label), uint16(owner)
		}
	}
}

func (p *pair) object(r image.Rectangle, label int, object scene.Object) {
	p.Truth.Objects = append(p.Truth.Objects, object)
	paint(p.Truth.Labels, p.Truth.Owners, r, label, len(p.Truth.Objects))
}

func (p *pair) predict(r image.Rectangle, class int, score float64) {
	id := len(p.Result.Instances) + 1
	p.Result.Instances = append(p.Result.Instances, scene.Instance{ID: id, Class: class, Score: score})
	paint(p.Result.Labels, p.Result.Owners, r, class, id)
}

// randomPair has void, crowds, caravans, tiny objects, misses, false alarms and tied scores.
func randomPair(random *rand.Rand) *pair {
	p := newPair()
	box := func() image.Rectangle {
		return image.Rect(0, 0, 5+random.IntN(22), 5+random.IntN(22)).Add(image.Pt(random.IntN(width-9), random.IntN(height-9)))
	}
	paint(p.Truth.Labels, p.Truth.Owners, box(), building, 0)
	paint(p.Result.Labels, p.Result.Owners, box(), building, 0)
	crowded := map[int]bool{}
	for range 9 {
		r, class := box(), []int{person, car, car, truck}[random.IntN(4)]
		switch kind := random.IntN(10); {
		case kind == 0:
			paint(p.Truth.Labels, p.Truth.Owners, r, scene.Void, 0)
		case kind == 1:
			p.object(r, scene.Void, scene.Object{Class: -1})
		case kind == 2 && !crowded[class]: // the benchmark's files hold one crowd of a class
			crowded[class] = true
			p.object(r, class, scene.Object{Class: class, Crowd: true})
		case kind != 3:
			p.object(r, class, scene.Object{Class: class})
		}
		if random.IntN(8) > 0 {
			p.predict(r.Add(image.Pt(random.IntN(3), random.IntN(2))).Inset(random.IntN(2)*random.IntN(3)), class, float64(1+random.IntN(40))/40)
		}
	}
	return p
}

func score(pairs ...*pair) *Accumulator {
	a := New(scene.Cityscapes())
	var group sync.WaitGroup
	for _, p := range pairs {
		group.Go(func() { a.Add(&p.Result, &p.Truth) })
	}
	group.Wait()
	return a
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-6 }

func TestAgreesWithCityscapesScripts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pairs := make([]*pair, 60)
	for i := range pairs {
		pairs[i] = randomPair(random)
	}
	dir := t.TempDir()
	text, err := json.Marshal(pairs)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "pairs.json"), text, 0o644); err != nil {
		t.Fatal(err)
	}
	script, err := os.ReadFile("testdata/benchmark.py")
	if err != nil {
		t.Fatal(err)
	}
	var want Scores
	if err := json.Unmarshal(testenv.Python(t, string(script), dir), &want); err != nil {
		t.Fatal(err)
	}
	got := score(pairs...).Scores()
	if !near(got.MIoU, want.MIoU) || !near(got.MAP, want.MAP) || !near(got.MAP50, want.MAP50) ||
		!maps.EqualFunc(got.IoU, want.IoU, near) || !maps.EqualFunc(got.AP, want.AP, near) || !maps.EqualFunc(got.AP50, want.AP50, near) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if got.MAP < 0.1 || got.MAP50 > 0.95 {
		t.Errorf("the comparison is too easy: %+v", got)
	}
}

func TestCurveAndPhotoScore(t *testing.T) {
	p := newPair()
	p.object(image.Rect(0, 0, 20, 20), car, scene.Object{Class: car})
	p.object(image.Rect(30, 0, 50, 20), car, scene.Object{Class: car})
	p.object(image.Rect(60, 0, 80, 20), person, scene.Object{Class: person})
	p.predict(image.Rect(0, 0, 20, 20), car, 0.9)
	p.predict(image.Rect(30, 0, 40, 20), car, 0.5) // an IoU of exactly ½ is no match

	a := New(scene.Cityscapes())
	photo := a.Add(&p.Result, &p.Truth)
	if got, want := a.Curves()["car"][0].Points, []Point{{1, 0, 1}, {0.9, 0.5, 1}, {0.5, 0.5, 0.5}}; !reflect.DeepEqual(got, want) {
		t.Errorf("curve %v, want %v", got, want)
	}
	s := a.Scores()
	if !maps.EqualFunc(s.AP, map[string]float64{"car": 0.5, "person": 0}, near) || s.IoU["car"] != 0.75 || !near(photo.Score, (s.MIoU+0.25)/2) {
		t.Errorf("%+v, %+v", s, photo)
	}
}

func TestAPredictionInsideAMergedLabelIsRight(t *testing.T) {
	for predicted, want := range map[int]float64{car: 1, truck: 1, person: 0} {
		p := newPair()
		p.Truth.Sets = [][]uint8{{truck, car}}
		p.object(image.Rect(0, 0, 20, 20), len(scene.Cityscapes()), scene.Object{Class: truck})
		p.predict(image.Rect(0, 0, 20, 20), predicted, 0.5)
		s := score(p).Scores()
		if !near(s.MAP, want) || s.IoU[scene.Cityscapes()[predicted].Name] != want {
			t.Errorf("class %d: %+v", predicted, s)
		}
	}
}

func TestTruthWithoutInstancesHasNoAP(t *testing.T) {
	p := newPair()
	p.predict(image.Rect(0, 0, 48, height), car, 1)
	p.Truth.Owners = scene.InstanceMap{}
	if s := score(p).Scores(); len(s.AP) != 0 || s.MAP != 0 || s.MIoU != 0.25 {
		t.Errorf("%+v", s)
	}
}

func TestIoU(t *testing.T) {
	predicted := scene.LabelMap{W: 5, H: 1, Pix: []uint8{road, road, 200, 200, 7}}
	truth := scene.LabelMap{W: 5, H: 1, Pix: []uint8{road, 200, 200, 200, scene.Void}}
	if got, mean := IoU(predicted, truth); !maps.EqualFunc(got, map[int]float64{road: 0.5, 200: 2.0 / 3}, near) || !near(mean, 7.0/12) {
		t.Errorf("%v, mean %v", got, mean)
	}
}

func TestInstancesAreKnownByTheirIDs(t *testing.T) {
	classes := scene.Classes{{Name: "road"}, {Name: "car", Group: "car"}}
	labels := scene.LabelMap{W: 300, H: 1, Pix: slices.Concat(slices.Repeat([]uint8{1}, 200), make([]uint8, 100))}
	truth := scene.Truth{Labels: labels, Owners: scene.NewMap[uint16](300, 1), Objects: []scene.Object{{Class: 1}}}
	result := scene.Segmentation{Labels: labels, Owners: scene.NewMap[uint16](300, 1), Instances: []scene.Instance{{ID: 9, Class: 1, Score: 0.9}, {ID: 1, Class: 1, Score: 0.1}}}
	for i := range 200 {
		truth.Owners.Pix[i], result.Owners.Pix[i], result.Owners.Pix[200+i/2] = 1, 9, 1
	}
	if got := New(classes).Add(&result, &truth).MAP; got != 1 {
		t.Errorf("AP is %v", got)
	}
}

func TestPanopticQualityAndCountsLeaveOutHiddenInstances(t *testing.T) {
	p := newPair()
	p.object(image.Rect(0, 0, 20, 20), car, scene.Object{Class: car})
	p.object(image.Rect(30, 0, 50, 20), car, scene.Object{Class: car})
	p.predict(image.Rect(0, 0, 20, 15), car, 0.9)
	p.predict(image.Rect(60, 0, 70, 10), car, 0.8)
	p.predict(image.Rect(80, 0, 90, 10), car, 0.7)
	p.predict(image.Rect(30, 0, 50, 20), car, 0.2)
	p.Result.MinScore = 0.5
	s := score(p).Scores()
	const roadIoU = (width*height - 800 - 200.0) / (width*height - 700)
	if !near(s.PQ["car"], 0.75/2.5) || !near(s.F1["car"], 1/2.5) || !near(s.CountError["car"], 0.5) || !near(s.MPQ, (0.3+roadIoU)/2) {
		t.Errorf("PQ %v, F1 %v, count error %v", s.PQ, s.F1, s.CountError)
	}
	p.Result.MinScore = 0
	if all := score(p).Scores(); all.AP["car"] != s.AP["car"] || !near(all.F1["car"], 2.0/3) {
		t.Errorf("with all instances, AP is %v and F1 %v", all.AP, all.F1)
	}
}

func TestTheEgoVehicleIsNotScored(t *testing.T) {
	p, ego := newPair(), scene.Street().Index(scene.Ego.Name)
	paint(p.Truth.Labels, p.Truth.Owners, image.Rect(0, 48, width, height), ego, 0)
	paint(p.Result.Labels, p.Result.Owners, image.Rect(0, 42, width/2, height), ego, 0)
	a := New(scene.Street())
	a.Add(&p.Result, &p.Truth)
	if s := a.Scores(); len(s.IoU) != 1 || !near(s.MIoU, 45.0/48) {
		t.Errorf("got %v", s.IoU)
	}
}
