package pipeline

import (
	"image"
	"slices"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Enlarge brings a segmentation of the working photo to the size of the full one. Near a boundary,
// the working pixels around a full one vote by distance and by likeness of colour (joint bilateral
// upsampling), so that masks follow the photo's own edges.
func Enlarge(small *scene.Segmentation, working, full *image.RGBA) *scene.Segmentation {
	w, h := full.Rect.Dx(), full.Rect.Dy()
	if small.Labels.W == w && small.Labels.H == h {
		return small
	}
	large := &scene.Segmentation{
		Classes: small.Classes, Labels: scene.NewMap[uint8](w, h), Owners: scene.NewMap[uint16](w, h),
		Instances: slices.Clone(small.Instances), MinScore: small.MinScore, Projection: small.Projection,
	}
	e := enlarger{small: small, working: working}
	lefts, fractions := make([]int, w), make([]float32, w)
	for x := range lefts {
		lefts[x], _, fractions[x] = resample.Linear(x, small.Labels.W, w)
	}
	simd.Ranges(h, 32, func(from, to int) {
		mixed, mixedRow := make([]bool, small.Labels.W), -1
		for y := from; y < to; y++ {
			top, _, ty := resample.Linear(y, small.Labels.H, h)
			if top != mixedRow {
				e.findBoundaries(mixed, top)
				mixedRow = top
			}
			labels, owners := large.Labels.Row(y), large.Owners.Row(y)
			for x, left := range lefts {
				source := top*small.Labels.W + left
				if mixed[left] {
					source = e.vote(left, top, fractions[x], ty, full.Pix[y*full.Stride+4*x:])
				}
				labels[x], owners[x] = small.Labels.Pix[source], small.Owners.Pix[source]
			}
		}
	})
	large.Measure()
	return large
}

type enlarger struct {
	small   *scene.Segmentation
	working *image.RGBA
}

// pixel returns the position of the working pixel nearest to (x, y).
func (e *enlarger) pixel(x, y int) int {
	return min(max(y, 0), e.small.Labels.H-1)*e.small.Labels.W + min(max(x, 0), e.small.Labels.W-1)
}

func (e *enlarger) same(i, j int) bool {
	return e.small.Labels.Pix[i] == e.small.Labels.Pix[j] && e.small.Owners.Pix[i] == e.small.Owners.Pix[j]
}

// findBoundaries marks the 2×2 blocks of working pixels from row top down that are not all alike.
func (e *enlarger) findBoundaries(mixed []bool, top int) {
	for x := range mixed {
		i := e.pixel(x, top)
		mixed[x] = !e.same(i, e.pixel(x+1, top)) || !e.same(i, e.pixel(x, top+1)) || !e.same(i, e.pixel(x+1, top+1))
	}
}

// vote returns a working pixel of the kind with most weight among the 4×4 around (left+tx, top+ty).
func (e *enlarger) vote(left, top int, tx, ty float32, rgb []uint8) int {
	const colourWidth = 14 * 14 * 3
	var kinds [16]int
	var votes [16]float32
	n, best := 0, 0
	for k := range kinds {
		dx, dy := k%4-1, k/4-1
		i, difference := e.pixel(left+dx, top+dy), 0
		for c, v := range e.working.Pix[4*i : 4*i+3] {
			difference += (int(v) - int(rgb[c])) * (int(v) - int(rgb[c]))
		}
		ox, oy := float32(dx)-tx, float32(dy)-ty
		spread := (1 + ox*ox + oy*oy) * (1 + float32(difference)/colourWidth)
		kind := 0
		for kind < n && !e.same(kinds[kind], i) {
			kind++
		}
		kinds[kind], n = i, max(n, kind+1)
		votes[kind] += 1 / (spread * spread)
		if votes[kind] > votes[best] {
			best = kind
		}
	}
	return kinds[best]
}
