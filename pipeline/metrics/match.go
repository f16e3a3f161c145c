package metrics

import (
	"slices"

	"streetcut/pipeline/scene"
)

// minArea is the fewest pixels that a true instance needs in order to count.
const minArea = 100

// detection is a predicted instance, reduced to what decides its fate at any threshold.
// Instances are disjoint and thresholds are at least ½, so no two can match the same object.
type detection struct {
	score   float64
	iou     float64 // with the best true object of its class
	counts  bool    // that object is neither a crowd nor too small
	ignored float64 // the share of its pixels on void, and on crowds and too-small objects of its class
}

// verdict reports whether the detection matches at a threshold, and whether it counts either way.
func (d detection) verdict(threshold float64) (matched, judged bool) {
	matched = d.iou > threshold
	return matched, matched && d.counts || !matched && d.ignored <= threshold
}

// matches holds one class's detections, and the number of true instances that count.
type matches struct {
	detections []detection
	instances  int
}

// match pairs a photo's instances with its true objects, by class.
func match(t *tally, result *scene.Segmentation, truth *scene.Truth) []matches {
	byClass := make([]matches, len(result.Classes))
	objects := resolveMerged(t, result, truth)
	for i, object := range objects {
		if object.Class >= 0 && !object.Crowd && t.objectArea[i+1] >= minArea {
			byClass[object.Class].instances++
		}
	}
	for _, instance := range result.Instances {
		id := instance.ID
		if t.area[id] == 0 {
			continue
		}
		d, ignored := detection{score: instance.Score}, t.void[id]
		for objectID, shared := range t.overlap[id] {
			object, small := objects[objectID-1], t.objectArea[objectID] < minArea
			if object.Class != instance.Class {
				continue
			}
			if iou := t.iou(id, objectID); iou > d.iou {
				d.iou, d.counts = iou, !object.Crowd && !small
			}
			// The benchmark counts a small crowd twice.
			if object.Crowd {
				ignored += shared
			}
			if small {
				ignored += shared
			}
		}
		d.ignored = float64(ignored) / float64(t.area[id])
		byClass[instance.Class].detections = append(byClass[instance.Class].detections, d)
	}
	return byClass
}

// resolveMerged returns the true objects, each one with a merged label taking the class of the
// instance that matches it, if its set allows that class.
func resolveMerged(t *tally, result *scene.Segmentation, truth *scene.Truth) []scene.Object {
	objects := slices.Clone(truth.Objects)
	for _, instance := range result.Instances {
		for id := range t.overlap[instance.ID] {
			set := setOf(t.objectLabel[id], len(result.Classes), truth.Sets)
			if slices.Contains(set, uint8(instance.Class)) && t.iou(instance.ID, id) > threshold(0) {
				objects[id-1].Class = instance.Class
			}
		}
	}
	return objects
}
