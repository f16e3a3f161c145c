package unary

import (
	"image"
	"io"
	"slices"

	"streetcut/data/cityscapes"
	"streetcut/data/mask"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// ReadTruth reads a ground-truth mask at the photo's size, with the legend's labels for its values.
// The unknown value is void, and so is 255 where it is no label. Any other value gets a label beyond the legend's.
func (l Legend) ReadTruth(r io.Reader, photo image.Point) (scene.LabelMap, error) {
	m, err := decodeMask(r, photo, false)
	if err != nil {
		return scene.LabelMap{}, err
	}
	if _, err := m.Harden(); err != nil {
		return scene.LabelMap{}, err
	}
	if l.meetsLabelIDs(m.Values) {
		return mask.Translate(m, l.byLabelID).Resize(photo.X, photo.Y), nil
	}
	values := l.inTruth(m.Values)
	labels := mask.Translate(m, func(v mask.Value) uint8 {
		label := slices.Index(values, v)
		if label < 0 && v.IsColour() {
			label = slices.Index(l.Colors, v.Colour())
		}
		switch {
		case label < 0 && (v == scene.Void || l.isUnknown(v)):
			return scene.Void
		case label < 0 && v.IsColour() && !l.Values[len(l.Values)-1].IsColour():
			err = fault.Malformed.Errorf("the truth has the colour %v, but the labels are numbers: save it with grey levels or a palette", v)
		case label < 0 && len(values) == scene.MaxClasses:
			err = fault.TooLarge.Errorf("the truth has more labels than the limit of %d", scene.MaxClasses)
		case label < 0:
			label, values = len(values), append(values, v)
		}
		return uint8(label)
	})
	return labels.Resize(photo.X, photo.Y), err
}

// inTruth returns the value that each label has in a truth. An object on a background of 0 may be saved
// as 1 in one file, and as white or a colour in the other.
func (l Legend) inTruth(truth []mask.Value) []mask.Value {
	objects := slices.DeleteFunc(slices.Clone(truth), func(v mask.Value) bool { return v == 0 || l.isUnknown(v) })
	if len(objects) == 2 {
		objects = slices.DeleteFunc(objects, func(v mask.Value) bool { return v == scene.Void })
	}
	if len(l.Values) == 2 && l.Values[0] == 0 && len(objects) == 1 {
		return []mask.Value{0, objects[0]}
	}
	return slices.Clone(l.Values)
}

// meetsLabelIDs reports whether the labels are Cityscapes' train ids, and a truth has its label ids.
func (l Legend) meetsLabelIDs(truth []mask.Value) bool {
	count := len(l.Values)
	numbered := int(l.Values[count-1]) == count-1
	if !l.Street && (!numbered || count != len(scene.Cityscapes()) && count != len(scene.Street())) {
		return false
	}
	var greatest mask.Value
	for _, v := range truth {
		if v != scene.Void {
			greatest = max(greatest, v)
		}
	}
	return int(greatest) >= count && greatest <= cityscapes.LastID
}

// byLabelID returns the train id, or void.
func (l Legend) byLabelID(id mask.Value) uint8 {
	return uint8(slices.Index(cityscapes.LabelIDs[:min(len(l.Values), len(cityscapes.LabelIDs))], int(id)))
}
