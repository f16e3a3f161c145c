package edit

import (
	"image"
	"image/draw"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

var street = scene.Cityscapes()

// cyclist is a scene whose networks see two cars, a bicycle, and a person on it. Elsewhere their boxes are noise.
func cyclist(preset model.Preset, r *rand.Rand) (*pipeline.Analysis, *State) {
	const w, h = width / 4, height / 4
	value := func(c int) nn.Value { return nn.Value{Shape: nn.Shape{H: h, W: w, C: c}, Data: make([]float32, w*h*c)} }
	p := model.Prediction{Energies: value(32), Similarity: value(48)}
	for i := range p.Similarity.Data {
		p.Similarity.Data[i] = -3 * r.Float32()
	}
	names, boxes := []string{"road", "car", "car", "bicycle", "person"}, []image.Rectangle{
		{}, image.Rect(1, 8, 10, 16), image.Rect(10, 9, 18, 16), image.Rect(22, 10, 36, 19), image.Rect(27, 2, 32, 15),
	}
	objects := image.NewAlpha(image.Rect(0, 0, w, h))
	for k, box := range boxes {
		draw.Draw(objects, box, &image.Alpha{Pix: slices.Repeat([]uint8{uint8(k)}, w*h), Stride: w, Rect: objects.Rect}, image.Point{}, draw.Src)
	}
	for i, k := range objects.Pix {
		p.Energies.Data[32*i+street.Index(names[k])] = -4
		box := boxes[k].Sub(image.Pt(i%w, i/w))
		if k > 0 {
			for side, distance := range []int{1 - box.Min.X, 1 - box.Min.Y, box.Max.X, box.Max.Y} {
				p.Similarity.Data[48*i+side] = float32(math.Log((float64(distance)-0.5)/8) + 0.1*r.NormFloat64())
			}
			p.Similarity.Data[48*i+4] = 3
		}
	}
	photo, _ := testenv.Patches(width, height, 25, r)
	a := pipeline.NewAnalysis(photo, model.Card{Preset: preset, Classes: street, Kernels: filter.Usual(), SeatRiders: true}, p)
	cut := sure.Get(a.Cut(a.Unary.ArgMin()))
	return a, New(cut.Labels, cut.Segmentation(0))
}

func (s *State) recut(a *pipeline.Analysis, k int) *State {
	return s.Recut(sure.Get(a.Cut(s.Uncorrected())), k, nil)
}

func (s *State) idAt(x, y int) int { return int(s.Owners.Row(y)[x]) }

func TestANewKLeavesAPersonAPersonAndCountsThem(t *testing.T) {
	a, s := cyclist(model.Default, rand.New(rand.NewPCG(1, 2)))
	rider, person := s.idAt(118, 20), street.Index("person")
	if len(s.Instances) != 4 || street[s.Instance(rider).Class].Name != "rider" {
		t.Fatalf("%+v", s.Instances)
	}
	corrected := sure.Get(s.Classify([]int{rider}, person))
	if got := corrected.Spectrum(sure.Get(a.Cut(corrected.Uncorrected()))); got.K != 4 || got.Corrected != 1 {
		t.Errorf("the spectrum is %+v", got)
	}
	for k, want := range map[int]int{0: 4, 1: 1, 3: 3, 4: 4} {
		if next := corrected.recut(a, k); len(next.Instances) != want || *next.Instance(rider) != *corrected.Instance(rider) {
			t.Errorf("K = %d gives %+v", k, next.Instances)
		}
	}
	if again := corrected.recut(a, 0); !slices.Equal(again.Owners.Pix, s.Owners.Pix) {
		t.Error("the same cut gives other ids")
	}
}

func TestIDsAreUsedAgainOnlyWhenAllAreSpent(t *testing.T) {
	a, s := cyclist(model.Default, rand.New(rand.NewPCG(1, 2)))
	s.Issued = math.MaxUint16 - 1
	for x, want := range []int{math.MaxUint16, 5} {
		s = brush(t, a, s, Stroke{Points: []image.Point{{5 + 10*x, 5}}, Radius: 2, Class: street.Index("bus"), Exact: true})
		if got := s.idAt(5+10*x, 5); got != want {
			t.Errorf("the new instance is %d, want %d", got, want)
		}
	}
}

// history follows random edits, and knows by itself what they have corrected.
type history struct {
	*testing.T
	*State
	random    *rand.Rand
	analysis  *pipeline.Analysis
	instances map[int]bool // that were corrected
	pixels    map[int]bool // that were corrected
	groups    map[int]string
}

func (h *history) someID() int {
	if len(h.Instances) == 0 {
		return 1
	}
	return h.Instances[h.random.IntN(len(h.Instances))].ID
}

// correct returns nil if the correction that it has drawn is impossible.
func (h *history) correct() (next *State) {
	r, a, ids, class := h.random, h.analysis, []int{h.someID()}, 8+h.random.IntN(11)
	var err error
	switch r.IntN(6) {
	case 0:
		ids = append(ids, h.someID())
		next, err = h.Merge(ids)
	case 1:
		next, err = h.Split(h.Context(), a.Photo, sure.Get(a.Cut(h.Base)), ids[0])
	case 2:
		next, err = h.Classify(ids, class)
	case 3:
		next, err = h.Delete(ids, a.Unary)
	default:
		ids = nil
		point := func() image.Point { return image.Pt(r.IntN(width+20)-10, r.IntN(height+20)-10) }
		next, err = h.Brush(h.Context(), a.Photo, a.Unary, Stroke{[]image.Point{point(), point()}[:1+r.IntN(2)], 6 * r.Float64(), class, r.IntN(3) > 0})
	}
	if err != nil {
		if fault.KindOf(err) != fault.Malformed {
			h.Fatal(err)
		}
		return nil
	}
	for i, owner := range h.Owners.Pix {
		if next.segmentAt(i) != h.segmentAt(i) || slices.Contains(ids, int(owner)) {
			h.pixels[i], h.instances[int(next.Owners.Pix[i])] = true, true
		}
	}
	for _, instance := range next.Instances {
		h.groups[instance.ID] = street[instance.Class].Group
		if old := h.Instance(instance.ID); old != nil && !slices.Contains(ids, old.ID) && (old.Class != instance.Class || old.Score != instance.Score) {
			h.Fatalf("%+v has become %+v, and was not named", *old, instance)
		}
	}
	return next
}

// recompute draws a new K or a new labelling, and checks that the corrections are as they were.
func (h *history) recompute() (next *State) {
	if h.random.IntN(2) == 0 {
		next = h.recut(h.analysis, h.random.IntN(30))
	} else {
		labels := h.analysis.Unary.ArgMin()
		for range 500 {
			labels.Pix[h.random.IntN(len(labels.Pix))] = uint8(h.random.IntN(len(street)))
		}
		next = sure.Get(h.Relabel(h.analysis, labels))
	}
	for i, owner := range h.Owners.Pix {
		if (h.pixels[i] || owner > 0 && h.instances[int(owner)]) && next.segmentAt(i) != h.segmentAt(i) {
			h.Fatalf("the corrected pixel %d was %v, and is %v", i, h.segmentAt(i), next.segmentAt(i))
		}
	}
	for _, instance := range next.Instances {
		old := h.Instance(instance.ID)
		if group, used := h.groups[instance.ID]; used && (old == nil || group != street[instance.Class].Group) {
			h.Fatalf("the id of a %s has gone to %+v", group, instance)
		}
		if h.instances[instance.ID] && *old != instance {
			h.Fatalf("the corrected %+v has become %+v", *old, instance)
		}
		h.groups[instance.ID] = street[instance.Class].Group
	}
	return next
}

func (h *history) checkSound() {
	areas := map[int]int{}
	for i, owner := range h.Owners.Pix {
		areas[int(owner)]++
		if owner > 0 && h.Instance(int(owner)).Class != int(h.Labels.Pix[i]) || int(h.Labels.Pix[i]) >= len(street) {
			h.Fatalf("pixel %d is %v", i, h.segmentAt(i))
		}
	}
	for i, instance := range h.Instances {
		if instance.Area != areas[instance.ID] || instance.Area == 0 || i > 0 && instance.Score > h.Instances[i-1].Score {
			h.Fatalf("%+v has %d pixels, in %+v", instance, areas[instance.ID], h.Instances)
		}
	}
}

func TestNoSequenceOfEditsUndoesACorrection(t *testing.T) {
	made := 0
	for seed := range uint64(12) {
		h := &history{T: t, random: rand.New(rand.NewPCG(seed, 4)), instances: map[int]bool{}, pixels: map[int]bool{}, groups: map[int]string{}}
		h.analysis, h.State = cyclist([]model.Preset{model.Default, model.Default, model.Thesis}[seed%3], h.random)
		for range 25 {
			before, edit := h.draft(), h.correct
			if h.random.IntN(3) == 0 {
				edit = h.recompute
			}
			next := edit()
			if !reflect.DeepEqual(before, h.draft()) {
				t.Fatal("the old state has changed")
			}
			if next != nil {
				h.State, made = next, made+1
				h.checkSound()
			}
		}
	}
	if made < 240 {
		t.Errorf("only %d edits were possible", made)
	}
}
