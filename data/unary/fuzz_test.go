package unary

import (
	"archive/zip"
	"bytes"
	"image"
	"image/png"
	"math"
	"slices"
	"testing"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/testenv/sure"
)

// FuzzRoughMask varies a mask's pixels, since a changed PNG would only fail its checksum.
func FuzzRoughMask(f *testing.F) {
	f.Add([]byte{0, 255, 7, 7}, uint8(1), uint8(0), "7", 0.7)
	f.Add([]byte{1, 0, 0, 2}, uint8(1), uint8(1), "", 1.0)
	f.Add([]byte{255, 0, 0, 255, 9, 9, 9, 255}, uint8(1), uint8(2), "#ff0000", 0.0)
	f.Fuzz(func(t *testing.T, pixels []byte, width, format uint8, unknown string, confidence float64) {
		w, depth := 1+int(width), 1<<(format%3)
		bounds := image.Rect(0, 0, w, len(pixels)/depth/w)
		var file bytes.Buffer
		if png.Encode(&file, []image.Image{
			&image.Gray{Pix: pixels, Stride: w, Rect: bounds},
			&image.Gray16{Pix: pixels, Stride: 2 * w, Rect: bounds},
			&image.NRGBA{Pix: pixels, Stride: 4 * w, Rect: bounds},
		}[format%3]) != nil {
			return // it has no rows
		}
		u, err := Read(bytes.NewReader(file.Bytes()), image.NewRGBA(bounds), Options{Graded: confidence == 0, Unknown: unknown, Confidence: confidence})
		if err != nil {
			if fault.KindOf(err) == fault.None {
				t.Errorf("%v is no fault", err)
			}
			return
		}
		if slices.ContainsFunc(u.Energies.Data, func(e float32) bool { return math.IsNaN(float64(e * 0)) }) {
			t.Error("an energy is not finite")
		}
		if _, err := u.ReadTruth(&file, bounds.Max); err != nil {
			t.Errorf("the mask is refused as its own truth: %v", err)
		}
	})
}

func FuzzArrays(f *testing.F) {
	one := func([]int) float64 { return 0.5 }
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	sure.Get(sure.Get(w.Create("a.npy")).Write(array("<f4", false, []int{2, 20}, one)))
	sure.OK(f, w.Close())
	f.Add(archive.Bytes(), false)
	f.Add(array(">i2", true, []int{4, 5}, one), true)
	f.Add(array("<f8", true, []int{2, 4, 5}, one), false)
	f.Fuzz(func(t *testing.T, file []byte, stretch bool) {
		admit := func(int) error { return nil }
		_, scoresErr := Read(bytes.NewReader(file), image.NewRGBA(image.Rect(0, 0, 5, 4)), Options{Stretch: stretch, Graded: true})
		_, featuresErr := ReadFeatures(bytes.NewReader(file), []int{4, 5}, admit)
		_, costsErr := ReadCompatibility(bytes.NewReader(file), 2)
		for _, err := range []error{scoresErr, featuresErr, costsErr} {
			if err != nil && fault.KindOf(err) == fault.None {
				t.Errorf("%v is no fault", err)
			}
		}
	})
}
