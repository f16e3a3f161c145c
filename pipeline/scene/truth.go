package scene

import "image"

// Void labels a pixel whose class is unknown. It is neither trained on nor scored.
const Void = 255

// Truth is what a data set knows about one photo, in terms of a model's L classes.
type Truth struct {
	// Labels holds a class (below L), L+i for "one of the classes Sets[i]", or Void.
	Labels LabelMap
	// Sets lists the classes that a merged label may stand for: CamVid's car is car, truck or bus.
	Sets [][]uint8
	// Labelled says of each class whether the data set labels it. If it is nil, the set labels all.
	Labelled []bool
	// Owners holds i+1 on the pixels of Objects[i]. Its Pix is nil if the data set has no instances.
	Owners  InstanceMap
	Objects []Object
}

// Instances returns one for each object, with its id and its class.
func (t *Truth) Instances() []Instance {
	instances := make([]Instance, len(t.Objects))
	for i, object := range t.Objects {
		instances[i] = Instance{ID: i + 1, Class: object.Class}
	}
	return instances
}

// Object is one labelled instance, or a crowd of them under one mask.
type Object struct {
	Class int // -1 for a kind of object that the model has no class for
	Crowd bool
}

// Example is a photo with its truth, at the same size.
type Example struct {
	Name  string
	Photo *image.RGBA
	Truth Truth
}

// Examples is a list of labelled photos that are loaded on demand. It is safe for concurrent use.
type Examples interface {
	Len() int
	// Key identifies example i for caches: it changes whenever the photo, its labels or the
	// classes they are mapped to change.
	Key(i int) string
	Load(i int) (*Example, error)
}
