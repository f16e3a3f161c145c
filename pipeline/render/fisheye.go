package render

import (
	"image"
	"math"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/sphere"
)

// Fisheye returns the upper half of a panorama's overlay as it looks from below, with the horizon as its rim.
func Fisheye(photo *image.RGBA, s *scene.Segmentation, side int) *image.RGBA {
	return sphere.Polar{Reach: math.Pi / 2, Fisheye: true}.View(Overlay(photo, s), side)
}
