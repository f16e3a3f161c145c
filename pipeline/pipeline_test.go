package pipeline

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

func TestEnlargeFollowsThePhotosEdges(t *testing.T) {
	const w, h, factor = 400, 300, 5
	photo, regions := testenv.Patches(w, h, 12, rand.New(rand.NewPCG(1, 2)))
	labels := scene.LabelMap{W: w, H: h, Pix: regions}.Resize(w/factor, h/factor)
	small := &scene.Segmentation{Labels: labels, Owners: scene.NewMap[uint16](labels.W, labels.H)}
	wrong := func(m scene.LabelMap) (n int) {
		for i, label := range m.Pix {
			if label != regions[i] {
				n++
			}
		}
		return n
	}
	sharp, blocks := wrong(Enlarge(small, resample.Photo(photo, labels.W, labels.H), photo).Labels), wrong(labels.Resize(w, h))
	if 5*sharp > blocks {
		t.Errorf("%d pixels are wrong, against %d with blocks", sharp, blocks)
	}
}

func TestCollectGivesAnInstanceOneClassAndSortsByScore(t *testing.T) {
	labels, owners := scene.LabelMap{W: 6, H: 1, Pix: []uint8{0, 13, 13, 14, 11, 11}}, scene.InstanceMap{W: 6, H: 1, Pix: []uint16{0, 1, 1, 1, 3, 3}}
	s := Collect(scene.Cityscapes(), labels, owners, []float64{0.2, 0.5, 0.9})
	want := []scene.Instance{{ID: 1, Class: 11, Score: 0.9, Box: image.Rect(4, 0, 6, 1), Area: 2}, {ID: 2, Class: 13, Score: 0.2, Box: image.Rect(1, 0, 4, 1), Area: 3}}
	if !slices.Equal(s.Instances, want) || !slices.Equal(s.Labels.Pix, []uint8{0, 13, 13, 13, 11, 11}) || !slices.Equal(s.Owners.Pix, []uint16{0, 2, 2, 2, 1, 1}) {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyThePersonOnTheBicycleBecomesARider(t *testing.T) {
	classes := scene.Cityscapes()
	labels, owners := scene.NewMap[uint8](100, 40), scene.NewMap[uint16](100, 40)
	for i, o := range []struct {
		class string
		box   image.Rectangle
	}{
		{"bicycle", image.Rect(0, 20, 30, 40)}, {"person", image.Rect(10, 5, 20, 33)},
		{"bicycle", image.Rect(50, 20, 80, 40)}, {"person", image.Rect(60, 5, 70, 40)}, // stands in front of it
	} {
		for y := o.box.Min.Y; y < o.box.Max.Y; y++ {
			for x := o.box.Min.X; x < o.box.Max.X; x++ {
				labels.Row(y)[x], owners.Row(y)[x] = uint8(classes.Index(o.class)), uint16(i+1)
			}
		}
	}
	s := Collect(classes, labels, owners, []float64{4, 3, 2, 1})
	seatRiders(s)
	rider, person := classes.Index("rider"), classes.Index("person")
	if s.Instances[1].Class != rider || int(s.Labels.Row(25)[15]) != rider || s.Instances[3].Class != person || int(s.Labels.Row(25)[65]) != person {
		t.Errorf("got %+v", s.Instances)
	}
}

func TestComponentsSplitWhatOnlyTouchesAtACorner(t *testing.T) {
	m := scene.LabelMap{W: 4, H: 3, Pix: []uint8{1, 0, 1, 1, 1, 1, 0, 1, 0, 0, 1, 0}}
	if got := m.Components(1).Pix; !slices.Equal(got, []uint16{1, 0, 2, 2, 1, 1, 0, 2, 0, 0, 3, 0}) {
		t.Errorf("got %v", got)
	}
}
