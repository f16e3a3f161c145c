// Package synth draws street scenes whose classes and instances are known exactly.
package synth

import (
	"fmt"
	"image"
	"math/rand/v2"

	"streetcut/pipeline/scene"
)

// The size of every scene, in pixels.
const (
	Width  = 896
	Height = 504
)

// Version changes whenever a seed starts to give another scene, which outdates what was cached.
const Version = 1

// ExampleSeed gives the scene that is offered as an example.
const ExampleSeed = 1146

// street is a scene being drawn. It runs along z, with its centre line at x = 0.
type street struct {
	canvas
	random   *rand.Rand
	kerb     float64 // |x| of the road's edges
	frontage float64 // |x| of the house fronts
	junction float64 // z where the cross street begins
	sun      vec     // towards the sun
}

// Lengths along the street, in metres.
const (
	junctionWidth = 11
	streetLength  = 190
)

// Scene returns the street that a seed stands for, labelled in the classes of scene.Cityscapes.
func Scene(seed uint64) *scene.Example { return paintStreet(seed, (*street).crowd) }

// Quiet returns the same street with only two cars and two people, all near.
func Quiet(seed uint64) *scene.Example { return paintStreet(seed, (*street).few) }

func paintStreet(seed uint64, props func(*street) []prop) *scene.Example {
	s := &street{random: rand.New(rand.NewPCG(seed, 0x57ee7))}
	s.kerb = s.between(5.3, 5.9)
	s.frontage = s.kerb + s.between(3.6, 4.8)
	s.junction = s.between(10.5, 24)
	s.sun = vec{s.sign() * s.between(0.35, 0.7), s.between(0.75, 1), -s.between(0.35, 0.7)}.unit()
	s.canvas = canvas{
		eye:       vec{s.between(-1.6, 1.6), s.between(1.7, 2.3), 0},
		focal:     s.between(580, 720),
		vanishing: point{Width * s.between(0.38, 0.62), Height * s.between(0.54, 0.6)},
		photo:     image.NewRGBA(image.Rect(0, 0, Width, Height)),
		truth:     scene.Truth{Labels: scene.NewMap[uint8](Width, Height), Owners: scene.NewMap[uint16](Width, Height)},
		coverage:  make([]uint8, Width*Height),
	}

	s.sky()
	s.roadway()
	s.buildings()
	s.populate(props(s))
	s.develop()
	s.closeSeams()
	s.dropHidden()
	return &scene.Example{Name: fmt.Sprintf("street-%d", seed), Photo: s.photo, Truth: s.truth}
}

// develop makes the picture opaque and adds grain, coarsest on the ground.
func (s *street) develop() {
	var grain [256]int
	for class := range classes {
		grain[class] = 2
	}
	grain[classes.Index("road")], grain[classes.Index("sidewalk")], grain[classes.Index("vegetation")] = 5, 4, 7
	var bits uint64
	for i, label := range s.truth.Labels.Pix {
		if i%8 == 0 {
			bits = s.random.Uint64()
		}
		noise := (int(int8(bits>>(i%8*8)))*grain[label] + 64) >> 7
		pixel := s.photo.Pix[4*i : 4*i+4]
		for channel, value := range pixel[:3] {
			pixel[channel] = uint8(min(max(int(value)+noise, 0), 255))
		}
		pixel[3] = 255
	}
}

func (s *street) between(lo, hi float64) float64 { return lo + (hi-lo)*s.random.Float64() }
func (s *street) chance(p float64) bool          { return s.random.Float64() < p }
func (s *street) sign() float64                  { return float64(2*s.random.IntN(2) - 1) }
func (s *street) colour(of ...uint32) rgb        { return hex(of[s.random.IntN(len(of))]) }

// sides are the signs of x on the left and on the right.
var sides = [2]float64{-1, 1}

// shadowPlane returns the plane whose shapes are the shadows, on the ground, of those in p.
func (s *street) shadowPlane(p plane) plane {
	cast := func(v vec) vec { return v.sub(s.sun.scale(v.y / s.sun.y)) }
	return plane{cast(p.origin), cast(p.u), cast(p.v)}
}
