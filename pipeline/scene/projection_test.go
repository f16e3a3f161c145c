package scene

import (
	"math"
	"testing"
)

// drawn returns a panorama of the classes other and Sky. Its angles are in radians.
func drawn(isSky func(longitude, elevation float64) bool) *Segmentation {
	const w, h = 1440, 720
	s := &Segmentation{Classes: Classes{{Name: "other"}, {Name: Sky}}, Labels: NewMap[uint8](w, h), Projection: Equirectangular}
	for i := range s.Labels.Pix {
		if isSky((float64(i%w)+0.5)*math.Pi/h, math.Pi/2-(float64(i/w)+0.5)*math.Pi/h) {
			s.Labels.Pix[i] = 1
		}
	}
	return s
}

func TestPanoramasWhoseAnswersAreKnown(t *testing.T) {
	for name, c := range map[string]struct {
		isSky                 func(longitude, elevation float64) bool
		share, factor, within float64
	}{
		"a plain":            {func(_, e float64) bool { return e > 0 }, 0.5, 1, 1e-9},
		"a tunnel":           {func(_, _ float64) bool { return false }, 0, 0, 0},
		"a lake's mirror":    {func(_, _ float64) bool { return true }, 1, 1, 1e-9},
		"a basin of 30°":     {func(_, e float64) bool { return e > math.Pi/6 }, 0.25, 0.75, 1e-9},
		"the foot of a wall": {func(l, e float64) bool { return e > 0 && l < math.Pi }, 0.25, 0.5, 1e-9},
		// Between endless walls that rise to β = 60°, the factor is cos β, and the sky is a lune of 2(90° − β).
		"a street canyon": {func(l, e float64) bool { return math.Tan(e) > math.Sqrt(3)*math.Abs(math.Sin(l)) }, 1.0 / 6, 0.5, 1e-3},
	} {
		s := drawn(c.isSky)
		shares, factor := s.Shares(), *s.SkyViewFactor()
		if math.Abs(shares[1]-c.share) > c.within || math.Abs(shares[0]+shares[1]-1) > 1e-9 || math.Abs(factor-c.factor) > c.within {
			t.Errorf("%s has the shares %v and the factor %v, want %v and %v", name, shares, factor, c.share, c.factor)
		}
	}
}

func TestAFlatPhotoCountsPixelsAndHasNoSkyViewFactor(t *testing.T) {
	s := drawn(func(_, e float64) bool { return e > math.Pi/6 })
	s.Projection = Flat
	if share := s.Shares()[1]; share != 1.0/3 || s.SkyViewFactor() != nil {
		t.Errorf("the sky has %v, and the factor is %v", share, s.SkyViewFactor())
	}
}
