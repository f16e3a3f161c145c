// Package scene holds the types that every stage shares: classes, label maps, score maps,
// instances and ground truth.
//
// A photo is an opaque *image.RGBA whose bounds start at (0, 0) and whose stride is 4·width.
// Every map is row-major with no padding, unless its type says otherwise.
package scene

import "slices"

// MaxClasses is the most classes a model or a CRF can have: a label is a byte, and Void takes one value.
const MaxClasses = 255

// Background names the class of whatever a data set of objects leaves unlabelled.
const Background = "background"

// Ego is the class of the camera's own bonnet, dashboard and mount. Cityscapes labels it and does not score it.
var Ego = Class{Name: "ego vehicle", Color: [3]uint8{45, 45, 30}}

// Class is one thing that a pixel can be.
type Class struct {
	Name  string   `json:"name"`
	Color [3]uint8 `json:"color"`
	// Group is empty for a class without instances, such as road. Pixels of classes in different
	// groups never belong to the same instance.
	Group string `json:"group,omitempty"`
}

// HasInstances reports whether the class is cut into separate objects.
func (c Class) HasInstances() bool { return c.Group != "" }

// Classes is a label set. A class's position is its label.
type Classes []Class

// Index returns the label of the named class, or -1.
func (cs Classes) Index(name string) int {
	return slices.IndexFunc(cs, func(c Class) bool { return c.Name == name })
}

// Covers reports whether it has all the other classes, by name.
func (cs Classes) Covers(other Classes) bool {
	return !slices.ContainsFunc(other, func(c Class) bool { return cs.Index(c.Name) < 0 })
}

// Street returns the classes of the street model: those of Cityscapes, and Ego.
func Street() Classes { return append(Cityscapes(), Ego) }

// Cityscapes returns the 19 classes of the Cityscapes benchmark in the order of their train ids.
func Cityscapes() Classes {
	return Classes{
		{"road", [3]uint8{128, 64, 128}, ""},
		{"sidewalk", [3]uint8{244, 35, 232}, ""},
		{"building", [3]uint8{70, 70, 70}, ""},
		{"wall", [3]uint8{102, 102, 156}, ""},
		{"fence", [3]uint8{190, 153, 153}, ""},
		{"pole", [3]uint8{153, 153, 153}, ""},
		{"traffic light", [3]uint8{250, 170, 30}, ""},
		{"traffic sign", [3]uint8{220, 220, 0}, ""},
		{"vegetation", [3]uint8{107, 142, 35}, ""},
		{"terrain", [3]uint8{152, 251, 152}, ""},
		{"sky", [3]uint8{70, 130, 180}, ""},
		{"person", [3]uint8{220, 20, 60}, "human"},
		{"rider", [3]uint8{255, 0, 0}, "human"},
		{"car", [3]uint8{0, 0, 142}, "vehicle"},
		{"truck", [3]uint8{0, 0, 70}, "vehicle"},
		{"bus", [3]uint8{0, 60, 100}, "vehicle"},
		{"train", [3]uint8{0, 80, 100}, "vehicle"},
		{"motorcycle", [3]uint8{0, 0, 230}, "cycle"},
		{"bicycle", [3]uint8{119, 11, 32}, "cycle"},
	}
}
