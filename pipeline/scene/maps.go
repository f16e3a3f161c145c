package scene

import (
	"image"
	"slices"
)

// Map gives every pixel one value.
type Map[T uint8 | uint16] struct {
	W, H int
	Pix  []T // the pixel at (x, y) is Pix[y*W+x]
}

// LabelMap gives every pixel a class.
type LabelMap = Map[uint8]

// InstanceMap gives every pixel an instance's id, or 0 for none.
type InstanceMap = Map[uint16]

// NewMap returns a map of zeros.
func NewMap[T uint8 | uint16](w, h int) Map[T] {
	return Map[T]{W: w, H: h, Pix: make([]T, w*h)}
}

// Size returns the width and the height.
func (m Map[T]) Size() image.Point { return image.Pt(m.W, m.H) }

// Clone returns a copy that shares no memory.
func (m Map[T]) Clone() Map[T] { return Map[T]{m.W, m.H, slices.Clone(m.Pix)} }

// Row returns row y, sharing the map's memory.
func (m Map[T]) Row(y int) []T { return m.Pix[y*m.W : (y+1)*m.W] }

// Resize returns the map at another size, each pixel taking the value under its centre.
// At the same size it returns m itself.
func (m Map[T]) Resize(w, h int) Map[T] {
	if w == m.W && h == m.H {
		return m
	}
	out := NewMap[T](w, h)
	columns := make([]int, w)
	for x := range columns {
		columns[x] = (2*x + 1) * m.W / (2 * w)
	}
	for y := range h {
		src, dst := m.Row((2*y+1)*m.H/(2*h)), out.Row(y)
		for x, from := range columns {
			dst[x] = src[from]
		}
	}
	return out
}

// Instance is one object that was found.
type Instance struct {
	ID    int // its value in the InstanceMap. A cut numbers them from 1 by falling score, and corrections keep them
	Class int
	Score float64 // in (0, 1]: the probability that it is right, if its model is calibrated
	Box   image.Rectangle
	Area  int // pixels
}

// Segmentation is the result for one photo. All pixels of an instance have its class in Labels.
type Segmentation struct {
	Classes   Classes
	Labels    LabelMap
	Owners    InstanceMap
	Instances []Instance // by falling score
	// MinScore hides the instances below it. They are kept, for scoring and for a lower one.
	MinScore   float64
	Projection Projection
}

// Counted returns the instances that are not hidden.
func (s *Segmentation) Counted() []Instance {
	return slices.DeleteFunc(slices.Clone(s.Instances), func(i Instance) bool { return i.Score < s.MinScore })
}

// Shown returns the segmentation without its hidden instances, whose pixels keep their class. It may share memory with s.
func (s *Segmentation) Shown() *Segmentation {
	shown := &Segmentation{Classes: s.Classes, Labels: s.Labels, Owners: s.Owners, Instances: s.Counted(), Projection: s.Projection}
	if len(shown.Instances) == len(s.Instances) {
		return shown
	}
	ids := make([]uint16, s.LastID()+1)
	for _, instance := range shown.Instances {
		ids[instance.ID] = uint16(instance.ID)
	}
	shown.Owners = NewMap[uint16](s.Owners.W, s.Owners.H)
	for i, owner := range s.Owners.Pix {
		shown.Owners.Pix[i] = ids[owner]
	}
	return shown
}

// Shares returns the fraction of the pixels that each class has, or of a panorama's solid angle.
func (s *Segmentation) Shares() []float64 {
	if s.Projection.IsPanorama() {
		return s.weightedShares(solidAngle)
	}
	var counts [256]int
	s.Labels.EachRun(func(run image.Rectangle, label uint8) { counts[label] += run.Dx() })
	shares := make([]float64, len(s.Classes))
	for class := range shares {
		shares[class] = float64(counts[class]) / float64(len(s.Labels.Pix))
	}
	return shares
}

// Instance returns the instance that has an id, or nil.
func (s *Segmentation) Instance(id int) *Instance {
	if i := slices.IndexFunc(s.Instances, func(instance Instance) bool { return instance.ID == id }); i >= 0 {
		return &s.Instances[i]
	}
	return nil
}

// LastID returns the greatest id, or 0.
func (s *Segmentation) LastID() (last int) {
	for _, instance := range s.Instances {
		last = max(last, instance.ID)
	}
	return last
}

// Resize returns the segmentation with its maps at another size. The boxes and areas stay as they were.
func (s *Segmentation) Resize(size image.Point) *Segmentation {
	return &Segmentation{s.Classes, s.Labels.Resize(size.X, size.Y), s.Owners.Resize(size.X, size.Y), slices.Clone(s.Instances), s.MinScore, s.Projection}
}

// Measure sets each instance's box and area from its pixels.
func (s *Segmentation) Measure() {
	byID := make([]*Instance, s.LastID()+1)
	for i := range s.Instances {
		instance := &s.Instances[i]
		byID[instance.ID], instance.Box, instance.Area = instance, image.Rectangle{}, 0
	}
	s.Owners.EachRun(func(run image.Rectangle, owner uint16) {
		if instance := byID[owner]; owner > 0 {
			instance.Box, instance.Area = instance.Box.Union(run), instance.Area+run.Dx()
		}
	})
}

// Majority shrinks the map by a factor. Each block takes its most frequent value.
func (m Map[T]) Majority(factor int) Map[T] {
	out := NewMap[T]((m.W+factor-1)/factor, (m.H+factor-1)/factor)
	var block []T
	for i := range out.Pix {
		x, y := i%out.W*factor, i/out.W*factor
		block = block[:0]
		for row := y; row < min(y+factor, m.H); row++ {
			block = append(block, m.Row(row)[x:min(x+factor, m.W)]...)
		}
		slices.Sort(block)
		for start, longest := 0, 0; start+longest < len(block); start++ {
			for start+longest < len(block) && block[start+longest] == block[start] {
				out.Pix[i], longest = block[start], longest+1
			}
		}
	}
	return out
}

// ScaleBox returns the least box in a map of the size to that covers a box in one of the size from.
func ScaleBox(box image.Rectangle, from, to image.Point) image.Rectangle {
	if box = box.Intersect(image.Rectangle{Max: from}); box.Empty() {
		return box
	}
	return image.Rect(box.Min.X*to.X/from.X, box.Min.Y*to.Y/from.Y, (box.Max.X*to.X+from.X-1)/from.X, (box.Max.Y*to.Y+from.Y-1)/from.Y)
}
