package filter

import (
	"image"
	"math"

	"streetcut/pipeline/simd"
)

// calibrate returns the factor that gives an unnormalised lattice the mass of the true Gaussian,
// by comparing their degrees on a sample of the pixels.
func calibrate(l layout, t Term, features []feature, degrees func(tile int, plane []float32)) float64 {
	const samples, side = 64, 64
	var exact, approximate float64
	var own, other []float64
	plane := make([]float32, simd.Span)
	for i := range samples {
		// Positions spread evenly by the golden ratio.
		y := (2*i + 1) * l.H / (2 * samples)
		x := int(math.Mod(float64(i)*math.Phi, 1) * float64(l.W))
		degrees(y*l.across+x/simd.Span, plane)
		approximate += float64(plane[x%simd.Span])
		window, dx, dy := image.Rect(0, 0, l.W, l.H), 1, 1
		if t.Position {
			reach := image.Pt(int(math.Ceil(3*features[0].sigma)), int(math.Ceil(3*features[1].sigma)))
			window = window.Intersect(image.Rect(x-reach.X, y-reach.Y, x+reach.X+1, y+reach.Y+1))
			dx, dy = 1+window.Dx()/side, 1+window.Dy()/side
		}
		own = t.at(own[:0], features, l.W, x, y)
		for v := window.Min.Y + (y-window.Min.Y)%dy; v < window.Max.Y; v += dy {
			for u := window.Min.X + (x-window.Min.X)%dx; u < window.Max.X; u += dx {
				if u != x || v != y {
					other = t.at(other[:0], features, l.W, u, v)
					exact += between(own, other) * float64(dx*dy)
				}
			}
		}
		exact++
	}
	return exact / approximate
}
