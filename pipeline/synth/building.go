package synth

import (
	"math"
	"slices"
)

// Heights of a building's parts, in metres.
const shopHeight, storeyHeight = 4.0, 3.1

// building is one house's place in its row, and its style.
type building struct {
	side, z, length float64
	storeys         int
	corner          bool // its end wall faces the junction
	wall, trim      rgb
	shop            rgb
	bay             float64 // from window to window
	shutters        bool
}

func (b building) height() float64 { return shopHeight + float64(b.storeys)*storeyHeight + 0.7 }

// buildings paints both rows of houses, with the shadows that they cast.
func (s *street) buildings() {
	var all []building
	for _, side := range sides {
		all = append(all, s.row(side, 3, s.junction-2)...)
		all = append(all, s.row(side, s.junction+junctionWidth+2, streetLength)...)
	}
	for _, b := range all {
		if b.side*s.sun.x > 0 {
			s.draw(s.shadowPlane(s.front(b)), rect(0, 0, b.length, b.height()*0.55), shadow.tint(0.26))
		}
	}
	s.begin("building")
	for _, b := range slices.Backward(all) {
		front := s.front(b)
		end := plane{front.origin, right.scale(b.side), up}
		if b.corner {
			s.facade(b, end, 24, 0.1)
		} else {
			s.draw(end, rect(0, 0, 14, b.height()), b.wall.lit(-0.08).shaded(0.1))
		}
		s.facade(b, front, b.length, -0.08-0.3*b.side*s.sun.x)
	}
}

func (s *street) front(b building) plane {
	return plane{vec{b.side * s.frontage, 0.13, b.z}, ahead, up}
}

func (s *street) row(side, from, to float64) []building {
	var row []building
	for z := from; z < to; z += row[len(row)-1].length {
		b := building{
			side: side, z: z, length: s.between(7, 13), storeys: 1 + s.random.IntN(4), corner: z == from,
			wall:     s.colour(0xe9c99b, 0xd98f6c, 0xb8604a, 0xefe3cc, 0x9fb8c4, 0xe6b566, 0xd9a79c, 0xa9bba0, 0xc9c2b8),
			trim:     s.colour(0xf7f1e3, 0xeee6d6),
			shop:     s.colour(0x1f5f5b, 0xa8352f, 0x27446e, 0x3a3a42, 0xc9822b, 0x5a7d3b),
			bay:      s.between(2.1, 2.8),
			shutters: s.chance(0.35),
		}
		if to-z-b.length < 5 {
			b.length = to - z + 1e-6
		}
		row = append(row, b)
	}
	return row
}

// facade paints one wall with its windows and shop; light is how much sun it gets.
func (s *street) facade(b building, on plane, length, light float64) {
	wall, trim, height := b.wall.lit(light), b.trim.lit(light), b.height()
	s.draw(on, rect(0, 0, length, height), fade(wall.lit(0.08), wall.lit(-0.16)))
	s.draw(on, rect(0, height-0.8, length, height), shadow.tint(0.2))
	s.draw(on, rect(0, height-0.5, length, height+0.1), trim.flat())
	s.draw(on, rect(0, shopHeight-0.2, length, shopHeight+0.05), trim.flat())
	s.draw(on, rect(0, 0, 0.12, height), shadow.tint(0.18))

	bays := math.Round(length / b.bay)
	pitch, detailed := length/bays, b.z < 70
	for i := range int(bays) {
		x := (float64(i) + 0.5) * pitch
		for storey := range b.storeys {
			y := shopHeight + 0.8 + float64(storey)*storeyHeight
			if detailed {
				s.windowFrame(b, on, x, y, light)
			}
			s.draw(on, rect(x-0.5, y, x+0.5, y+1.7), s.glass(light))
			if detailed {
				s.draw(on, rect(x-0.03, y, x+0.03, y+1.7), trim.flat())
				s.draw(on, rect(x-0.5, y+1.15, x+0.5, y+1.21), trim.flat())
			}
		}
		s.draw(on, rect(x-pitch/2+0.15, 0, x+pitch/2-0.15, 3.2), b.shop.lit(light-0.1).flat())
		sill := 0.65
		if i%3 == 1 { // a door
			sill = 0.1
		}
		s.draw(on, rect(x-pitch/2+0.32, sill, x+pitch/2-0.32, 2.7), s.glass(light-0.15))
	}
	if detailed && s.chance(0.65) {
		s.awning(b, on, length, light)
	}
}

func (s *street) glass(light float64) paint {
	if s.chance(0.1) { // a lamp is on
		return fade(hex(0xf7dc9a), hex(0xc98f4e))
	}
	return fade(hex(0x9cc0dc).lit(light+s.between(-0.4, 0.1)), hex(0x2b3d55))
}

func (s *street) windowFrame(b building, on plane, x, y, light float64) {
	if b.shutters {
		s.draw(on, rect(x-0.98, y-0.02, x+0.98, y+1.72), b.shop.lit(light+0.15).flat())
	}
	s.draw(on, rect(x-0.66, y-0.32, x+0.66, y), shadow.tint(0.2))
	s.draw(on, rect(x-0.62, y-0.16, x+0.62, y+1.86), b.trim.lit(light).flat())
}

func (s *street) awning(b building, on plane, length, light float64) {
	out := on.u.cross(up)
	if out.dot(s.eye.sub(on.origin)) < 0 {
		out = out.scale(-1)
	}
	cloth := plane{on.at(point{y: 3.6}), on.u, out.sub(up.scale(0.8))}
	hem := plane{cloth.at(point{y: 1}), on.u, up}
	s.draw(on, rect(0.3, 2.2, length-0.3, 3.3), shadow.tint(0.25))
	const stripe = 0.45
	for i := int((length-0.6)/stripe) - 1; i >= 0; i-- {
		x, colour := 0.3+float64(i)*stripe, [2]rgb{b.shop.lit(0.1), b.trim}[i%2].lit(light)
		s.draw(cloth, rect(x, 0, x+stripe+0.05, 1), colour.shaded(0.1))
		s.draw(hem, arc(x+stripe/2, 0.02, stripe/2, 0.24, math.Pi, 2*math.Pi), colour.lit(-0.14).flat())
	}
}
