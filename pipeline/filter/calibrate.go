package filter

import (
	"image"
	"math"

	"streetcut/pipeline/simd"
)

// calibrate returns the factor that gives an unnormalised lattice the mass of the true Gaussian,
// by comparing their degrees on a sample of the pixels.
func calibrate(l layout, photo *image.RGBA, k Bilateral, degrees func(tile int, plane []float32)) float32 {
	const samples, side = 64, 64
	var exact, approximate float64
	plane, reach := make([]float32, simd.Span), int(math.Ceil(3*k.XY))
	for i := range samples {
		// Positions spread evenly by the golden ratio.
		x, y := int(math.Mod(float64(i)*math.Phi, 1)*float64(l.W)), (2*i+1)*l.H/(2*samples)
		degrees(y*l.across+x/simd.Span, plane)
		approximate += float64(plane[x%simd.Span])
		window := image.Rect(x-reach, y-reach, x+reach+1, y+reach+1).Intersect(photo.Rect)
		dx, dy := 1+window.Dx()/side, 1+window.Dy()/side
		for v := window.Min.Y + (y-window.Min.Y)%dy; v < window.Max.Y; v += dy {
			for u := window.Min.X + (x-window.Min.X)%dx; u < window.Max.X; u += dx {
				if u != x || v != y {
					exact += k.between(photo, x, y, u, v) * float64(dx*dy)
				}
			}
		}
		exact++
	}
	return float32(exact / approximate)
}
