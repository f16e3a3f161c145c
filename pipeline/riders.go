package pipeline

import (
	"image"
	"slices"

	"streetcut/pipeline/scene"
)

// seatRiders makes a rider of each person who sits on a bicycle or a motorcycle, if the classes have
// those names. Labelled riders are too rare for a network to learn what their boxes tell at once.
func seatRiders(s *scene.Segmentation) {
	person, rider := s.Classes.Index("person"), s.Classes.Index("rider")
	if rider < 0 || !s.Classes[rider].HasInstances() {
		return
	}
	cycles := []int{s.Classes.Index("bicycle"), s.Classes.Index("motorcycle")}
	for i, who := range s.Instances {
		if who.Class != person || !slices.ContainsFunc(s.Instances, func(cycle scene.Instance) bool {
			return slices.Contains(cycles, cycle.Class) && sitsOn(who.Box, cycle.Box)
		}) {
			continue
		}
		s.Instances[i].Class = rider
		for y := who.Box.Min.Y; y < who.Box.Max.Y; y++ {
			for x := who.Box.Min.X; x < who.Box.Max.X; x++ {
				if int(s.Owners.Row(y)[x]) == who.ID {
					s.Labels.Row(y)[x] = uint8(rider)
				}
			}
		}
	}
}

// sitsOn reports whether a person is over the middle of a cycle of fitting size, with both feet off the ground.
func sitsOn(person, cycle image.Rectangle) bool {
	offCentre := person.Min.X + person.Max.X - cycle.Min.X - cycle.Max.X
	// The cycle's top and bottom, in units of the person's height from the head down.
	top := float64(cycle.Min.Y-person.Min.Y) / float64(person.Dy())
	bottom := float64(cycle.Max.Y-person.Min.Y) / float64(person.Dy())
	return 2*max(offCentre, -offCentre) < max(person.Dx(), cycle.Dx()) && 0.15 < top && top < 0.85 && 1.03 < bottom && bottom < 1.8
}
