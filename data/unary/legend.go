package unary

import (
	"image"
	"image/color"
	"slices"

	"streetcut/data/mask"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Legend says what each label stands for. An array's labels stand for their own numbers.
type Legend struct {
	Values []mask.Value // by label
	Colors [][3]uint8   // by label
	Street bool         // the first labels are the street model's

	palette color.Palette // the mask's own, if it has one
	unknown []mask.Value  // none or one
}

// Numbered lets labels of these colours stand for their own numbers.
func Numbered(colours [][3]uint8) Legend {
	legend := Legend{Colors: colours}
	for label := range colours {
		legend.Values = append(legend.Values, mask.Value(label))
	}
	return legend
}

// legendOf makes labels of a mask's values in rising order, leaving out the one called unknown.
func legendOf(m *mask.Mask, unknown string) (Legend, error) {
	legend := Legend{palette: m.Palette}
	if unknown != "" {
		value, err := mask.ParseValue(unknown)
		if err != nil {
			return legend, fault.Malformed.Errorf("--unknown: %w", err)
		}
		legend.unknown = []mask.Value{value}
	}
	legend.Values = slices.DeleteFunc(slices.Sorted(slices.Values(m.Values)), legend.isUnknown)
	switch len(legend.Values) {
	case 0:
		return legend, fault.Malformed.Errorf("every pixel of the mask is unknown")
	case 1: // a CRF needs two labels; both give the same value back
		legend.Values = append(legend.Values, legend.Values[0])
	}
	for _, value := range legend.Values {
		legend.Colors = append(legend.Colors, m.Colour(value))
	}
	return legend, nil
}

func (l Legend) isUnknown(v mask.Value) bool { return slices.Contains(l.unknown, v) }

// Picture returns labels in the form that the input had: palette indices that are the mask's values,
// with its palette; a palette of its colours; or 16-bit grey for values above 255.
func (l Legend) Picture(labels scene.LabelMap) image.Image {
	switch last := l.Values[len(l.Values)-1]; {
	case last.IsColour():
		return render.Labels(labels, l.Colors)
	case last > 255:
		picture := image.NewGray16(image.Rect(0, 0, labels.W, labels.H))
		for i, label := range labels.Pix {
			picture.SetGray16(i%labels.W, i/labels.W, color.Gray16{Y: uint16(l.Values[label])})
		}
		return picture
	}
	values, colours := scene.NewMap[uint8](labels.W, labels.H), make([][3]uint8, 256)
	for i, label := range labels.Pix {
		values.Pix[i] = uint8(l.Values[label])
	}
	for label, value := range l.Values {
		colours[value] = l.Colors[label]
	}
	picture := render.Labels(values, colours)
	copy(picture.Palette, l.palette)
	return picture
}
