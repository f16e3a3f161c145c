package sphere

import (
	"image"
	"math"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/simd"
)

// Crop returns a part of a panorama, which may reach past its left or right edge.
func Crop(photo *image.RGBA, part image.Rectangle) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: part.Size()})
	for y := range part.Dy() {
		from, to := photo.Pix[(part.Min.Y+y)*photo.Stride:][:photo.Stride], out.Pix[y*out.Stride:][:out.Stride]
		for done := copy(to, from[4*wrap(part.Min.X, photo.Rect.Dx()):]); done < len(to); {
			done += copy(to[done:], from)
		}
	}
	return out
}

// Polar is a square view straight up or down. The panorama's middle is at its top when it looks down, and at its
// bottom when it looks up, so neither is mirrored.
type Polar struct {
	Down bool
	// Reach is the angle from the pole to the middle of a side.
	Reach float64
	// Fisheye makes the distance from the centre grow as the angle does, and not as its tangent.
	Fisheye bool
}

// Radius returns how far from the centre an angle from the pole lies. A side is at 1.
func (p Polar) Radius(fromPole float64) float64 {
	if p.Fisheye {
		return fromPole / p.Reach
	}
	return math.Tan(fromPole) / math.Tan(p.Reach)
}

func (p Polar) fromPole(radius float64) float64 {
	if p.Fisheye {
		return radius * p.Reach
	}
	return math.Atan(radius * math.Tan(p.Reach))
}

// Direction returns the unit vector from the centre toward a longitude, with y down.
func (p Polar) Direction(longitude float64) (x, y float64) {
	sin, cos := math.Sincos(longitude)
	if p.Down {
		return -sin, cos
	}
	return -sin, -cos
}

// View draws it with a side in pixels. The corners of a fisheye are transparent.
func (p Polar) View(photo *image.RGBA, side int) *image.RGBA {
	// At this height a pixel of the panorama is about one of the view.
	h := min(photo.Rect.Dy(), int(float64(side)*math.Pi/(2*p.Reach)))
	photo = resample.Photo(photo, 2*h, h)
	out := image.NewRGBA(image.Rect(0, 0, side, side))
	simd.Ranges(side, 16, func(from, to int) {
		for i := from * side; i < to*side; i++ {
			x, y := float64(2*(i%side)+1)/float64(side)-1, float64(2*(i/side)+1)/float64(side)-1
			radius := math.Hypot(x, y)
			if p.Fisheye && radius > 1 {
				continue
			}
			fromZenith := p.fromPole(radius)
			if p.Down {
				fromZenith, y = math.Pi-fromZenith, -y
			}
			sample(out.Pix[4*i:][:4], photo, math.Atan2(-x, -y), fromZenith)
		}
	})
	return out
}

// sample interpolates the colour of a direction.
func sample(dst []uint8, photo *image.RGBA, longitude, fromZenith float64) {
	w, h := photo.Rect.Dx(), photo.Rect.Dy()
	above, below, ty := resample.Between(fromZenith/math.Pi*float64(h), h)
	whole, fraction := math.Modf((longitude/(2*math.Pi)+1)*float64(w) - 0.5)
	left, right, tx := int(whole)%w, (int(whole)+1)%w, float32(fraction)
	for channel := range dst {
		along := func(y int) float32 {
			row := photo.Pix[y*photo.Stride+channel:]
			return (1-tx)*float32(row[4*left]) + tx*float32(row[4*right])
		}
		dst[channel] = uint8((1-ty)*along(above) + ty*along(below) + 0.5)
	}
}
