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
	under, box, err := stroke.pixels(ctx, s.bounds())
	if err != nil {
		return nil, err
	}
	next, target := s.draft(), segment{class: uint8(stroke.Class)}
	if s.Classes[stroke.Class].HasInstances() {
		if start := stroke.Points[0]; start.In(s.bounds()) && s.Labels.Row(start.Y)[start.X] == target.class {
			target.owner = s.Owners.Row(start.Y)[start.X]
		}
		if target.owner == 0 {
			target.owner = next.add(stroke.Class, 1)
		}
	}
	if !stroke.Exact {
		reach := reachPerRadius * stroke.Radius
		spread := newSpread(s, photo, unary, target, under, reach)
		window := spread.run(box.Inset(-int(farthest * reach)).Intersect(s.bounds()))
		err := snap(ctx, photo, window.Union(box).Inset(-margin).Intersect(s.bounds()), spread.energy, func(i int) {
			if s.segmentAt(i) != target {
				next.correct(i, target)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	for _, i := range under {
		next.correct(i, target)
		next.Marks.Pix[i] = ByStroke
	}
	return next.settle(), nil
}

// Erase gives the pixels under a stroke the class that lies beneath them.
func (s *State) Erase(ctx context.Context, unary *scene.Scores, stroke Stroke) (*State, error) {
	under, _, err := stroke.pixels(ctx, s.bounds())
	if err != nil {
		return nil, err
	}
	next := s.draft()
	for _, i := range under {
		next.correct(i, s.beneath(unary, i))
	}
	return next.settle(), nil
}

// margin is how much of a region's surroundings the CRF sees, in pixels.
const margin = 40

// pixels returns the positions of a photo's pixels that lie under the stroke, and the box around them.
// It brings the radius within its limits.
func (s *Stroke) pixels(ctx context.Context, bounds image.Rectangle) (under []int, box image.Rectangle, err error) {
	if len(s.Points) > MaxPoints {
		return nil, box, impossible("the stroke has %d points, and the limit is %d", len(s.Points), MaxPoints)
	}
	s.Radius = min(max(s.Radius, 0.5), MaxRadius)
	seen := make([]bool, bounds.Dx()*bounds.Dy())
	for k, b := range s.Points {
		if err := ctx.Err(); err != nil {
			return nil, box, err
		}
		a := s.Points[max(k-1, 0)]
		dx, dy := float64(b.X)-float64(a.X), float64(b.Y)-float64(a.Y)
		length := math.Hypot(dx, dy)
		near := image.Rectangle{a, b}.Canon().Inset(-int(s.Radius) - 1).Intersect(bounds)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			py, left, right := float64(y-a.Y), float64(near.Min.X), float64(near.Max.X)
			if dy != 0 { // only the part of the row within the radius of the line
				crossing, reach := float64(a.X)+py*dx/dy, s.Radius*length/math.Abs(dy)+1
				left, right = max(left, crossing-reach), min(right, crossing+reach)
			}
			for x := int(left); float64(x) < right; x++ {
				i := y*bounds.Dx() + x
				if seen[i] {
					continue
				}
				px := float64(x - a.X)
				t := min(max((px*dx+py*dy)/math.Max(dx*dx+dy*dy, 1), 0), 1) // of the way from a to b
				if ox, oy := px-t*dx, py-t*dy; ox*ox+oy*oy <= s.Radius*s.Radius {
					seen[i], under, box = true, append(under, i), box.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
	}
	if len(under) == 0 {
		return nil, box, impossible("the stroke is not on the photo")
	}
	return under, box, nil
}
