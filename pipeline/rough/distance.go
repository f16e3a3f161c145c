package rough

import (
	"image"
	"math"
	"slices"

	"streetcut/pipeline/scene"
)

// far is farther than any distance in a photo.
const far = 1e9

// sweep goes down a map and up again, and visits each pixel i with every neighbour j that came before it.
// That carries a chamfer distance over the whole map. The length of a step is 1 or √2.
func sweep(size image.Point, visit func(i, j int, step float32)) {
	last := size.X*size.Y - 1
	for _, pass := range []struct{ first, next int }{{0, 1}, {last, -1}} {
		i, row := pass.first, pass.next*size.X
		for y := range size.Y {
			for x := range size.X {
				if x > 0 {
					visit(i, i-pass.next, 1)
				}
				if y > 0 {
					visit(i, i-row, 1)
				}
				if y > 0 && x > 0 {
					visit(i, i-row-pass.next, math.Sqrt2)
				}
				if y > 0 && x < size.X-1 {
					visit(i, i-row+pass.next, math.Sqrt2)
				}
				i += pass.next
			}
		}
	}
}

// edges returns each pixel's distance to the edge of its region, and the label beyond that edge.
func edges(mask scene.LabelMap, pixel float32) (distance []float32, rival []uint8) {
	distance, rival = slices.Repeat([]float32{far}, len(mask.Pix)), slices.Clone(mask.Pix)
	sweep(mask.Size(), func(i, j int, step float32) {
		d, label := distance[j]+step*pixel, rival[j]
		if mask.Pix[j] != mask.Pix[i] {
			d, label = (step-0.5)*pixel, mask.Pix[j]
		}
		if d < distance[i] {
			distance[i], rival[i] = d, label
		}
	})
	return distance, rival
}

// depths returns about half the width of the region at each pixel: the greatest distance nearby in it.
func depths(mask scene.LabelMap, distance []float32, pixel float32) []float32 {
	depth, fall := slices.Clone(distance), pixel/2
	sweep(mask.Size(), func(i, j int, step float32) {
		if d := depth[j] - step*fall; d > depth[i] && mask.Pix[j] == mask.Pix[i] {
			depth[i] = d
		}
	})
	return depth
}

// fill gives each Void pixel the label that is nearest on a path whose length grows with every change of colour.
func fill(photo *image.RGBA, scribbles scene.LabelMap, pixel float32) scene.LabelMap {
	filled, distance := scribbles.Clone(), make([]float32, len(scribbles.Pix))
	for i, label := range filled.Pix {
		if label == scene.Void {
			distance[i] = far
		}
	}
	const grain = 6 // a change of colour that costs nothing
	for range 2 {   // a path may turn back
		sweep(filled.Size(), func(i, j int, step float32) {
			if distance[j] >= distance[i] {
				return
			}
			var squares int
			for c := range 3 {
				change := int(photo.Pix[4*i+c]) - int(photo.Pix[4*j+c])
				squares += change * change
			}
			if d := distance[j] + step*pixel + max(0, float32(math.Sqrt(float64(squares)))-grain); d < distance[i] {
				distance[i], filled.Pix[i] = d, filled.Pix[j]
			}
		})
	}
	return filled
}
