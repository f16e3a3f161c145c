package photo

import (
	"image"

	"github.com/disintegration/imaging"
)

// orientation is what makes stored pixels upright: quarter turns anticlockwise, then a mirror
// that swaps left and right.
type orientation struct {
	turns  int
	mirror bool
}

var exifOrientations = [...]orientation{
	2: {0, true}, 3: {2, false}, 4: {2, true}, 5: {3, true}, 6: {3, false}, 7: {1, true}, 8: {1, false},
}

var transforms = map[orientation]func(image.Image) *image.NRGBA{
	{0, true}: imaging.FlipH, {1, false}: imaging.Rotate90, {1, true}: imaging.Transverse,
	{2, false}: imaging.Rotate180, {2, true}: imaging.FlipV, {3, false}: imaging.Rotate270, {3, true}: imaging.Transpose,
}

func (o orientation) apply(photo *image.RGBA) *image.RGBA {
	transform, ok := transforms[o]
	if !ok {
		return photo
	}
	// Opaque pixels are the same bytes in both types, and NRGBA is imaging's fast path.
	return (*image.RGBA)(transform((*image.NRGBA)(photo)))
}
