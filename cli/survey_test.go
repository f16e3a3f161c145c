package cli_test

import (
	"image/color"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/sphere"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func TestTurningAPanoramaChangesNoFigure(t *testing.T) {
	t.Parallel()
	d, half := newDesk(t), resample.Photo(synth.Scene(synth.ExampleSeed).Photo, 336, 336)
	photo := testenv.Panorama(672, func(longitude, elevation float64) color.RGBA { // a street and its mirror image
		return half.RGBAAt(int(math.Abs(longitude)/180*336), int((90-elevation)/180*336))
	})
	d.draw("in/a.png", photo)
	d.draw("in/b.png", sphere.TurnPhoto(photo, 0.37))
	d.run(0, "segment @in --min-score 0 --out @out")
	rows := d.summary("out")
	if a := rows["a.png"]; !slices.Equal(a[1:], rows["b.png"][1:]) || a[len(a)-3] != "equirectangular" || a[len(a)-2] == "" || len(d.result("out/a").Instances) == 0 {
		t.Errorf("the rows are %q", rows)
	}
	d.run(0, "segment @in/a.png --projection flat --out @out")
	if a := d.summary("out")["a.png"]; a[len(a)-3] != "flat" || a[len(a)-2] != "" {
		t.Errorf("taken as flat, its row is %q", a)
	}
}

func TestASurveyGetsItsPlacesAndGoesOnWithoutRepeatingWork(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.put("in/-007.jpg", d.read(sample("cmyk.jpg")))
	testenv.Video(t, d.path("in/drive.mp4"), 3, "-metadata", "creation_time=2024-05-31T14:00:00Z")
	d.put("places.csv", []byte("panoid;lat;lon;is_pano\n-007;52,5;13,4;FALSE\n"))
	d.put("in/drive.gpx", []byte(`<gpx><trkpt lat="50" lon="8"><time>2024-05-31T12:00:00Z</time></trkpt><trkpt lat="50.001" lon="8"><time>2024-05-31T12:00:10Z</time></trkpt></gpx>`))
	expect := func(status int, command string, texts ...string) {
		t.Helper()
		stdout, stderr := d.run(status, "segment @in --summary-only --out @out "+command)
		for _, text := range texts {
			if !strings.Contains(stdout+stderr, text) {
				t.Errorf("%s: no %q in\n%s%s", command, text, stdout, stderr)
			}
		}
	}
	expect(1, "--metadata @in/-007.jpg", "-007.jpg: the file is no table of places")
	expect(0, "--every none", "Not read: 1 video.", "1 photo segmented")
	expect(0, "--every 4s", "2 of 2 photos found no place", "1 photo segmented", "1 already done")
	expect(0, "--metadata @places.csv --metadata @in/drive.gpx --time-offset 2h --hexagons 250", "1 photo segmented", "2 already done")

	places := map[string]string{}
	for _, feature := range testenv.GDAL(t, d.path("out/summary.geojson")) {
		places[feature["photo"]] = feature["WKT"]
	}
	want := map[string]string{"-007.jpg": "POINT (13.4 52.5)", "drive.mp4-00h00m00.000s.jpg": "POINT (8 50)", "drive.mp4-00h00m02.000s.jpg": "POINT (8.0 50.0002)"}
	if hexagons := testenv.GDAL(t, d.path("out/hexagons.geojson")); !maps.Equal(places, want) || len(hexagons) < 2 || d.summary("out")["'-007.jpg"][2] != "52.500000" {
		t.Errorf("the places are %q, in %d hexagons", places, len(hexagons))
	}

	sure.OK(t, os.Truncate(d.path("in/drive.mp4"), 100))
	expect(1, "", "drive.mp4: the video is damaged", "1 of 2 photos failed")
}
