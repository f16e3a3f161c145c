package metrics

import (
	"slices"

	"streetcut/pipeline/scene"
)

// pixelCounts holds, per class, the pixels that prediction and truth share, those that either has, and the truth's.
type pixelCounts struct{ intersection, union, truth [256]int64 }

// add counts n pixels. A prediction inside a merged label's set is right, and counts for the set's first class
// unless the data set labels its own. Outside the set, the first class is the one that was missed.
func (c *pixelCounts) add(predicted, label uint8, n int, classes int, truth *scene.Truth) {
	if label == scene.Void {
		return
	}
	if set := setOf(label, classes, truth.Sets); set != nil {
		label = set[0]
		if slices.Contains(set, predicted) && truth.Labelled != nil && !truth.Labelled[predicted] {
			predicted = label
		} else if slices.Contains(set, predicted) {
			label = predicted
		}
	}
	c.union[label] += int64(n)
	c.truth[label] += int64(n)
	if predicted == label {
		c.intersection[label] += int64(n)
	} else {
		c.union[predicted] += int64(n)
	}
}

// keep forgets the classes that a data set does not label.
func (c *pixelCounts) keep(labelled []bool) {
	for class, is := range labelled {
		if !is {
			c.intersection[class], c.union[class], c.truth[class] = 0, 0, 0
		}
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
