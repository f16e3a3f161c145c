package dataset

import (
	"image"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
	"github.com/paulmach/orb/simplify"

	"streetcut/pipeline/scene"
)

// trace returns one polygon for an instance. Its other pieces and its holes hang on it by lines of no width.
func trace(owners scene.InstanceMap, instance scene.Instance) (polygon orb.LineString) {
	// Just enough to straighten a staircase of pixels, and less on an object where that would matter.
	tolerance := min(0.75, math.Sqrt(float64(instance.Area))/80)
	for _, ring := range rings(owners, instance) {
		if simple := simplify.DouglasPeucker(tolerance).LineString(ring.Clone()); len(simple) > 4 {
			ring = simple
		}
		ring = ring[:len(ring)-1]
		if polygon == nil {
			polygon = ring
			continue
		}
		at, from := nearest(polygon, ring)
		polygon = slices.Insert(polygon, at, slices.Concat(polygon[at:at+1], ring[from:], ring[:from+1])...)
	}
	return polygon
}

// nearest returns a corner of each polygon where the two come close, of a few hundred that it tries.
func nearest(a, b orb.LineString) (i, j int) {
	const tried = 256
	for m := 0; m < len(a); m += 1 + len(a)/tried {
		for n := 0; n < len(b); n += 1 + len(b)/tried {
			if planar.DistanceSquared(a[m], b[n]) < planar.DistanceSquared(a[i], b[j]) {
				i, j = m, n
			}
		}
	}
	return i, j
}

// rings follows the edges of an instance's pixels, with the instance on the right. Each ring is closed.
func rings(owners scene.InstanceMap, instance scene.Instance) (all []orb.LineString) {
	box := instance.Box
	inside := func(p image.Point) bool { return p.In(box) && int(owners.Row(p.Y)[p.X]) == instance.ID }
	headings := [4]image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
	// From a corner, the pixel ahead and to the right for each heading.
	ahead := [4]image.Point{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}
	followed := map[image.Point]bool{} // pixels whose top edge has been
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			start := image.Pt(x, y)
			if !inside(start) || inside(image.Pt(x, y-1)) || followed[start] {
				continue
			}
			ring := orb.LineString{{float64(x), float64(y)}}
			for at, heading := start, 0; len(ring) == 1 || at != start || heading != 0; {
				if heading == 0 {
					followed[at] = true
				}
				at = at.Add(headings[heading])
				switch left := (heading + 3) % 4; {
				case !inside(at.Add(ahead[heading])):
					heading = (heading + 1) % 4
				case inside(at.Add(ahead[left])):
					heading = left
				default:
					continue
				}
				ring = append(ring, orb.Point{float64(at.X), float64(at.Y)})
			}
			all = append(all, ring)
		}
	}
	return all
}
