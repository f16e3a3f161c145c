package hexagon

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geo"
	"github.com/paulmach/orb/planar"
)

func TestAPlaceLiesInItsHexagonWhichHasItsWidthOnTheGround(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 19))
	for range 2000 {
		place, metres := orb.Point{360*r.Float64() - 180, 130*r.Float64() - 65}, 5+500*r.Float64()
		grid := NewGrid(metres, place.Lat())
		ring := grid.Outline(grid.At(place))
		if !planar.RingContains(ring, place) || !ring.Closed() || ring.Orientation() != orb.CCW {
			t.Fatalf("%v is not within %v", place, ring)
		}
		for corner := range 3 {
			if across := geo.Distance(ring[corner], ring[corner+2]); math.Abs(across/metres-1) > 0.02 {
				t.Fatalf("at %v a hexagon of %v m is %v m across", place, metres, across)
			}
		}
	}
}
