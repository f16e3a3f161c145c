// Package sphere has the geometry of equirectangular panoramas: telling one, turning it, and views of it.
//
// Column x of w has the longitude 2π(x+½)/w, and row y of h lies π(y+½)/h from the zenith. A turn
// moves every pixel to the right, and those that leave come in at the left.
package sphere

import (
	"image"
	"math"

	"streetcut/pipeline/scene"
)

// Turn returns rows of a length with their values moved by n.
func Turn[T any](values []T, length, n int) []T {
	n = wrap(n, length)
	turned := make([]T, len(values))
	for at := 0; at < len(values); at += length {
		copy(turned[at+n:at+length], values[at:])
		copy(turned[at:at+n], values[at+length-n:])
	}
	return turned
}

func wrap(n, length int) int { return (n%length + length) % length }

// Angle is a turn as a share of the full circle.
type Angle float64

// Of returns the nearest number of columns in a row of w.
func (a Angle) Of(w int) int { return int(math.Round(float64(a) * float64(w))) }

// TurnPhoto returns a turned copy.
func TurnPhoto(photo *image.RGBA, by Angle) *image.RGBA {
	return &image.RGBA{Pix: Turn(photo.Pix, photo.Stride, 4*by.Of(photo.Rect.Dx())), Stride: photo.Stride, Rect: photo.Rect}
}

// TurnMap returns a turned copy.
func TurnMap[T uint8 | uint16](m scene.Map[T], by Angle) scene.Map[T] {
	return scene.Map[T]{W: m.W, H: m.H, Pix: Turn(m.Pix, m.W, by.Of(m.W))}
}

// TurnSegmentation returns a turned copy.
func TurnSegmentation(s *scene.Segmentation, by Angle) *scene.Segmentation {
	turned := s.Resize(s.Labels.Size())
	turned.Labels, turned.Owners = TurnMap(s.Labels, by), TurnMap(s.Owners, by)
	turned.Measure()
	return turned
}

// Bearing returns where a panorama is brightest, in whole columns: the phase of its first harmonic. It turns with
// the panorama, so all turns of one are the same photo once their bearing is taken back.
func Bearing(photo *image.RGBA) Angle {
	const rowsRead = 256
	w, h := photo.Rect.Dx(), photo.Rect.Dy()
	columns := make([]int, w)
	for y := 0; y < h; y += h/rowsRead + 1 {
		for x := range columns {
			columns[x] += int(photo.Pix[y*photo.Stride+4*x+1])
		}
	}
	var sines, cosines float64
	for x, brightness := range columns {
		sin, cos := math.Sincos(2 * math.Pi * float64(x) / float64(w))
		sines, cosines = sines+sin*float64(brightness), cosines+cos*float64(brightness)
	}
	// A symmetric drawing has its phase on a column or between two, where the least error would decide the rounding.
	const offTies = 0.27
	return Angle(math.Floor(math.Atan2(sines, cosines)/(2*math.Pi)*float64(w)+offTies) / float64(w))
}
