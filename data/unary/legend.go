package unary

import (
	"image"
	"image/color"
	"io"
	"slices"

	"streetcut/data/mask"
	"streetcut/data/npy"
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

// legendOf makes labels of a mask's values in rising order, leaving out the one called unknown. If a count is
// given, the least numbers that the mask lacks make up the rest.
func legendOf(m *mask.Mask, unknown string, count int) (Legend, error) {
	legend := Legend{palette: m.Palette}
	if unknown != "" {
		value, err := mask.ParseValue(unknown)
		if err != nil {
			return legend, fault.Malformed.Errorf("--unknown: %w", err)
		}
		legend.unknown = []mask.Value{value}
	}
	legend.Values = slices.DeleteFunc(slices.Sorted(slices.Values(m.Values)), legend.isUnknown)
	if count > 0 && len(legend.Values) > count {
		return legend, fault.Malformed.Errorf("--labels is %d, but the mask has %d values", count, len(legend.Values))
	}
	for value := mask.Value(0); len(legend.Values) > 0 && len(legend.Values) < count; value++ {
		if i, found := slices.BinarySearch(legend.Values, value); !found && !legend.isUnknown(value) {
			legend.Values = slices.Insert(legend.Values, i, value)
		}
	}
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

// WriteArray writes the values that labels stand for as a .npy array of a shape, of bytes if they fit. Colours
// give way to the labels' own numbers.
func (l Legend) WriteArray(w io.Writer, labels scene.LabelMap, shape []int) error {
	switch picture := l.Picture(labels).(type) {
	case *image.Paletted:
		return npy.WriteIntegers(w, picture.Pix, shape...)
	default:
		values := make([]uint16, len(labels.Pix))
		for i, label := range labels.Pix {
			values[i] = uint16(l.Values[label])
		}
		return npy.WriteIntegers(w, values, shape...)
	}
}
