package metrics

import (
	"slices"

	"streetcut/pipeline/scene"
)

// pixelCounts holds, per class, the pixels that prediction and truth share, those that either has, and the truth's.
type pixelCounts struct{ intersection, union, truth [256]int64 }

// add counts n pixels. A prediction inside a merged label's set is right; outside it, the set's
// first class is the one that was missed.
func (c *pixelCounts) add(predicted, label uint8, n int, classes int, sets [][]uint8) {
	if label == scene.Void {
		return
	}
	if set := setOf(label, classes, sets); slices.Contains(set, predicted) {
		label = predicted
	} else if set != nil {
		label = set[0]
	}
	c.union[label] += int64(n)
	c.truth[label] += int64(n)
	if predicted == label {
		c.intersection[label] += int64(n)
	} else {
		c.union[predicted] += int64(n)
	}
}

func (c *pixelCounts) merge(other *pixelCounts) {
	for class := range c.union {
		c.intersection[class] += other.intersection[class]
		c.union[class] += other.union[class]
		c.truth[class] += other.truth[class]
	}
}

// iou leaves out the classes that neither prediction nor truth has.
func (c *pixelCounts) iou(classes int) (perClass map[int]float64, mean float64) {
	perClass = map[int]float64{}
	for class, union := range c.union[:classes] {
		if union > 0 {
			perClass[class] = float64(c.intersection[class]) / float64(union)
			mean += perClass[class]
		}
	}
	return perClass, mean / float64(max(len(perClass), 1))
}

// setOf returns the classes that a merged label stands for, or nil for any other label.
func setOf(label uint8, classes int, sets [][]uint8) []uint8 {
	if i := int(label) - classes; i >= 0 && i < len(sets) {
		return sets[i]
	}
	return nil
}

// IoU compares two label maps of one size, leaving out the truth's void pixels. It returns the
// intersection over union of each label that either has, and their mean.
func IoU(predicted, truth scene.LabelMap) (perLabel map[int]float64, mean float64) {
	return tallyPixels(&scene.Segmentation{Labels: predicted}, &scene.Truth{Labels: truth}).pixels.iou(scene.MaxClasses)
}
