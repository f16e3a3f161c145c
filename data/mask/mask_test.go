package mask

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"streetcut/pipeline/fault"
)

func TestValuesAreReadAsStored(t *testing.T) {
	bounds := image.Rect(0, 0, 3, 1)
	for _, c := range []struct {
		picture image.Image
		want    []string
	}{
		{&image.Gray{Pix: []uint8{7, 255, 7}, Stride: 3, Rect: bounds}, []string{"7", "255", "7"}},
		{&image.Gray16{Pix: []uint8{0x65, 0x91, 0, 1, 1, 0}, Stride: 6, Rect: bounds}, []string{"26001", "1", "256"}},
		{&image.Paletted{Pix: []uint8{2, 0, 1}, Stride: 3, Rect: bounds, Palette: color.Palette{color.White, color.Black, color.White}}, []string{"2", "0", "1"}},
		{&image.NRGBA{Pix: []uint8{9, 9, 9, 255, 255, 0, 16, 255, 1, 2, 3, 0}, Stride: 12, Rect: bounds}, []string{"9", "#ff0010", "0"}},
	} {
		var file bytes.Buffer
		if err := png.Encode(&file, c.picture); err != nil {
			t.Fatal(err)
		}
		m, err := Decode(file.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, position := range m.Pix {
			got = append(got, m.Values[position].String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%T: got %v, want %v", c.picture, got, c.want)
		}
	}
}

func TestJPEGIsRefused(t *testing.T) {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 8, 8)), nil); err != nil {
		t.Fatal(err)
	}
	if _, err := Decode(file.Bytes()); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("got %v", err)
	}
}
