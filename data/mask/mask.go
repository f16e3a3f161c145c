// Package mask reads pictures whose pixels are labels or ids rather than colours.
package mask

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image"
	"image/color"
	"strconv"
	"strings"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Value is what a pixel holds: a grey level of 8 or 16 bits, a palette index, or a colour.
// A colour that is a grey is its grey level.
type Value uint32

const colourBit Value = 1 << 24

// RGB returns the value of a colour.
func RGB(r, g, b uint8) Value {
	if r == g && g == b {
		return Value(r)
	}
	return colourBit | Value(r)<<16 | Value(g)<<8 | Value(b)
}

// IsColour reports whether the value is a colour rather than a number.
func (v Value) IsColour() bool { return v&colourBit != 0 }

// Colour returns the colour that RGB made the value from.
func (v Value) Colour() [3]uint8 {
	if v.IsColour() {
		return [3]uint8{uint8(v >> 16), uint8(v >> 8), uint8(v)}
	}
	return [3]uint8{uint8(v), uint8(v), uint8(v)}
}

// String returns a number, or a colour as #rrggbb.
func (v Value) String() string {
	if v.IsColour() {
		return fmt.Sprintf("#%06x", uint32(v&^colourBit))
	}
	return fmt.Sprint(uint32(v))
}

// ParseValue is the inverse of String.
func ParseValue(text string) (Value, error) {
	if number, err := strconv.ParseUint(text, 10, 16); err == nil {
		return Value(number), nil
	}
	digits, marked := strings.CutPrefix(text, "#")
	if c, err := hex.DecodeString(digits); marked && err == nil && len(c) == 3 {
		return RGB(c[0], c[1], c[2]), nil
	}
	return 0, fault.Malformed.Errorf("%q is neither a number from 0 to 65535 nor a colour such as #ff0000", text)
}

// Mask is a picture of values.
type Mask struct {
	scene.Map[uint16]               // positions in Values
	Values            []Value       // the distinct values, in order of appearance
	Palette           color.Palette // nil unless the values are palette indices
}

// Colour returns the colour that a value shows as.
func (m *Mask) Colour(v Value) [3]uint8 {
	if int(v) >= len(m.Palette) {
		return v.Colour()
	}
	c := color.NRGBAModel.Convert(m.Palette[v]).(color.NRGBA)
	return [3]uint8{c.R, c.G, c.B}
}

// maxValues is what a position in Values can count.
const maxValues = 1 << 16

// Read decodes the mask in a file. Its errors name the file.
func Read(path string) (*Mask, error) {
	data, err := photo.ReadBytes(path)
	if err != nil {
		return nil, err
	}
	m, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Decode reads a mask in any lossless format of package photo. Every error is a fault.
func Decode(data []byte) (*Mask, error) {
	picture, header, err := photo.DecodeStored(data)
	if err != nil {
		return nil, err
	}
	if header.Format == "jpeg" {
		return nil, fault.Unsupported.Errorf("the mask is a JPEG, which blurs labels into each other: save it as PNG")
	}
	const pngColourType, withAlpha = 25, 4
	if header.Format == "png" && data[pngColourType]&withAlpha == 0 {
		makeOpaque(picture) // a value that is marked as transparent is still that value
	} else if picture, err = withoutAlpha(picture); err != nil {
		return nil, err
	}
	return Of(picture)
}

// Of returns the mask that a picture shows.
func Of(picture image.Image) (*Mask, error) {
	size := picture.Bounds().Size()
	m := &Mask{Map: scene.NewMap[uint16](size.X, size.Y)}
	if paletted, ok := picture.(*image.Paletted); ok {
		m.Palette = paletted.Palette
	}
	positions := map[Value]uint16{}
	values := make([]Value, m.W)
	last, position := ^Value(0), uint16(0) // runs are long, so few pixels need the map
	for y := range m.H {
		readRow(values, picture, y)
		row := m.Row(y)
		for x, value := range values {
			if value != last {
				var known bool
				if position, known = positions[value]; !known {
					if len(m.Values) == maxValues {
						return nil, fault.Malformed.Errorf("the mask has over %d colours: it looks like a photo", maxValues)
					}
					position = uint16(len(m.Values))
					positions[value], m.Values = position, append(m.Values, value)
				}
				last = value
			}
			row[x] = position
		}
	}
	return m, nil
}

func readRow(dst []Value, picture image.Image, y int) {
	widen := func(src []uint8) {
		for x := range dst {
			dst[x] = Value(src[x])
		}
	}
	switch p := picture.(type) {
	case *image.Gray:
		widen(p.Pix[y*p.Stride:])
	case *image.Paletted:
		widen(p.Pix[y*p.Stride:])
	case *image.Gray16:
		for x := range dst {
			dst[x] = Value(binary.BigEndian.Uint16(p.Pix[y*p.Stride+2*x:]))
		}
	case image.RGBA64Image: // every other type that a decoder returns; transparent is black
		origin := p.Bounds().Min
		for x := range dst {
			c := p.RGBA64At(origin.X+x, origin.Y+y)
			dst[x] = RGB(uint8(c.R>>8), uint8(c.G>>8), uint8(c.B>>8))
		}
	}
}

// Translate returns the map that has to(v) wherever the mask has v. It calls to once per value.
func Translate[T uint8 | uint16](m *Mask, to func(Value) T) scene.Map[T] {
	table := make([]T, len(m.Values))
	for i, value := range m.Values {
		table[i] = to(value)
	}
	out := scene.NewMap[T](m.W, m.H)
	for i, position := range m.Pix {
		out.Pix[i] = table[position]
	}
	return out
}
