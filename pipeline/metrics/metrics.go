// Package metrics scores segmentations as the Cityscapes benchmark does: intersection over union
// per class, and the average precision of instances. All scores are fractions.
package metrics

import (
	"bytes"
	"sync"

	"streetcut/pipeline/scene"
)

// Scores are a data set's results, by class name. IoU leaves out the classes that the set does not label,
// or that neither truth nor predictions have, and AP those with no true instance. A mean over no classes is 0.
type Scores struct {
	MIoU  float64            `json:"miou"`
	IoU   map[string]float64 `json:"iou"`
	MAP   float64            `json:"map"`
	MAP50 float64            `json:"map50"`
	AP    map[string]float64 `json:"ap"`
	AP50  map[string]float64 `json:"ap50"`

	// The rest leave out hidden instances, and match the others at an IoU above ½.
	MPQ        float64            `json:"mpq"`
	PQ         map[string]float64 `json:"pq"` // panoptic quality
	F1         map[string]float64 `json:"f1"`
	CountError map[string]float64 `json:"countError"` // (found − true)/true
}

// Columns returns the scores by class, as a table shows them: IoU, AP, AP50, PQ, F1 and the count's error.
func (s Scores) Columns() []map[string]float64 {
	return []map[string]float64{s.IoU, s.AP, s.AP50, s.PQ, s.F1, s.CountError}
}

// PhotoScore is the result of one photo on its own.
type PhotoScore struct {
	MIoU float64 `json:"miou"`
	MAP  float64 `json:"map"`
	// Score ranks photos: the mean of MIoU and MAP, or MIoU where the photo has no true instance.
	Score float64 `json:"score"`

	Verdicts []Verdict `json:"-"`
}

// Verdict says whether an instance is right, at an IoU above ½. One that AP would drop has none.
type Verdict struct {
	Score float64
	Right bool
}

// Accumulator gathers the results of many photos. It is safe for concurrent use, and its scores do
// not depend on the order of the photos.
type Accumulator struct {
	classes scene.Classes

	mu       sync.Mutex
	pixels   pixelCounts
	matches  []matches  // by class
	panoptic []panoptic // the same
}

// New returns an empty accumulator for predictions and truths in these classes.
func New(classes scene.Classes) *Accumulator {
	return &Accumulator{classes: classes, matches: make([]matches, len(classes)), panoptic: make([]panoptic, len(classes))}
}

// Add scores one photo. It panics unless result and truth have the same size. A truth without
// instances adds nothing to AP.
func (a *Accumulator) Add(result *scene.Segmentation, truth *scene.Truth) PhotoScore {
	named := *result
	named.Classes = a.classes
	ego := a.classes.Index(scene.Ego.Name)
	truth = withVoid(truth, ego)
	t := tallyPixels(&named, truth)
	t.pixels.keep(truth.Labelled)
	if ego >= 0 {
		t.pixels.union[ego] = 0
	}
	photo := Accumulator{classes: a.classes, pixels: t.pixels}
	if truth.Owners.Pix != nil {
		photo.matches = match(t, &named, truth)
	}
	photo.panoptic = photo.matchSegments(result.MinScore)
	a.merge(&photo)

	s := photo.Scores()
	score := PhotoScore{MIoU: s.MIoU, MAP: s.MAP, Score: s.MIoU}
	if len(s.AP) > 0 {
		score.Score = (s.MIoU + s.MAP) / 2
	}
	for _, m := range photo.matches {
		for _, d := range m.detections {
			if right, judged := d.verdict(threshold(0)); judged {
				score.Verdicts = append(score.Verdicts, Verdict{d.score, right})
			}
		}
	}
	return score
}

// withVoid returns the truth with a class made void, unless that is −1. The benchmark does not score the ego vehicle.
func withVoid(truth *scene.Truth, class int) *scene.Truth {
	if class < 0 {
		return truth
	}
	changed := *truth
	changed.Labels.Pix = bytes.ReplaceAll(truth.Labels.Pix, []byte{uint8(class)}, []byte{scene.Void})
	return &changed
}

// Objects returns how many true instances count.
func (a *Accumulator) Objects() (n int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, m := range a.matches {
		n += m.instances
	}
	return n
}

func (a *Accumulator) merge(photo *Accumulator) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pixels.merge(&photo.pixels)
	for class, p := range photo.panoptic {
		a.panoptic[class].merge(p)
	}
	for class, m := range photo.matches {
		a.matches[class].instances += m.instances
		a.matches[class].detections = append(a.matches[class].detections, m.detections...)
	}
}

// Scores returns the results of the photos so far.
func (a *Accumulator) Scores() Scores {
	a.mu.Lock()
	defer a.mu.Unlock()
	iou, mean := a.pixels.iou(len(a.classes))
	s := Scores{MIoU: mean, IoU: map[string]float64{}, AP: map[string]float64{}, AP50: map[string]float64{}}
	for class, value := range iou {
		s.IoU[a.classes[class].Name] = value
	}
	a.scorePanoptic(&s)
	curves := a.curves()
	for _, class := range a.classes {
		if c, ok := curves[class.Name]; ok {
			sum := 0.0
			for _, curve := range c {
				sum += curve.AP()
			}
			s.AP[class.Name], s.AP50[class.Name] = sum/Thresholds, c[0].AP()
			s.MAP += s.AP[class.Name] / float64(len(curves))
			s.MAP50 += s.AP50[class.Name] / float64(len(curves))
		}
	}
	return s
}

// Curves returns, for each class that has an AP, its precision-recall curve at every threshold.
func (a *Accumulator) Curves() map[string][]Curve {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.curves()
}

func (a *Accumulator) curves() map[string][]Curve {
	curves := map[string][]Curve{}
	for class, m := range a.matches {
		if m.instances > 0 && a.classes[class].HasInstances() {
			curves[a.classes[class].Name] = m.curves()
		}
	}
	return curves
}
