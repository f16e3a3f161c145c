package render

import (
	"math"
	"slices"

	"github.com/lucasb-eyer/go-colorful"

	"streetcut/pipeline/scene"
)

// goldenAngle, in degrees, spreads any number of hues so that neighbours in order are far apart.
const goldenAngle = 137.50776

// Palette returns n distinct colours for labels that have none of their own.
// A label's colour does not depend on n.
func Palette(n int) [][3]uint8 {
	colours := make([][3]uint8, n)
	for i := range colours {
		colours[i] = wheel(i, 215, [3]float64{0.65, 0.85, 0.5}, [3]float64{0.7, 0.95, 0.85})
	}
	return colours
}

// InstanceColor returns the bright colour that tells the instance with this id from its neighbours.
func InstanceColor(id int) [3]uint8 {
	return wheel(id, 50, [3]float64{0.9, 0.75, 0.6}, [3]float64{1, 0.95, 1})
}

func wheel(i int, firstHue float64, saturations, values [3]float64) [3]uint8 {
	hue := math.Mod(firstHue+float64(i)*goldenAngle, 360)
	r, g, b := colorful.Hsv(hue, saturations[i%3], values[i%3]).RGB255()
	return [3]uint8{r, g, b}
}

// Distinct returns the classes, in the palette's colours if two of their own are hard to tell apart,
// as the grey levels of a mask of ids are.
func Distinct(classes scene.Classes) scene.Classes {
	alike := false
	for i, class := range classes {
		alike = alike || slices.ContainsFunc(classes[:i], func(other scene.Class) bool { return apart(class.Color, other.Color) < 0.1 })
	}
	if !alike {
		return classes
	}
	classes = slices.Clone(classes)
	for i, colour := range Palette(len(classes)) {
		classes[i].Color = colour
	}
	return classes
}

// apart returns the distance of two colours in the unit cube.
func apart(a, b [3]uint8) float64 {
	return math.Hypot(float64(a[0])-float64(b[0]), math.Hypot(float64(a[1])-float64(b[1]), float64(a[2])-float64(b[2]))) / 255
}
