// Package rough makes the CRF's unaries of labellings that are only roughly right, and makes good unaries rough.
package rough

import (
	"image"
	"slices"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Lengths are in pixels of a photo of filter.GentlePixels. docs/crf.md has how these were chosen.
const (
	slope   = 0.25 // what another label costs, for each pixel that it is away
	inertia = 0.2  // and what it costs at the very edge
	thin    = 14   // in a region whose half width is less, the cost rises faster
	spine   = 8    // what it costs more along the middle of a region, so that poles and far people stay
	certain = 40   // the energy of a label that a pixel cannot have
)

// Unaries returns energies at the mask's size. A pixel's own label costs nothing, and the nearest other
// label costs more the farther it is. An outline that is too wide or too narrow all round is first moved.
// If the mask has Void pixels, the others are scribbles: they
// are certain, and the rest are first given to the scribble that is nearest through the photo.
func Unaries(photo *image.RGBA, mask scene.LabelMap, labels int) *scene.Scores {
	pixel := float32(float64(photo.Rect.Dx()) / float64(mask.W) / filter.Scale(photo.Rect.Size())) // the length of one of the mask's
	filled, scribbled := mask, slices.Contains(mask.Pix, scene.Void)
	photo = resample.Photo(photo, mask.W, mask.H)
	if scribbled {
		filled = fill(photo, mask, pixel)
	}
	distance, rival := edges(filled, pixel)
	var margin [256]float32
	if !scribbled {
		margin = margins(photo, filled, distance, rival, pixel)
	}
	if margin != ([256]float32{}) {
		filled = trim(filled, distance, rival, &margin)
		distance, rival = edges(filled, pixel)
	}
	depth := depths(filled, distance, pixel)
	energies := scene.NewScores(mask.W, mask.H, labels)
	simd.Parallel(mask.H, func(y int) {
		for x, own := range filled.Row(y) {
			for l := 0; l < labels && x%simd.Span == 0; l++ {
				scene.Fill(energies.Data[energies.Index(x, y, l):][:min(simd.Span, mask.W-x)], certain)
			}
			if i := y*mask.W + x; !scribbled || mask.Pix[i] == scene.Void {
				energies.Data[energies.Index(x, y, int(rival[i]))] = cost(distance[i], depth[i])
			}
			energies.Data[energies.Index(x, y, int(own))] = 0
		}
	})
	return energies
}

// cost is that of another label, at a distance from it, in a region whose half width is depth.
func cost(distance, depth float32) float32 {
	inward := distance / depth
	return min(certain, inertia+slope*inward*max(depth, thin)+spine*inward*inward*inward*inward)
}
