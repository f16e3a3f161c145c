package testenv

import (
	"image"
	"image/color"
	"math/rand/v2"
)

// Patches returns a photo of flat regions with a little noise, and each pixel's region, below regions.
func Patches(w, h, regions int, r *rand.Rand) (*image.RGBA, []uint8) {
	centres, colours := make([]image.Point, regions), make([][3]int, regions)
	for i := range centres {
		centres[i], colours[i] = image.Pt(r.IntN(w), r.IntN(h)), [3]int{r.IntN(240), r.IntN(240), r.IntN(240)}
	}
	photo, truth := image.NewRGBA(image.Rect(0, 0, w, h)), make([]uint8, w*h)
	for i := range truth {
		p, nearest := image.Pt(i%w, i/w), w*w+h*h
		for region, centre := range centres {
			if d := p.Sub(centre); d.X*d.X+d.Y*d.Y < nearest {
				truth[i], nearest = uint8(region), d.X*d.X+d.Y*d.Y
			}
		}
		noisy := func(channel int) uint8 { return uint8(colours[truth[i]][channel] + r.IntN(16)) }
		photo.SetRGBA(p.X, p.Y, color.RGBA{noisy(0), noisy(1), noisy(2), 255})
	}
	return photo, truth
}
