package scene

import (
	"image"
	"math"

	"streetcut/pipeline/fault"
)

// Projection says which direction each pixel of a photo shows. The empty one is not known yet, and counts as Flat.
type Projection string

// The projections.
const (
	Flat Projection = "flat"
	// Equirectangular has 360° of longitude along its rows, and runs from the zenith down to the nadir.
	Equirectangular Projection = "equirectangular"
)

// ParseProjection returns the one that a user has named. "auto" gives the empty one.
func ParseProjection(name string) (Projection, error) {
	switch p := Projection(name); p {
	case "auto":
		return "", nil
	case "", Flat, Equirectangular:
		return p, nil
	}
	return "", fault.Malformed.Errorf("projection is %.40q; it must be auto, flat or equirectangular", name)
}

// IsPanorama reports whether the photo shows the whole sphere.
func (p Projection) IsPanorama() bool { return p == Equirectangular }

// Sky names the class that the sky view factor measures.
const Sky = "sky"

// SkyViewFactor returns the share of the light from an even upper hemisphere that reaches a level surface
// from the sky. It is nil for a flat photo, and for classes without Sky.
func (s *Segmentation) SkyViewFactor() *float64 {
	sky := s.Classes.Index(Sky)
	if sky < 0 || !s.Projection.IsPanorama() {
		return nil
	}
	return &s.weightedShares(func(fromZenith float64) float64 { return math.Pow(math.Sin(min(fromZenith, math.Pi/2)), 2) })[sky]
}

// solidAngle returns the share of the sphere that lies within an angle of the zenith.
func solidAngle(fromZenith float64) float64 { return (1 - math.Cos(fromZenith)) / 2 }

// weightedShares returns each class's share of a panorama, given the weight of all that lies within an angle of the zenith.
func (s *Segmentation) weightedShares(within func(fromZenith float64) float64) []float64 {
	perPixel, step := make([]float64, s.Labels.H), math.Pi/float64(s.Labels.H)
	for y := range perPixel {
		perPixel[y] = (within(float64(y+1)*step) - within(float64(y)*step)) / float64(s.Labels.W)
	}
	var shares [256]float64
	s.Labels.EachRun(func(run image.Rectangle, label uint8) {
		shares[label] = min(1, shares[label]+float64(run.Dx())*perPixel[run.Min.Y])
	})
	return shares[:len(s.Classes)]
}

// Wraps reports whether an instance of a panorama lies across the seam. Its box then has the photo's width.
func (s *Segmentation) Wraps(i Instance) bool {
	return s.Projection.IsPanorama() && i.Box.Dx() == s.Labels.W
}
