package photo

import (
	"bytes"
	"encoding/json"
	"image"
	"math"
	"path"
	"testing"

	"streetcut/pipeline/fault"
)

// FuzzHeader holds a header to its limits, and to the picture that is then decoded.
func FuzzHeader(f *testing.F) {
	for name, file := range samples(f) {
		if ext := path.Ext(name); ext != ".heic" && ext != ".avif" && len(file) < 1<<12 { // their decoders are too slow to fuzz
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		header, err := Inspect(bytes.NewReader(file))
		if p := header.Position; p != nil && !(math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180) {
			t.Errorf("%+v is not on Earth", *p)
		}
		if _, err := json.Marshal(header.Meta); err != nil {
			t.Error(err)
		}
		if err == nil && header.Width*header.Height <= 1<<14 {
			var picture *image.RGBA
			if picture, err = Decode(file); err == nil && picture.Rect != image.Rect(0, 0, header.Width, header.Height) {
				t.Errorf("the header says %d×%d, and the picture is %v", header.Width, header.Height, picture.Rect)
			}
		}
		if err != nil && fault.KindOf(err) == fault.None {
			t.Errorf("%v is no fault", err)
		}
	})
}
