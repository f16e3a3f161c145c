package synth

import (
	"cmp"
	"math"
	"slices"
)

// Sizes on the road, in metres.
const parkingWidth, zebraLength = 2.1, 3.6

// prop is something that stands in the street.
type prop struct {
	lane  float64 // the x of the strip that it shares with others
	z     float64
	shade func() // paints its shadow
	draw  func()
}

// crowd returns the cars, people and street furniture of a busy street.
func (s *street) crowd() (props []prop) {
	for _, side := range sides {
		props = slices.Concat(props, s.traffic(side), s.furniture(side), s.passersBy(side))
	}
	for range s.random.IntN(5) + 1 {
		props = append(props, s.person(s.eye.x, s.between(-s.kerb, s.kerb)*0.8, s.junction-s.between(0.7, zebraLength-0.3), true))
	}
	if s.chance(0.6) {
		props = append(props, s.car(s.eye.x, vec{s.between(-3, 3), 0, s.junction + 3}, right))
	}
	return props
}

func (s *street) few() []prop {
	x := s.eye.x
	return []prop{
		s.car(x-3, vec{x - 3, 0, 10}, ahead.scale(-1)), s.car(x+2.8, vec{x + 2.8, 0, 9}, ahead),
		s.person(x, x-0.6, 7.5, true), s.person(x, x+0.5, 8.5, true),
	}
}

// populate paints the props.
func (s *street) populate(props []prop) {
	// A wall could be put between any two props: across the street at the junction, or along it
	// between two lanes. Whatever is behind that wall is painted first.
	band := func(p prop) int {
		return cmp.Compare(p.z, s.junction-zebraLength) + cmp.Compare(p.z, s.junction+junctionWidth/2)
	}
	slices.SortStableFunc(props, func(a, b prop) int {
		return cmp.Or(band(b)-band(a), cmp.Compare(math.Abs(b.lane-s.eye.x), math.Abs(a.lane-s.eye.x)), cmp.Compare(b.z, a.z))
	})
	for _, p := range props {
		p.shade()
	}
	for _, p := range props {
		p.draw()
	}
}

// clear reports whether something that reaches this far from z stays out of the junction.
func (s *street) clear(z, reach float64) bool {
	return z+reach < s.junction-zebraLength || z-reach > s.junction+junctionWidth
}

// traffic returns the parked and the moving cars of one side.
func (s *street) traffic(side float64) []prop {
	var cars []prop
	lane := func(x, z, gap, filled float64) {
		for ; z < 95; z += 5.2 + s.between(0, gap) {
			if s.clear(z, 2.3) && s.chance(filled) {
				cars = append(cars, s.car(x, vec{x + s.between(-0.1, 0.1), 0, z}, ahead.scale(side)))
			}
		}
	}
	lane(side*(s.kerb-parkingWidth/2), s.between(6, 9), 1, 0.8)
	lane(side*1.65, s.between(8.5, 14), 12, 0.75)
	return cars
}

// furniture returns the trees, lamps, signs and traffic lights along one kerb.
func (s *street) furniture(side float64) []prop {
	x := side * (s.kerb + 0.7)
	props := []prop{s.trafficLight(x, s.junction-zebraLength-0.2), s.roadSign(x, s.junction+junctionWidth+1)}
	leaves := s.colour(0x4f8f3a, 0x5d9a3c, 0x3f8046, 0x7aa23a, 0xc98a2e)
	for i, z := s.random.IntN(3), s.between(7, 12); z < 130; i, z = i+1, z+s.between(6, 9) {
		switch {
		case !s.clear(z, 1.5):
		case i%3 == 0:
			props = append(props, s.lamp(x, z))
		default:
			props = append(props, s.tree(x, z, leaves))
		}
	}
	return props
}

// passersBy returns the people on one pavement, alone or in pairs.
func (s *street) passersBy(side float64) []prop {
	var people []prop
	for z := s.between(8, 12); z < 55; z += s.between(1.5, 9) {
		x := s.between(s.kerb+1.4, s.frontage-1.3)
		if s.clear(z, 0) {
			people = append(people, s.person(side*s.frontage, side*x, z, s.chance(0.3)))
			if s.chance(0.35) {
				people = append(people, s.person(side*s.frontage, side*(x+0.5), z+0.3, false))
			}
		}
	}
	return people
}
