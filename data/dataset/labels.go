package dataset

import (
	"image"

	"streetcut/data/mask"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

func (f *folder) readMask(name string, size image.Point) (*mask.Mask, error) {
	m, err := mask.Read(f.path(name))
	if err != nil {
		return nil, err
	}
	return m, sameSize(size, name, m.W, m.H)
}

// readClassMask also makes a soft mask black and white, and refuses one that is blended otherwise.
func (f *folder) readClassMask(name string, size image.Point) (m *mask.Mask, soft bool, err error) {
	if m, err = f.readMask(name, size); err == nil {
		soft, err = m.Harden()
		err = fault.About(name, err)
	}
	return m, soft, err
}

// readLabels translates a label picture. termOf gives a value's term, or -1 for void, and whether
// the layout has such a value at all; 255 is void unless it says otherwise.
func (f *folder) readLabels(name string, size image.Point, m *mapping, termOf func(mask.Value) (int, bool)) (scene.LabelMap, error) {
	values, _, err := f.readClassMask(name, size)
	if err != nil {
		return scene.LabelMap{}, err
	}
	labels := mask.Translate(values, func(v mask.Value) uint8 {
		term, known := termOf(v)
		if !known && v != scene.Void {
			err = fault.Malformed.Errorf("%s has the value %v, which is no label of this layout", name, v)
		}
		if !known || term < 0 {
			return scene.Void
		}
		return m.labels[term]
	})
	return labels, err
}
