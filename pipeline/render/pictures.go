package render

import (
	"image"
	"image/color"

	"github.com/disintegration/imaging"

	"streetcut/pipeline/scene"
)

// Colors returns the colour of each class.
func Colors(classes scene.Classes) [][3]uint8 {
	colours := make([][3]uint8, len(classes))
	for i, class := range classes {
		colours[i] = class.Color
	}
	return colours
}

// Labels returns the picture whose palette indices are the labels, sharing their memory.
// Labels without a colour are black.
func Labels(labels scene.LabelMap, colours [][3]uint8) *image.Paletted {
	// With all 256 entries a PNG has 8 bits a pixel, however few labels there are.
	palette := make(color.Palette, 256)
	for i := range palette {
		var c [3]uint8
		if i < len(colours) {
			c = colours[i]
		}
		palette[i] = color.RGBA{c[0], c[1], c[2], 255}
	}
	return &image.Paletted{Pix: labels.Pix, Stride: labels.W, Rect: image.Rect(0, 0, labels.W, labels.H), Palette: palette}
}

// Cutout returns the part of the photo in an instance's box, transparent outside its mask.
func Cutout(photo *image.RGBA, owners scene.InstanceMap, instance scene.Instance) *image.NRGBA {
	box := instance.Box
	out := image.NewNRGBA(image.Rectangle{Max: box.Size()})
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if int(owners.Row(y)[x]) == instance.ID {
				out.SetNRGBA(x-box.Min.X, y-box.Min.Y, color.NRGBA(photo.RGBAAt(x, y)))
			}
		}
	}
	return out
}

// Thumbnail returns the photo shrunk to fit w×h, keeping its aspect. It never enlarges.
func Thumbnail(photo *image.RGBA, w, h int) *image.RGBA {
	// Opaque pixels are the same bytes in both types, and NRGBA is imaging's fast path.
	return (*image.RGBA)(imaging.Fit((*image.NRGBA)(photo), w, h, imaging.Box))
}
