package metrics

import (
	"fmt"

	"streetcut/pipeline/scene"
)

// tally is everything that scoring needs from a photo's pixels. Slices are indexed by id, 0 for none.
type tally struct {
	pixels      pixelCounts
	area        []int            // of each predicted instance
	void        []int            // its pixels that the truth ignores
	overlap     []map[uint16]int // its pixels on each true object
	objectArea  []int
	objectLabel []uint8
}

// pixel is what the two sides say about one pixel.
type pixel struct {
	predicted, label uint8
	instance, object uint16
}

// tallyPixels makes the one pass over a photo, a run of equal pixels at a time.
func tallyPixels(result *scene.Segmentation, truth *scene.Truth) *tally {
	if p, l := result.Labels, truth.Labels; p.W != l.W || p.H != l.H {
		panic(fmt.Sprintf("metrics: a prediction of %d×%d against a truth of %d×%d", p.W, p.H, l.W, l.H))
	}
	instances, objects := result.LastID()+1, len(truth.Objects)+1
	t := &tally{
		area: make([]int, instances), void: make([]int, instances), overlap: make([]map[uint16]int, instances),
		objectArea: make([]int, objects), objectLabel: make([]uint8, objects),
	}
	for id := range t.overlap {
		t.overlap[id] = map[uint16]int{}
	}
	var run pixel
	length := 0
	for i, label := range truth.Labels.Pix {
		p := pixel{predicted: result.Labels.Pix[i], label: label}
		if result.Owners.Pix != nil {
			p.instance = result.Owners.Pix[i]
		}
		if truth.Owners.Pix != nil {
			p.object = truth.Owners.Pix[i]
		}
		if p != run {
			t.add(run, length, len(result.Classes), truth)
			run, length = p, 0
		}
		length++
	}
	t.add(run, length, len(result.Classes), truth)
	return t
}

func (t *tally) add(p pixel, n, classes int, truth *scene.Truth) {
	t.pixels.add(p.predicted, p.label, n, classes, truth)
	t.area[p.instance] += n
	t.objectArea[p.object] += n
	if p.label != scene.Void {
		t.objectLabel[p.object] = p.label
	}
	if p.instance != 0 && p.object != 0 {
		t.overlap[p.instance][p.object] += n
	}
	// A numbered object of no class, such as a caravan, is void for IoU but not for AP.
	if p.label == scene.Void && (p.object == 0 || truth.Objects[p.object-1].Crowd) {
		t.void[p.instance] += n
	}
}

// iou returns the intersection over union of a predicted instance and a true object.
func (t *tally) iou(instance int, object uint16) float64 {
	shared := t.overlap[instance][object]
	return float64(shared) / float64(t.area[instance]+t.objectArea[object]-shared)
}
