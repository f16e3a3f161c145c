package synth

import "math"

// coachwork is a kind of car, in metres from its centre, forward positive.
type coachwork struct {
	half, length float64    // half its width, half its length
	belt, roof   float64    // heights
	cabin        [4]float64 // the rear screen's foot and top, the windscreen's top and foot
}

var coachworks = []coachwork{
	{0.89, 2.25, 0.92, 1.42, [4]float64{-1.6, -0.9, 0.35, 1.1}},   // saloon
	{0.86, 1.95, 0.93, 1.48, [4]float64{-1.85, -1.4, 0.25, 1}},    // hatchback
	{0.93, 2.25, 1.08, 1.7, [4]float64{-2.15, -1.85, 0.4, 1.05}},  // off-roader
	{0.88, 2.28, 0.93, 1.46, [4]float64{-2.18, -1.7, 0.38, 1.12}}, // estate
}

// car is one car, placed.
type car struct {
	coachwork
	*street
	centre, forward, across vec
	body                    rgb
}

const floor, wheelRadius = 0.22, 0.34

var rubber = hex(0x15171c)

func (s *street) car(lane float64, centre, forward vec) prop {
	c := car{
		coachwork: coachworks[s.random.IntN(len(coachworks))], street: s,
		centre: centre, forward: forward, across: up.cross(forward),
		body: s.colour(0xc8282a, 0x1f5cb0, 0xe9ebee, 0xaab1ba, 0x2b3038, 0xf0b21f, 0x1d8079, 0xdb6524, 0x6f9ccb),
	}
	return prop{lane: lane, z: centre.z, shade: c.shade, draw: c.paint}
}

// at returns the point that is x across the car, y above the road and z ahead of the car's centre.
func (c car) at(x, y, z float64) vec {
	return c.centre.add(c.across.scale(x)).add(up.scale(y)).add(c.forward.scale(z))
}

func (c car) faces(point, normal vec) bool { return normal.dot(c.eye.sub(point)) > 0 }

func (c car) shade() {
	under := plane{c.centre, c.across, c.forward}
	for _, margin := range []float64{0.22, 0.12, 0.02, -0.08} {
		c.draw(under, rect(-c.half-margin, -c.length-margin, c.half+margin, c.length+margin).rounded(0.5), shadow.tint(0.27))
	}
	under.origin = under.origin.sub(vec{c.sun.x, 0, c.sun.z}.scale(0.7))
	c.draw(under, rect(-c.half, -c.length, c.half, c.length).rounded(0.7), shadow.tint(0.25))
}

func (c car) paint() {
	c.begin("car")
	for _, side := range sides {
		c.wheels(side, false)
	}
	c.shell()
	c.glasshouse()
	for _, side := range sides {
		if c.faces(c.at(side*c.half, 0, 0), c.across.scale(side)) {
			c.flank(side)
		}
		if c.faces(c.at(0, 0, side*c.length), c.forward.scale(side)) {
			c.end(side)
		}
	}
}

// gloss is the paintwork's colour where it has this normal: lit by the sun and mirroring the sky.
func (c car) gloss(normal vec) rgb {
	return c.body.lit(0.26*normal.dot(c.sun)+0.14*normal.y-0.2).mix(hex(0xd5e8fa), 0.3*max(normal.y, 0))
}

// panel paints a flat piece of the body, if it faces the camera. It returns whether it did.
func (c car) panel(corners ...vec) bool {
	normal := corners[2].sub(corners[0]).cross(corners[3].sub(corners[1])).unit()
	if normal.dot(corners[0].sub(c.at(0, 0.6, 0))) < 0 {
		normal = normal.scale(-1)
	}
	if !c.faces(corners[0], normal) {
		return false
	}
	// Painting it again closes the hairline that anti-aliasing leaves between neighbours.
	for range 3 {
		c.polygon(corners, c.gloss(normal).shaded(0.16*(1-math.Abs(normal.y))))
	}
	return true
}

// shell paints the body below the windows, as a skin over cross-sections.
func (c car) shell() {
	section := func(z, narrow, drop float64) []vec {
		half, top := c.half-narrow, c.belt-drop
		outline := shape{{half - 0.05, floor}, {half, 0.42}, {half, top - 0.2}, {half - 0.03, top - 0.08}, {half - 0.12, top}}
		ring := make([]vec, 2*len(outline))
		for i, p := range outline {
			ring[i], ring[len(ring)-1-i] = c.at(p.x, p.y, z), c.at(-p.x, p.y, z)
		}
		return ring
	}
	sections := [][]vec{
		section(-c.length, 0.09, 0.08), section(-c.length+0.1, 0.02, 0.01), section(-c.length+0.4, 0, 0),
		section(c.cabin[3], 0, 0), section(c.length-0.45, 0.01, 0.07), section(c.length-0.12, 0.04, 0.14), section(c.length, 0.11, 0.22),
	}
	for i, next := range sections[1:] {
		for j := range len(next) - 1 {
			c.panel(sections[i][j], sections[i][j+1], next[j+1], next[j])
		}
	}
	c.panel(sections[0]...)
	c.panel(sections[len(sections)-1]...)
}

// glasshouse paints the cabin: four walls with their panes, and the roof.
func (c car) glasshouse() {
	foot := func(side float64, i int) vec { return c.at(side*(c.half-0.1), c.belt-0.01, c.cabin[i]) }
	top := func(side float64, i int) vec { return c.at(side*(c.half-0.27), c.roof-0.04, c.cabin[i]) }
	// wall takes its lower corners, then the upper ones above them, and the panes' edges as fractions.
	wall := func(a, b, overA, overB vec, edges ...float64) {
		if !c.panel(a, b, overB, overA) {
			return
		}
		place := func(s shape) []vec {
			corners := make([]vec, len(s))
			for i, p := range s {
				low, high := a.add(b.sub(a).scale(p.x)), overA.add(overB.sub(overA).scale(p.x))
				corners[i] = low.add(high.sub(low).scale(p.y))
			}
			return corners
		}
		for i := 0; i < len(edges); i += 2 {
			from, to := edges[i], edges[i+1]
			c.polygon(place(rect(from, 0.09, to, 0.92).rounded(0.08)), fade(hex(0x6186a8), hex(0x141d2b)))
			x := from + (to-from)*0.2
			c.polygon(place(shape{{x, 0.09}, {x + 0.13, 0.09}, {x + 0.26, 0.92}, {x + 0.13, 0.92}}), sunlight.tint(0.12))
		}
	}
	for _, side := range sides {
		wall(foot(side, 0), foot(side, 3), top(side, 1), top(side, 2), 0.1, 0.48, 0.51, 0.95)
	}
	wall(foot(-1, 0), foot(1, 0), top(-1, 1), top(1, 1), 0.07, 0.93)
	wall(foot(-1, 3), foot(1, 3), top(-1, 2), top(1, 2), 0.04, 0.96)

	ridge := func(side float64, i int, inward float64) vec {
		return c.at(side*(c.half-0.4), c.roof, c.cabin[i]+inward)
	}
	for _, side := range sides {
		c.panel(top(side, 1), top(side, 2), ridge(side, 2, -0.2), ridge(side, 1, 0.2))
	}
	c.panel(top(-1, 1), top(1, 1), ridge(1, 1, 0.2), ridge(-1, 1, 0.2))
	c.panel(top(-1, 2), top(1, 2), ridge(1, 2, -0.2), ridge(-1, 2, -0.2))
	c.panel(ridge(-1, 1, 0.2), ridge(1, 1, 0.2), ridge(1, 2, -0.2), ridge(-1, 2, -0.2))
}

// wheels paints one side's tyres: their treads, which the body then hides, or their outer faces.
func (c car) wheels(side float64, outer bool) {
	for _, z := range []float64{-c.length + 0.8, c.length - 0.85} {
		on := func(inset float64) plane { return plane{c.at(side*(c.half-inset), wheelRadius, z), c.forward, up} }
		disc := func(r float64) shape { return ellipse(0, 0, r, r) }
		if !outer {
			for inset := 0.02; inset < 0.26; inset += 0.03 {
				c.draw(on(inset), disc(wheelRadius), rubber.flat())
			}
			c.draw(plane{on(0).origin, c.across.scale(-side), up}, rect(0.02, -wheelRadius, 0.26, 0).rounded(0.05), rubber.flat())
			continue
		}
		c.draw(on(0), arc(0, 0, wheelRadius+0.06, wheelRadius+0.06, -0.3, math.Pi+0.3), rubber.lit(-0.5).flat())
		c.draw(on(0), disc(wheelRadius), rubber.shaded(0.2))
		c.draw(on(0), disc(0.22), hex(0xc3c9d1).shaded(0.3))
		for spoke := range 5 {
			sin, cos := math.Sincos(z + float64(spoke)*2*math.Pi/5)
			c.draw(on(0), ellipse(0.135*cos, 0.135*sin, 0.05, 0.05), rubber.tint(0.75))
		}
	}
}

// flank paints the doors and wheels of a side that faces the camera.
func (c car) flank(side float64) {
	on := plane{c.at(side*c.half, 0, 0), c.forward, up}
	for _, z := range []float64{-0.25, 0.9} {
		c.draw(on, rect(z-0.012, 0.3, z+0.012, c.belt-0.1), shadow.tint(0.4))
		c.draw(on, rect(z-1, c.belt-0.24, z-0.8, c.belt-0.2), shadow.tint(0.5))
	}
	c.wheels(side, true)
}

// end paints the mirrors, lamps and bumper of the rear (-1) or the front (1).
func (c car) end(which float64) {
	on, half := plane{c.at(0, 0, which*c.length), c.across, up}, c.half-0.11
	lamp, y := fade(hex(0xff5a48), hex(0xa3121a)), c.belt-0.3
	if which > 0 {
		lamp, y = fade(hex(0xffffff), hex(0xcfd9e2)), c.belt-0.4
		c.draw(on, rect(-0.36, y-0.04, 0.36, y+0.13).rounded(0.06), rubber.shaded(0.15))
	}
	c.draw(on, rect(-half+0.02, floor-0.01, half-0.02, 0.35).rounded(0.05), rubber.shaded(0.2))
	c.draw(on, rect(-half, 0.46, half, 0.48), shadow.tint(0.25))
	c.draw(on, rect(-0.24, y-0.19, 0.24, y-0.08).rounded(0.02), hex(0xf1efe2).flat())
	for _, side := range sides {
		c.draw(on, shape{{side * 0.42, y + 0.02}, {side * half, y - 0.01}, {side * half, y + 0.15}, {side * 0.45, y + 0.13}}.rounded(0.05), lamp)
		mirror := c.at(side*c.half, c.belt+0.07, c.cabin[3]-0.3)
		if c.faces(c.at(side*(c.half-0.9), 0, 0), c.across.scale(side)) {
			c.draw(plane{mirror, c.across, up}, rect(-0.1, -0.06, 0.1, 0.06).rounded(0.05), c.body.lit(-0.3).shaded(0.3))
		}
	}
}
