package synth

import "math"

// figure is a person's looks and pose. It is drawn 1.75 m tall and facing +x or the camera.
type figure struct {
	skin, hair, top, bottom rgb
	sideways, away          bool
	stride                  float64
	longHair, coat, bag     bool
}

func (s *street) person(lane, x, z float64, sideways bool) prop {
	f := figure{
		skin:     s.colour(0xf0c5a2, 0xd9a07a, 0xa8704d, 0x70452e),
		hair:     s.colour(0x2a2020, 0x4d3320, 0x17151a, 0xb98a45, 0xb9b6b2),
		top:      s.colour(0xd9483b, 0xf0b429, 0x2f7fc1, 0xf2efe8, 0x2f9c7c, 0x8355a8, 0xe57f3c, 0x34405c, 0xb8946a),
		bottom:   s.colour(0x2c3e63, 0x25262e, 0x4a6591, 0x9c8a6a, 0x474b55),
		sideways: sideways, away: s.chance(0.5), stride: s.between(0.55, 1),
		longHair: s.chance(0.4), coat: s.chance(0.35), bag: s.chance(0.35),
	}
	on := upright(x, z, s.between(0.92, 1.07))
	on.u = on.u.scale(s.sign())
	if math.Abs(x) > s.kerb {
		on.origin.y = 0.13
	}
	return prop{lane: lane, z: z,
		shade: func() {
			s.draw(s.shadowPlane(on), limb(point{0, 0.2}, point{0, 1.5}, 0.16, 0.24), shadow.tint(0.25))
			s.draw(plane{on.origin, right, ahead}, ellipse(0, 0, 0.38, 0.3), shadow.tint(0.2))
		},
		draw: func() {
			s.begin("person")
			s.figure(f, on)
		},
	}
}

func (s *street) figure(f figure, on plane) {
	// leg and arm paint the limb on side -1 (the far one, seen sideways) or 1.
	leg := func(side float64) {
		hip, knee, ankle := point{side * 0.085, 0.9}, point{side * 0.09, 0.5}, point{side * 0.075, 0.08 + 0.05*f.stride*(1-side)}
		toe := point{ankle.x + side*0.015, ankle.y - 0.04}
		if f.sideways {
			hip, knee = point{0, 0.9}, point{0.04 + side*0.14*f.stride, 0.51}
			ankle = point{-0.03 + side*0.3*f.stride, 0.1 - 0.02*side}
			toe = point{ankle.x + 0.14, 0.045}
		}
		cloth := f.bottom.lit(0.1*side - 0.1).shaded(0.1)
		s.draw(on, limb(ankle, toe, 0.05, 0.04), hex(0x201d22).flat())
		s.draw(on, limb(knee, ankle, 0.068, 0.046), cloth)
		s.draw(on, limb(hip, knee, 0.095, 0.068), cloth)
	}
	arm := func(side float64) {
		shoulder, elbow, hand := point{side * 0.18, 1.39}, point{side * 0.235, 1.13}, point{side * 0.235, 0.88}
		if f.sideways {
			shoulder, elbow, hand = point{0, 1.38}, point{-0.02 - side*0.11*f.stride, 1.13}, point{0.06 - side*0.24*f.stride, 0.91}
		}
		sleeve := f.top.lit(0.07*side - 0.2).flat()
		s.draw(on, ellipse(hand.x, hand.y-0.035, 0.037, 0.055), f.skin.flat())
		s.draw(on, limb(shoulder, elbow, 0.06, 0.048), sleeve)
		s.draw(on, limb(elbow, elbow.towards(hand, 0.85), 0.048, 0.038), sleeve)
		if f.bag && side > 0 {
			s.draw(on, rect(hand.x-0.1, hand.y-0.36, hand.x+0.12, hand.y-0.07).rounded(0.05), hex(0x8a5a34).shaded(0.2))
		}
	}

	half, hem, face := 0.2, 0.86, 0.0
	if f.sideways {
		half, face = 0.135, 0.025
	}
	if f.coat {
		hem = 0.62
	}
	arm(-1)
	leg(-1)
	leg(1)
	s.draw(on, limb(point{0, 1.45}, point{face / 2, 1.58}, 0.048, 0.042), f.skin.lit(-0.2).flat())
	flare := half*0.92 + (0.86-hem)*0.2
	s.draw(on, shape{{-flare, hem}, {flare, hem}, {half * 0.82, 1.1}, {half, 1.44}, {0, 1.5}, {-half, 1.44}, {-half * 0.82, 1.1}}.rounded(0.06), f.top.shaded(0.22))
	arm(1)

	if f.longHair {
		s.draw(on, limb(point{-face, 1.65}, point{-2.4 * face, 1.5}, 0.098, 0.1-face), f.hair.shaded(0.2))
	}
	s.draw(on, ellipse(0, 1.655, 0.097, 0.108), f.hair.shaded(0.2))
	if f.sideways || !f.away {
		s.draw(on, ellipse(face*1.2, 1.615, 0.075, 0.092), f.skin.shaded(0.1))
	}
}
