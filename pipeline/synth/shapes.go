package synth

import "math"

// vec is a point or a direction in metres: x to the right, y up, z down the street.
type vec struct{ x, y, z float64 }

func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return a.add(b.scale(-1)) }
func (a vec) scale(s float64) vec { return vec{a.x * s, a.y * s, a.z * s} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) unit() vec           { return a.scale(1 / math.Sqrt(a.dot(a)+1e-12)) }
func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

var right, up, ahead = vec{x: 1}, vec{y: 1}, vec{z: 1}

// plane places flat shapes in the street: the point (a, b) is at origin + a·u + b·v.
type plane struct{ origin, u, v vec }

func (p plane) at(q point) vec { return p.origin.add(p.u.scale(q.x)).add(p.v.scale(q.y)) }

var ground = plane{u: right, v: ahead}

// upright returns the plane that faces the camera and stands on the ground at (x, z).
func upright(x, z, scale float64) plane {
	return plane{vec{x, 0, z}, right.scale(scale), up.scale(scale)}
}

type point struct{ x, y float64 }

func (p point) towards(q point, t float64) point {
	return point{p.x + (q.x-p.x)*t, p.y + (q.y-p.y)*t}
}

// shape is a polygon.
type shape []point

func rect(x0, y0, x1, y1 float64) shape { return shape{{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}} }

func ellipse(x, y, rx, ry float64) shape { return arc(x, y, rx, ry, 0, 2*math.Pi) }

func arc(x, y, rx, ry, from, to float64) shape {
	steps := int(math.Ceil(math.Abs(to-from) * 3))
	s := make(shape, steps+1)
	for i := range s {
		sin, cos := math.Sincos(from + (to-from)*float64(i)/float64(steps))
		s[i] = point{x + rx*cos, y + ry*sin}
	}
	return s
}

// limb is a stroke with round ends whose radius goes from ra at a to rb at b.
func limb(a, b point, ra, rb float64) shape {
	angle := math.Atan2(b.y-a.y, b.x-a.x) + math.Pi/2
	return append(arc(a.x, a.y, ra, ra, angle, angle+math.Pi), arc(b.x, b.y, rb, rb, angle-math.Pi, angle)...)
}

// rounded replaces each corner by a curve that starts r before it.
func (s shape) rounded(r float64) shape {
	var out shape
	for i, corner := range s {
		step := func(to point) point {
			return corner.towards(to, min(0.5, r/math.Hypot(to.x-corner.x, to.y-corner.y)))
		}
		in, away := step(s[(i+len(s)-1)%len(s)]), step(s[(i+1)%len(s)])
		for t := 0.0; t <= 1; t += 0.25 {
			out = append(out, in.towards(corner, t).towards(corner.towards(away, t), t))
		}
	}
	return out
}

// clip keeps the part of the shape where inside is not negative; inside must be linear.
func (s shape) clip(inside func(point) float64) shape {
	out := make(shape, 0, len(s)+2)
	for i, p := range s {
		q := s[(i+1)%len(s)]
		dp, dq := inside(p), inside(q)
		if dp >= 0 {
			out = append(out, p)
		}
		if dp*dq < 0 {
			out = append(out, p.towards(q, dp/(dp-dq)))
		}
	}
	return out
}

func (s shape) bounds() (lo, hi point) {
	lo, hi = point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}
	for _, p := range s {
		lo, hi = point{min(lo.x, p.x), min(lo.y, p.y)}, point{max(hi.x, p.x), max(hi.y, p.y)}
	}
	return lo, hi
}
