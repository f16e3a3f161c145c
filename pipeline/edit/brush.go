package edit

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/scene"
)

// The largest stroke.
const (
	MaxPoints = 2000
	MaxRadius = 200
)

// Stroke is a line of the brush.
type Stroke struct {
	Points []image.Point
	Radius float64
	Class  int
	Exact  bool // it changes only the pixels under it
}

// reachPerRadius is how far a stroke spreads where nothing stops it.
const reachPerRadius = 25

// Brush constrains the pixels under a stroke to its class, and lets a dense CRF find the rest of their
// region. For a class with instances, the region joins the instance of that class on which the stroke
// starts, or else is a new one.
func (s *State) Brush(ctx context.Context, photo *image.RGBA, unary *scene.Scores, stroke Stroke) (*State, error) {
	if len(stroke.Points) > MaxPoints {
		return nil, impossible("the stroke has %d points, and the limit is %d", len(stroke.Points), MaxPoints)
	}
	stroke.Radius = min(max(stroke.Radius, 0.5), MaxRadius)
	under, box := stroke.pixels(s.bounds())
	if len(under) == 0 {
		return nil, impossible("the stroke is not on the photo")
	}
	next, target := s.draft(), segment{class: uint8(stroke.Class)}
	if s.Classes[stroke.Class].HasInstances() {
		if start := stroke.Points[0]; start.In(s.bounds()) && s.Labels.Row(start.Y)[start.X] == target.class {
			target.owner = s.Owners.Row(start.Y)[start.X]
		}
		if target.owner == 0 {
			target.owner = next.add(1)
		}
	}
	paint := func(i int) {
		next.setClass(i, target.class)
		next.Owners.Pix[i] = target.owner
	}
	if !stroke.Exact {
		reach := reachPerRadius * stroke.Radius
		spread := newSpread(s, photo, unary, target, under, reach)
		window := spread.run(box.Inset(-int(farthest * reach)).Intersect(s.bounds()))
		err := snap(ctx, photo, window.Union(box).Inset(-margin).Intersect(s.bounds()), spread.energy, func(i int) {
			if s.segmentAt(i) != target {
				paint(i)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for _, i := range under {
		paint(i)
		next.Marks.Pix[i] = byStroke
	}
	next.collect()
	return next, nil
}

// margin is how much of a region's surroundings the CRF sees, in pixels.
const margin = 40

// segment is an instance, or the rest of a class.
type segment struct {
	class uint8
	owner uint16
}

func (s *State) segmentAt(i int) segment { return segment{s.Labels.Pix[i], s.Owners.Pix[i]} }

// pixels returns the positions of a photo's pixels that lie under the stroke, and the box around them.
func (s Stroke) pixels(bounds image.Rectangle) (under []int, box image.Rectangle) {
	seen := make([]bool, bounds.Dx()*bounds.Dy())
	for k, b := range s.Points {
		a := s.Points[max(k-1, 0)]
		dx, dy := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y)
		near := image.Rectangle{a, b}.Canon().Inset(-int(s.Radius) - 1).Intersect(bounds)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			for x := near.Min.X; x < near.Max.X; x++ {
				i := y*bounds.Dx() + x
				if seen[i] {
					continue
				}
				px, py := float64(x-a.X), float64(y-a.Y)
				t := min(max((px*dx+py*dy)/math.Max(dx*dx+dy*dy, 1), 0), 1) // of the way from a to b
				if px, py = px-t*dx, py-t*dy; px*px+py*py <= s.Radius*s.Radius {
					seen[i], under, box = true, append(under, i), box.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
	}
	return under, box
}
