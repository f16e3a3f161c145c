package mask

import (
	"bytes"
	"errors"
	"image"
	"image/color/palette"
	"image/gif"
	"image/png"
	"slices"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

func FuzzDecode(f *testing.F) {
	bounds := image.Rect(0, 0, 3, 2)
	for _, picture := range []image.Image{image.NewGray16(bounds), image.NewNRGBA(bounds), image.NewPaletted(bounds, palette.WebSafe[:3])} {
		var files [4]bytes.Buffer
		if err := errors.Join(png.Encode(&files[0], picture), gif.Encode(&files[1], picture, &gif.Options{NumColors: 4}),
			bmp.Encode(&files[2], picture), tiff.Encode(&files[3], picture, nil)); err != nil {
			f.Fatal(err)
		}
		for _, file := range files {
			f.Add(file.Bytes())
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		header, _ := photo.Inspect(bytes.NewReader(file))
		if header.Width*header.Height > 1<<12 {
			return
		}
		m, err := Decode(file)
		if err != nil {
			if fault.KindOf(err) == fault.None {
				t.Errorf("%v is no fault", err)
			}
			return
		}
		if len(m.Pix) != header.Width*header.Height || int(slices.Max(m.Pix)) >= len(m.Values) {
			t.Fatalf("a mask of %d×%d has %d pixels and %d values", header.Width, header.Height, len(m.Pix), len(m.Values))
		}
		for _, value := range m.Values {
			m.Colour(value)
		}
	})
}

func FuzzParseValue(f *testing.F) {
	f.Add("65535")
	f.Add("#Ff0010")
	f.Fuzz(func(t *testing.T, text string) {
		value, err := ParseValue(text)
		if again, againErr := ParseValue(value.String()); err == nil && (againErr != nil || again != value) {
			t.Errorf("%v came back as %v: %v", value, again, againErr)
		}
	})
}
