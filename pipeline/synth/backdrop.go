package synth

import "math"

// sky paints the sky with its clouds, and the skyline at the street's end.
func (s *street) sky() {
	s.haze = s.colour(0xdfeaf2, 0xf6e7d2, 0xd9e6f0, 0xfbe3c8)
	zenith, horizon := s.colour(0x3f86d4, 0x4f97dc, 0x3c78c4, 0x6c9bd0), s.vanishing.y
	middle := zenith.mix(hex(0xc4e2f7), 0.62)
	s.begin("sky")
	s.fill(rect(0, 0, Width, horizon*0.5+1), fade(zenith, middle))
	s.fill(rect(0, horizon*0.5, Width, horizon+1), fade(middle, s.haze))
	for range 5 {
		x, y := s.vanishing.x+s.between(-260, 260), s.between(25, horizon*0.62)
		size := s.between(14, 30) * (1.25 - y/horizon)
		for range 16 {
			dx := s.between(-2.2, 2.2)
			r := size * s.between(0.6, 1) * (1 - math.Abs(dx)/3.2)
			s.fill(ellipse(x+dx*size, y-r*0.7, r*1.5, r*0.8), paint{hex(0xffffff), s.haze, 0.4})
		}
	}

	s.begin("building")
	for _, z := range []float64{420, 300, streetLength} {
		for x := -z / 5; x < z/5; x += s.between(9, 20) {
			width, height := s.between(12, 22), s.between(0.05, 0.16)*z
			tower, wall := upright(x, z, 1), s.colour(0x6d87a6, 0x8a95a8, 0x5f7896)
			s.draw(tower, rect(0, -1, width, height), wall.shaded(0.1))
			for y := 3.0; y < height-2; y += 4 {
				s.draw(tower, rect(1, y, width-1, y+1.6), shadow.tint(0.3))
			}
		}
	}
}

// roadway paints the road with its markings, and the four pavements around the junction.
func (s *street) roadway() {
	asphalt := s.colour(0x565a64, 0x5f6068, 0x4e535c)
	s.begin("road")
	s.fill(rect(0, s.vanishing.y+1, Width, Height), fade(asphalt.mix(s.haze, 0.42), asphalt.lit(-0.12)))
	for _, x := range []float64{-2.5, -1, 1, 2.5} { // where tyres have polished it
		s.draw(ground, rect(x-0.3, 0, x+0.3, streetLength), shadow.tint(0.05))
	}

	marking := hex(0xf4f1e6).tint(0.88)
	zebra, beyond := s.junction-zebraLength, s.junction+junctionWidth
	centre := s.colour(0xf4f1e6, 0xf2c94c).tint(0.88)
	for z := s.between(0, 3); z < streetLength; z += 4.5 {
		if z+2.4 < zebra-1 || z > beyond {
			s.draw(ground, rect(-0.07, z, 0.07, z+2.4), centre)
		}
	}
	for x := -s.kerb + 0.45; x < s.kerb-0.7; x += 1.05 {
		s.draw(ground, rect(x, zebra, x+0.55, s.junction-0.4), marking)
	}
	s.draw(ground, rect(0.1, zebra-1.3, s.kerb-parkingWidth, zebra-0.95), marking)

	paving := s.colour(0xc9bfae, 0xbdbab4, 0xcdb9a4)
	for _, side := range sides {
		bay := side * (s.kerb - parkingWidth)
		for _, block := range [][2]float64{{beyond, streetLength}, {0, s.junction}} {
			s.draw(ground, rect(bay-0.05, block[0], bay+0.05, block[1]-zebraLength-0.95), marking)
			s.pavement(side, block[0], block[1], paving)
		}
	}
}

func (s *street) pavement(side, from, to float64, paving rgb) {
	const height, width = 0.13, 30
	corner := vec{side * s.kerb, height, 0}
	top := plane{corner, right.scale(side), ahead}
	s.begin("sidewalk")
	s.draw(plane{corner.add(ahead.scale(from)), top.u, up}, rect(0, -height, width, 0.01), paving.lit(-0.3).flat())
	s.draw(plane{corner, ahead, up}, rect(from, -height, to, 0.01), paving.lit(-0.38).flat())
	s.draw(top, rect(0, from, width, to), fade(paving.lit(0.2), paving.lit(-0.06)))
	s.draw(top, rect(0, from, 0.25, to), sunlight.tint(0.4))
	joint := shadow.tint(0.13)
	for x := 0.25; x < s.frontage-s.kerb; x += 0.9 {
		s.draw(top, rect(x, from, x+0.03, to), joint)
	}
	for z := from; z < min(to, 40); z += 0.9 {
		s.draw(top, rect(0, z, s.frontage-s.kerb, z+0.04), joint)
	}
}
