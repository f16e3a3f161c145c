package synth

import "math"

var iron = hex(0x323a45)

// post is a pole of some height, on which top paints the rest.
func (s *street) post(x, z, height float64, top func(plane)) prop {
	on := upright(x, z, 1)
	pole := limb(point{0, 0.15}, point{0, height}, 0.07, 0.045)
	return prop{lane: x, z: z,
		shade: func() { s.draw(s.shadowPlane(on), pole, shadow.tint(0.22)) },
		draw: func() {
			s.begin("pole")
			s.draw(on, pole, iron.shaded(0.2))
			s.draw(on, limb(point{0, 0.2}, point{0, 0.9}, 0.11, 0.085), iron.shaded(0.2))
			top(on)
		},
	}
}

func (s *street) lamp(x, z float64) prop {
	const height = 5.6
	return s.post(x, z, height, func(on plane) {
		on.u = right.scale(-math.Copysign(1, x)) // towards the road
		s.draw(on, append(arc(0.9, height, 0.945, 0.745, math.Pi, math.Pi/2), arc(0.9, height, 0.855, 0.665, math.Pi/2, math.Pi)...), iron.flat())
		s.draw(on, ellipse(1.2, height+0.62, 0.24, 0.09), sunlight.flat())
		s.draw(on, ellipse(1.18, height+0.7, 0.36, 0.09), iron.shaded(0.2))
	})
}

func (s *street) trafficLight(x, z float64) prop {
	return s.post(x, z, 2.8, func(on plane) {
		s.begin("traffic light")
		s.draw(on, rect(-0.2, 2.55, 0.2, 3.6).rounded(0.1), iron.lit(-0.4).shaded(0.15))
		for i, lens := range []rgb{hex(0xff4a3d), hex(0xffb52e).lit(-0.65), hex(0x35d98a).lit(-0.65)} {
			s.draw(on, ellipse(0, 3.39-0.315*float64(i), 0.115, 0.115), lens.shaded(0.1))
		}
	})
}

func (s *street) roadSign(x, z float64) prop {
	return s.post(x, z, 2.7, func(on plane) {
		s.begin("traffic sign")
		if s.chance(0.5) {
			s.draw(on, ellipse(0, 2.9, 0.42, 0.42), hex(0xd8342c).flat())
			s.draw(on, rect(-0.29, 2.82, 0.29, 2.98), sunlight.flat())
			return
		}
		s.draw(on, rect(-0.38, 2.5, 0.38, 3.26).rounded(0.08), hex(0x2263c4).flat())
		s.draw(on, shape{{-0.27, 2.64}, {0.27, 2.64}, {0, 3.14}}, sunlight.flat())
	})
}

func (s *street) tree(x, z float64, leaves rgb) prop {
	on := upright(x, z, s.between(0.85, 1.15))
	const crown, rx, ry = 5.0, 1.7, 1.9 // the crown's centre and radii
	// scatter returns a random point of the unit disc.
	scatter := func() (dx, dy float64) {
		sin, cos := math.Sincos(s.between(0, 2*math.Pi))
		r := math.Sqrt(s.random.Float64())
		return r * cos, r * sin
	}
	return prop{lane: x, z: z,
		shade: func() {
			centre := s.shadowPlane(on).at(point{y: crown * 0.6})
			for range 14 {
				dx, dz := scatter()
				s.draw(ground, ellipse(centre.x+dx*rx*0.8, centre.z+dz*rx*0.8, 0.7, 0.7), shadow.tint(0.09))
			}
			s.begin("terrain")
			s.draw(plane{vec{x, 0.13, z}, right, ahead}, rect(-0.42, -0.8, 0.42, 0.8), hex(0x6f9446).shaded(0.2))
		},
		draw: func() {
			s.begin("vegetation")
			bark, fork := hex(0x5b4636), point{s.between(-0.1, 0.1), 2.7}
			s.draw(on, limb(point{0, 0.25}, fork, 0.15, 0.11), fade(bark.lit(-0.4), bark))
			for _, dx := range []float64{-0.8, 0.1, 0.8} {
				s.draw(on, limb(fork, point{dx, 4.3}, 0.085, 0.04), bark.lit(-0.4).flat())
			}
			s.draw(on, ellipse(0, crown, rx*0.85, ry*0.85), leaves.lit(-0.55).flat())
			// Clumps of leaves, smaller and brighter with each layer; far trees need fewer.
			for layer := range min(4, 1+int(110/z)) {
				size := 0.5 / math.Pow(1.55, float64(layer))
				for range 34 << layer {
					dx, dy := scatter()
					light := 0.42*(dx*s.sun.x+dy*s.sun.y) + 0.08*float64(layer) - 0.3 + s.between(-0.1, 0.1)
					colour := leaves.lit(min(light, 0)).mix(hex(0xe4ee7c), max(light, 0)*1.4)
					spread, r := 1.12-size*0.6, size*s.between(0.7, 1.15)
					s.draw(on, ellipse(dx*rx*spread, crown+dy*ry*spread, r, r*0.8), colour.shaded(0.12))
				}
			}
		},
	}
}
