package sphere

import (
	"image"
	"math"
)

// HasShape reports whether a size is 2:1, to within the rounding of a resize.
func HasShape(size image.Point) bool {
	return math.Abs(float64(size.X-2*size.Y)) <= max(2, float64(size.X)/500)
}

// IsPanorama reports whether a photo is 2:1, with left and right edges that join. They do if they differ
// about as little as columns side by side, and less than columns that lie apart.
func IsPanorama(photo *image.RGBA) bool {
	const narrowest = 64
	w := photo.Rect.Dx()
	if w < narrowest || !HasShape(photo.Rect.Size()) {
		return false
	}
	step, far := max(1, w/1024), w/32
	seam := difference(photo, w-1, 0)
	beside := (difference(photo, 0, step) + difference(photo, w-1-step, w-1)) / 2
	apart := (difference(photo, 0, far) + difference(photo, w-1-far, w-1)) / 2
	// A plain frame joins too, but has nothing along its edges.
	const mostNoise, leastRelief = 1, 4
	return seam <= 3*beside+mostNoise && seam <= 0.85*apart+mostNoise/2.0 && relief(photo) > leastRelief
}

// bands is how many stretches of rows a column is averaged over, which takes out noise and JPEG's blocks.
const bands = 128

// profile returns a column's mean colour in each band.
func profile(photo *image.RGBA, x int) (means [3 * bands]float64) {
	h := photo.Rect.Dy()
	for band := range bands {
		from := band * h / bands
		to := max(from+1, (band+1)*h/bands)
		for y := from; y < to; y++ {
			for channel, value := range photo.Pix[y*photo.Stride+4*x:][:3] {
				means[3*band+channel] += float64(value) / float64(to-from)
			}
		}
	}
	return means
}

// difference returns the mean distance of two columns' profiles, in grey levels.
func difference(photo *image.RGBA, a, b int) float64 {
	first, second := profile(photo, a), profile(photo, b)
	return meanDistance(first[:], second[:])
}

// relief returns how much the left edge differs from itself a quarter of the way down.
func relief(photo *image.RGBA) float64 {
	edge := profile(photo, 0)
	return meanDistance(edge[3*bands/4:], edge[:])
}

func meanDistance(a, b []float64) (mean float64) {
	for i := range a {
		mean += math.Abs(a[i]-b[i]) / float64(len(a))
	}
	return mean
}
