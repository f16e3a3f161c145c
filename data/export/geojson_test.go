package export

import (
	"cmp"
	"io"
	"strings"
	"testing"

	"streetcut/data/photo"
	"streetcut/pipeline/hexagon"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

func linesOf(lines ...Line) Lines {
	return func(add func(Line) error) (err error) {
		for _, line := range lines {
			err = cmp.Or(err, add(line))
		}
		return err
	}
}

var (
	surveyClasses = scene.Classes{{Name: `"green"`}, {Name: "car", Group: "vehicle"}}
	survey        = linesOf(
		Line{Name: "-Xy_z.jpg", Meta: at(52.52, 13.405), Shares: map[string]float64{`"green"`: 0.1}, Counts: map[string]int{"car": 1}},
		Line{Name: "12345678901234567890", Meta: at(52.52001, 13.40501), Shares: map[string]float64{`"green"`: 0.4}, SkyViewFactor: new(0.7)},
		Line{Name: "Straße\n\"3\".jpg", Meta: at(52.53, 13.405), Shares: map[string]float64{`"green"`: 1}},
		Line{Name: "nowhere.jpg"},
	)
)

func at(latitude, longitude float64) photo.Meta {
	return photo.Meta{Position: &photo.Position{Latitude: latitude, Longitude: longitude}}
}

func TestGDALReadsThePointsWithExactNames(t *testing.T) {
	file := save(t, Summaries(surveyClasses, survey)...) + "/" + PointsName
	got := testenv.GDAL(t, file)
	if len(got) != 4 || got[0]["WKT"] != "POINT (13.405 52.52)" || got[0]["photo"] != "-Xy_z.jpg" || got[0][`share_"green"`] != "0.1" || got[0]["sky_view_factor"] != "" ||
		got[1]["photo"] != "12345678901234567890" || got[1]["sky_view_factor"] != "0.7" || got[2]["photo"] != "Straße\n\"3\".jpg" || got[3]["WKT"] != "" {
		t.Errorf("got %q", got)
	}
	about := string(testenv.Program(t, "gdal-bin", "ogrinfo", "-al", "-so", file))
	for _, want := range []string{"Geometry: Point", "WGS 84", "photo: String", "share_car: Real", "count_car: Integer"} {
		if !strings.Contains(about, want) {
			t.Errorf("no %q in\n%s", want, about)
		}
	}
}

func TestGDALReadsTheHexagonsWithTheirMeans(t *testing.T) {
	file := save(t, File{HexagonsName, func(w io.Writer) error {
		return Hexagons(w, hexagon.NewGrid(200, 52.52), Figures(surveyClasses), survey)
	}}) + "/" + HexagonsName
	got := testenv.GDAL(t, file, "-spat", "13.405", "52.52", "13.405001", "52.520001")
	if len(got) != 1 || got[0]["photos"] != "2" || got[0][`share_"green"`] != "0.25" || got[0]["count_car"] != "0.5" || got[0]["sky_view_factor"] != "0.7" {
		t.Errorf("around the first photo is %q", got)
	}
	if all := testenv.GDAL(t, file); len(all) != 2 || all[1]["sky_view_factor"] != "" || !strings.HasPrefix(all[1]["WKT"], "POLYGON") {
		t.Errorf("got %q", all)
	}
}
