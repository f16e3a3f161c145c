// Package metrics scores segmentations as the Cityscapes benchmark does: intersection over union
// per class, and the average precision of instances. All scores are fractions.
package metrics

import (
	"sync"

	"streetcut/pipeline/scene"
)

// Scores are a data set's results, by class name. IoU leaves out the classes that neither truth nor
// predictions have, and AP those with no true instance. A mean over no classes is 0.
type Scores struct {
	MIoU  float64            `json:"miou"`
	IoU   map[string]float64 `json:"iou"`
	MAP   float64            `json:"map"`
	MAP50 float64            `json:"map50"`
	AP    map[string]float64 `json:"ap"`
	AP50  map[string]float64 `json:"ap50"`
}

// PhotoScore is the result of one photo on its own.
type PhotoScore struct {
	MIoU float64 `json:"miou"`
	MAP  float64 `json:"map"`
	// Score ranks photos: the mean of MIoU and MAP, or MIoU where the photo has no true instance.
	Score float64 `json:"score"`
}

// Accumulator gathers the results of many photos. It is safe for concurrent use, and its scores do
// not depend on the order of the photos.
type Accumulator struct {
	classes scene.Classes

	mu      sync.Mutex
	pixels  pixelCounts
	matches []matches // by class
}

// New returns an empty accumulator for predictions and truths in these classes.
func New(classes scene.Classes) *Accumulator {
	return &Accumulator{classes: classes, matches: make([]matches, len(classes))}
}

// Add scores one photo. It panics unless result and truth have the same size. A truth without
// instances adds nothing to AP.
func (a *Accumulator) Add(result *scene.Segmentation, truth *scene.Truth) PhotoScore {
	named := *result
	named.Classes = a.classes
	t := tallyPixels(&named, truth)
	photo := Accumulator{classes: a.classes, pixels: t.pixels}
	if truth.Owners.Pix != nil {
		photo.matches = match(t, &named, truth)
	}
	a.merge(&photo)

	s := photo.Scores()
	if len(s.AP) == 0 {
		return PhotoScore{MIoU: s.MIoU, Score: s.MIoU}
	}
	return PhotoScore{MIoU: s.MIoU, MAP: s.MAP, Score: (s.MIoU + s.MAP) / 2}
}

func (a *Accumulator) merge(photo *Accumulator) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pixels.merge(&photo.pixels)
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
