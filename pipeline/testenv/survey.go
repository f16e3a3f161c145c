package testenv

import (
	"encoding/csv"
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"
)

// Panorama draws one of a width. Longitudes run from −180° at its left edge, and elevations from 90° at its top.
func Panorama(w int, at func(longitude, elevation float64) color.RGBA) *image.RGBA {
	photo, step := image.NewRGBA(image.Rect(0, 0, w, w/2)), 360/float64(w)
	for i := range w * (w / 2) {
		photo.SetRGBA(i%w, i/w, at((float64(i%w)+0.5)*step-180, 90-(float64(i/w)+0.5)*step))
	}
	return photo
}

// Apart returns the degrees between two longitudes.
func Apart(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 360)) }

// Video writes one of 10 frames a second, whose grey is 8 levels lighter in each second than in the one before.
func Video(t testing.TB, file string, seconds int, options ...string) {
	t.Helper()
	source := fmt.Sprintf("color=s=160x90:r=10:d=%d,format=gbrp,geq=r=8*floor(T+0.01):g=8*floor(T+0.01):b=8*floor(T+0.01),format=yuv420p", seconds)
	Program(t, "ffmpeg", "ffmpeg", append(append([]string{"-v", "error", "-f", "lavfi", "-i", source}, options...), "file:"+file)...)
}

// GDAL returns the features of a file as GDAL reads them, each by the names of its fields. The geometry is in WKT.
func GDAL(t testing.TB, file string, options ...string) (features []map[string]string) {
	t.Helper()
	text := Program(t, "gdal-bin", "ogr2ogr", append([]string{"-f", "CSV", "-lco", "GEOMETRY=AS_WKT", "/vsistdout/", file}, options...)...)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		features = append(features, map[string]string{})
		for i, name := range rows[0] {
			features[len(features)-1][name] = row[i]
		}
	}
	return features
}
