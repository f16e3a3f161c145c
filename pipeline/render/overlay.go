// Package render turns results into pictures to look at.
package render

import (
	"image"
	"slices"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// How much of a pixel, out of 256, is its class's colour, its instance's, or an outline's white.
const classOpacity, instanceOpacity, outlineOpacity = 112, 140, 230

// wash is a translucent colour, ready to be laid over pixels.
type wash struct{ r, g, b, keep uint32 }

func newWash(c [3]uint8, opacity uint32) wash {
	return wash{uint32(c[0])*opacity + 128, uint32(c[1])*opacity + 128, uint32(c[2])*opacity + 128, 256 - opacity}
}

// Overlay returns the photo tinted by class, with each instance in a colour of its own and outlined.
// The segmentation has the photo's size.
func Overlay(photo *image.RGBA, s *scene.Segmentation) *image.RGBA {
	s = s.Shown()
	var classes [256]wash
	for label := range classes {
		classes[label] = wash{keep: 256} // void, and merged labels
		if label < len(s.Classes) {
			classes[label] = newWash(s.Classes[label].Color, classOpacity)
		}
	}
	instances := make([]wash, s.LastID()+1)
	for id := range instances {
		instances[id] = newWash(InstanceColor(id), instanceOpacity)
	}
	outline := newWash([3]uint8{255, 255, 255}, outlineOpacity)
	w, h := s.Labels.W, s.Labels.H
	thickness := 1 + min(w, h)/800

	out := image.NewRGBA(photo.Rect)
	simd.Ranges(h, 32, func(from, to int) {
		for i := from * w; i < to*w; i++ {
			tint := &classes[s.Labels.Pix[i]]
			if len(s.Instances) > 0 && s.Owners.Pix[i] != 0 {
				tint = &instances[s.Owners.Pix[i]]
				if nearEdge(s.Owners, i%w, i/w, thickness) {
					tint = &outline
				}
			}
			src, dst := photo.Pix[4*i:4*i+4], out.Pix[4*i:4*i+4]
			dst[0] = uint8((uint32(src[0])*tint.keep + tint.r) >> 8)
			dst[1] = uint8((uint32(src[1])*tint.keep + tint.g) >> 8)
			dst[2] = uint8((uint32(src[2])*tint.keep + tint.b) >> 8)
			dst[3] = 255
		}
	})
	return out
}

// nearEdge reports whether the pixel at distance d above, below or beside (x, y) has another owner.
func nearEdge(owners scene.InstanceMap, x, y, d int) bool {
	row := owners.Row(y)
	return row[max(x-d, 0)] != row[x] || row[min(x+d, owners.W-1)] != row[x] ||
		owners.Row(max(y-d, 0))[x] != row[x] || owners.Row(min(y+d, owners.H-1))[x] != row[x]
}

// Truth is Overlay for a labelled photo. A label that merges a few classes takes the colour of the
// first. Pixels that are void, or may be almost anything, keep their own.
func Truth(example *scene.Example, classes scene.Classes) *image.RGBA {
	const few = 3
	truth, labels := example.Truth, example.Truth.Labels
	labels.Pix = slices.Clone(labels.Pix)
	for i, label := range labels.Pix {
		if set := int(label) - len(classes); label != scene.Void && set >= 0 && len(truth.Sets[set]) <= few {
			labels.Pix[i] = truth.Sets[set][0]
		}
	}
	return Overlay(example.Photo, &scene.Segmentation{
		Classes: classes, Labels: labels, Owners: truth.Owners, Instances: truth.Instances(),
	})
}
