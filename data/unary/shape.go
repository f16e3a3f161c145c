package unary

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// axes is one way to read an array's shape.
type axes struct {
	layout Layout
	size   image.Point
	labels int // 1 for an array that holds only the second of two labels
	// reshaped is set if the array's axes are not the size's, as with a volume or L×N.
	reshaped bool
}

// exactAxes returns the ways to read an array as numbers for each point of a shape. The points may be in one axis.
func exactAxes(d, shape []int) (readings []axes) {
	for _, points := range [][]int{shape, {npy.Count(shape)}} {
		last := len(d) - 1
		if slices.Equal(d, points) {
			return []axes{{LabelsLast, Flat(shape), 1, true}}
		}
		if last > 0 && d[last] > 0 && slices.Equal(d[:last], points) {
			readings = append(readings, axes{LabelsLast, Flat(shape), d[last], true})
		}
		if last > 0 && d[0] > 0 && slices.Equal(d[1:], points) {
			readings = append(readings, axes{LabelsFirst, Flat(shape), d[0], true})
		}
		if readings != nil {
			break
		}
	}
	return readings
}

// filter leaves the readings that have this layout, if it is given.
func (l Layout) filter(readings []axes) []axes {
	return slices.DeleteFunc(readings, func(a axes) bool { return l != "" && a.layout != l && a.labels > 1 })
}

func onlyReading(readings []axes, shape []int) (axes, error) {
	switch len(readings) {
	case 0:
		return axes{}, fault.Malformed.Errorf("the array's shape %s does not fit that --layout", formatShape(shape))
	case 1:
		return readings[0], nil
	}
	return axes{}, fault.Malformed.Errorf("the array's shape %s fits the photo as H×W×L and as L×H×W: "+
		"say which with --layout hwl or --layout lhw", formatShape(shape))
}

// fits reports whether a size is the photo's, or that divided by a stride and rounded either way.
func fits(size, photo image.Point) bool {
	return size.X <= photo.X && size.Y <= photo.Y &&
		photo.X*(size.Y-1) <= photo.Y*(size.X+1) && photo.Y*(size.X-1) <= photo.X*(size.Y+1)
}

// strided returns fits for one stride.
func strided(stride int) func(size, photo image.Point) bool {
	return func(size, photo image.Point) bool {
		off := photo.Sub(size.Mul(stride))
		return max(off.X, -off.X, off.Y, -off.Y) < stride
	}
}

// sizeTests go from the photo's own size, through the strides that networks have, to any other.
var sizeTests = []func(size, photo image.Point) bool{strided(1), strided(2), strided(4), strided(8), strided(16), strided(32), fits}

func swapped(p image.Point) image.Point { return image.Pt(p.Y, p.X) }

// chooseAxes finds the one reading of a shape that fits the photo.
func chooseAxes(shape []int, photo image.Point, options Options) (axes, error) {
	d := shape
	if len(d) == 4 && d[0] == 1 {
		d = d[1:]
	}
	var readings []axes
	switch {
	case slices.Contains(d, 0):
		return axes{}, fault.Malformed.Errorf("the array is empty: its shape is %s", formatShape(shape))
	case len(d) == 2 && min(photo.X, photo.Y) > 1 && slices.Contains(d, photo.X*photo.Y):
		return onlyReading(options.Layout.filter(exactAxes(d, []int{photo.Y, photo.X})), shape)
	case len(d) == 2:
		readings = []axes{{LabelsLast, image.Pt(d[1], d[0]), 1, false}}
	case len(d) == 3:
		readings = []axes{{LabelsLast, image.Pt(d[1], d[0]), d[2], false}, {LabelsFirst, image.Pt(d[2], d[1]), d[0], false}}
		readings = slices.DeleteFunc(readings, func(a axes) bool { return options.Layout != "" && a.layout != options.Layout })
	default:
		return axes{}, fault.Malformed.Errorf("the array's shape is %s, not H×W×L, L×H×W, L×N or H×W for one photo", formatShape(shape))
	}

	if counted := having(readings, func(a axes) bool { return a.labels == options.Labels }); counted != nil {
		readings = counted
	}
	if options.Stretch {
		return stretched(readings, shape, photo)
	}
	// The first test that any reading passes decides.
	for _, test := range sizeTests {
		fitting := having(readings, func(a axes) bool { return test(a.size, photo) })
		switch {
		case len(fitting) > 0:
			return onlyReading(fitting, shape)
		case slices.ContainsFunc(readings, func(a axes) bool { return test(swapped(a.size), photo) && !fits(a.size, photo) }):
			return axes{}, misfit("array", shape, photo, true)
		}
	}
	return axes{}, misfit("array", shape, photo, false)
}

func having(readings []axes, test func(axes) bool) (passed []axes) {
	for _, a := range readings {
		if test(a) {
			passed = append(passed, a)
		}
	}
	return passed
}

// stretched finds the reading of an array that need not fit the photo. The first sign that only one has decides.
func stretched(readings []axes, shape []int, photo image.Point) (axes, error) {
	for _, sign := range []func(axes) bool{
		func(a axes) bool { return a.size == photo },
		func(a axes) bool { return a.labels <= scene.MaxClasses },
		func(a axes) bool { return a.size.X == a.size.Y },
		func(a axes) bool { return 4*a.labels <= min(a.size.X, a.size.Y) },
	} {
		if passed := having(readings, sign); len(passed) == 1 {
			return passed[0], nil
		}
	}
	return onlyReading(readings, shape)
}

func misfit(what string, shape []int, photo image.Point, turned bool) error {
	hint := "it must have the photo's size, or be smaller with the same aspect, unless you give --stretch"
	if turned {
		hint = "width and height seem to be swapped, as when a photo's EXIF orientation was ignored"
	}
	return fault.Malformed.Errorf("the %s is %s, but the photo is %d×%d (height × width): %s", what, formatShape(shape), photo.Y, photo.X, hint)
}

func formatShape(shape []int) string {
	if len(shape) == 0 {
		return "a single number"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "×")
}
