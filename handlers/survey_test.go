package handlers_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/app/batches"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// toyPanorama has sky above 30°, a hedge from the horizon up to there over a quarter of the way round, and a car on its seam.
func toyPanorama() *image.RGBA {
	return testenv.Panorama(720, func(longitude, elevation float64) color.RGBA {
		switch {
		case elevation > 30:
			return blue
		case elevation > 0 && longitude > 0 && longitude < 90:
			return green
		case testenv.Apart(longitude, 180) < 20 && math.Abs(elevation+10) < 10:
			return red
		}
		return white
	})
}

// withXMP returns a JPEG file that has some of Google's panorama tags.
func withXMP(t *testing.T, picture *image.RGBA, tags string) []byte {
	var file bytes.Buffer
	sure.OK(t, export.JPEG(&file, picture))
	packet := "http://ns.adobe.com/xap/1.0/\x00" + `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description xmlns:GPano="http://ns.google.com/photos/1.0/panorama/" ` + tags + `</rdf:Description></rdf:RDF></x:xmpmeta>`
	return append(append(binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(2+len(packet))), packet...), file.Bytes()[2:]...)
}

func TestAPanoramaIsMeasuredOnTheSphereThroughItsCorrections(t *testing.T) {
	dir := t.TempDir()
	a := start(t, &home.Home{Dir: dir}).withToy()
	s := a.segment(toyPanorama())
	near := func(got, want float64) bool { return math.Abs(got-want) < 0.004 }
	if s.Projection != scene.Equirectangular || !near(*s.SkyViewFactor, 0.75) || !near(s.Shares["sky"], 0.25) || !near(s.Shares["vegetation"], 0.0625) || len(s.Instances) != 1 {
		t.Fatalf("it is %+v", s.Result)
	}
	if car := a.get(s.Links["instances"]).picture(); car.At(0, 200) != car.At(719, 200) || car.At(0, 200) == car.At(360, 200) {
		t.Error("the car is not on the seam")
	}

	a = start(t, &home.Home{Dir: dir}).withToy()
	a.edit(s, `"action": "cut", "k": 0`)
	a.edit(s, `"action": "brush", "class": "sky", "exact": true, "radius": 40, "points": [[360, 140], [540, 140]]`)
	if now := decoded[segmented](a.get(s.api())); len(now.Instances) != 1 || *now.SkyViewFactor < 0.81 || *now.SkyViewFactor > 0.85 {
		t.Errorf("with sky in place of the hedge, it is %+v", now.Result)
	}
	fisheye := a.get(s.api() + "/view/fisheye.png").picture()
	if r, _, b, _ := fisheye.At(320, 320).RGBA(); b < 2*r || fisheye.At(0, 0) != (color.NRGBA{}) {
		t.Errorf("looking up, one sees %v", fisheye.At(320, 320))
	}

	flat := decoded[segmented](a.send("POST", "/api/v1/segment?projection=flat", field{"photo", "a.png", pngOf(t, toyPanorama())}))
	if flat.Projection != "" || flat.SkyViewFactor != nil || !near(flat.Shares["sky"], 1.0/3) {
		t.Errorf("taken as flat, it is %+v", flat.Result)
	}
	a.get(flat.api()+"/view/fisheye.png").refused(409, "only a panorama")
	a.send("POST", "/api/v1/segment?projection=round", streets(t, 1)...).refused(400, "auto, flat or equirectangular")
}

func TestAPanoramaIsKnownByItsTagsItsRowOrItsEdges(t *testing.T) {
	a, street, panorama := startToy(t).working(), pngOf(t, toyStreet(1)), pngOf(t, toyPanorama())
	const tagged = `GPano:ProjectionType="equirectangular" `
	b := a.batch(
		field{"photo", "1.png", panorama}, field{"photo", "2.png", street},
		field{"photo", "3.png", street}, field{"photo", "4.png", panorama},
		field{"photo", "5.jpg", withXMP(t, toyStreet(1), tagged+`GPano:PoseHeadingDegrees="12.5">`)},
		field{"photo", "6.jpg", withXMP(t, toyStreet(1), `><GPano:ProjectionType>equirectangular</GPano:ProjectionType>`)},
		field{"photo", "7.jpg", withXMP(t, toyStreet(1), tagged+`GPano:CroppedAreaImageWidthPixels="240" GPano:FullPanoWidthPixels="900">`)},
		field{"photo", "8.png", hedged(t, 0.5)},
		field{"metadata", "kinds.csv", []byte("id,is_pano\n3,true\n4,false\n8,true")},
	)
	got, rows := "", a.rows(b, "")
	for _, row := range rows {
		got += string(row.Projection[0])
	}
	if got != "efefeeff" || *rows[4].Heading != 12.5 || !strings.Contains(fmt.Sprint(b.Summary.Notes), "not 2:1, such as 8.png") {
		t.Errorf("the projections are %s. %s", got, b.Summary.Notes)
	}
	if open := a.rows(b, "figure=sky_view_factor&min=0&sort=-sky_view_factor"); len(open) != 4 || open[0].Number != 1 {
		t.Errorf("with a sky view factor are %+v", open)
	}
}

// hedged returns a toy street whose vegetation has a share.
func hedged(t testing.TB, share float64) []byte {
	street := image.NewRGBA(image.Rect(0, 0, 160, 120))
	for i := range 160 * 120 {
		street.SetRGBA(i%160, i/160, map[bool]color.RGBA{true: green, false: white}[float64(i%160) < 160*share])
	}
	return pngOf(t, street)
}

// The photos of hedgeTable have the shares 0.1 to 0.6. Three lie together, two a kilometre east, and the last nowhere.
var (
	hedgeNames = []string{"-first_50%", "9007199254740993", "9007199254740995", "east1", "east2", "lost"}
	hedgeTable = "ID;Lat;Lon;captured_at;compass_angle\n-first_50%;52,52;13,4;1622903415000;90,5\n9007199254740993;52,52002;13,40002;;\n" +
		"9007199254740995;52,52004;13,4;;\neast1;52,52;13,415;;\neast2;52,5202;13,415;;\n"
)

func TestATablePutsABatchOnAMap(t *testing.T) {
	onBoth(t, func(t *testing.T, database string) {
		a := startOn(t, &home.Home{Dir: t.TempDir()}, database).withToy().working()
		files := map[string][]byte{"places.csv": []byte(hedgeTable), "prices.csv": []byte("apple,2")}
		for i, name := range hedgeNames {
			files["images/"+name+".png"] = hedged(t, float64(i+1)/10)
		}
		b := a.batch(field{"zip", "walk.zip", zipOf(files)})
		if notes := strings.Join(b.Summary.Notes, " "); b.Summary.Done != 6 || !strings.Contains(notes, "1 of 6 photos found no place. images/lost.png has no row") ||
			!strings.Contains(notes, "prices.csv gives no places") {
			t.Fatalf("%+v", b)
		}
		if first := a.rows(b, "")[0]; first.Time != "2021-06-05 14:30:15+00:00" || *first.Heading != 90.5 || *first.Longitude != 13.4 {
			t.Errorf("the first is %+v", first.Figures)
		}
		for query, want := range map[string]string{
			"": "[1 2 3 4 5]", "box=13.41,52,14,53": "[4 5]", "box=179,52,13.41,53": "[1 2 3]", "name=%25": "[1]", "name=EAST&max=0.45": "[4]",
			"min=0.15&max=0.35": "[2 3]", "figure=count_car&min=0.5": "[]", "figure=count_car&max=0&name=_": "[1]",
		} {
			table := decoded[batches.Table](a.get(batchAPI(b) + "/photos?limit=1&" + query))
			if got := decoded[batches.Map](a.get(batchAPI(b) + "/map?" + query)).Numbers; fmt.Sprint(got) != want || query != "" && table.Total != len(got) {
				t.Errorf("%s puts %v on the map and %d in the table, want %s", query, got, table.Total, want)
			}
		}
		for _, query := range []string{"", "&only-figure=true"} {
			file := string(a.get(batchAPI(b) + "/hexagons.geojson?width=500&max=0.45" + query).ok())
			if !strings.Contains(file, `"photos":3`) || !strings.Contains(file, `"photos":1`) || !strings.Contains(file, `"share_vegetation":0.2`) || strings.Contains(file, "count_car") != (query == "") {
				t.Errorf("the hexagons are %s", file)
			}
		}
		for query, says := range map[string]string{"width=0": "from 5 m", "box=1,2": "west,south", "min=NaN": "a number", "figure=height": "share_CLASS"} {
			a.get(batchAPI(b)+"/hexagons.geojson?"+query).refused(400, says)
		}
	})
}

func TestABadSurveyIsRefusedBeforeAnyWork(t *testing.T) {
	a := startToy(t)
	for says, bad := range map[string]field{
		"places.csv: line 2":   {"metadata", "places.csv", []byte("id,lat,lon\n1,north,east")},
		"such as 2s":           {"every", "", []byte("often")},
		"write it as 2h, -90s": {"time-offset", "", []byte("2")},
	} {
		a.send("POST", "/api/v1/batches", append(streets(t, 1), bad)...).refused(400, says)
	}
	a.send("POST", "/api/v1/batches", field{"metadata", "places.csv", []byte(hedgeTable)}).refused(400, "send photos")
	if left := a.stored(); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAVideoGivesFramesWithTheirTimeAndPlace(t *testing.T) {
	file := filepath.Join(t.TempDir(), "drive.mp4")
	testenv.Video(t, file, 5, "-metadata", "creation_time=2024-05-31T14:00:10Z")
	long := filepath.Join(t.TempDir(), "long.mkv")
	testenv.Video(t, long, 1, "-vf", "setpts=2000*PTS", "-fps_mode", "passthrough")
	clip := field{"photo", "drive.mp4", readFile(t, file)}
	track := field{"metadata", "drive.gpx", []byte(`<gpx><trk><trkseg><trkpt lat="50" lon="8"><time>2024-05-31T12:00:00Z</time></trkpt>
		<trkpt lat="50.01" lon="8"><time>2024-05-31T12:01:40Z</time></trkpt></trkseg></trk></gpx>`)}
	byDistance, offset := field{"every", "", []byte("27.83m")}, field{"time-offset", "", []byte("2h")}
	a := startToy(t).working()
	frames := func(fields ...field) (text string) {
		for _, row := range a.rows(a.batch(fields...), "") {
			if text += row.Name + " " + row.Error; row.State == store.Done {
				text += row.Time[11:]
			}
			if row.State == store.Done && row.Latitude != nil {
				text += fmt.Sprintf(" %.5f %.0f°", *row.Latitude, *row.Heading)
			}
			text += "; "
		}
		return text
	}
	for _, c := range [][2]string{
		{frames(clip), "drive.mp4-00h00m00.000s.jpg 14:00:10+00:00; drive.mp4-00h00m02.000s.jpg 14:00:12+00:00; drive.mp4-00h00m04.000s.jpg 14:00:14+00:00; "},
		{frames(clip, track, byDistance, offset), "drive.mp4-00h00m00.000s.jpg 14:00:10 50.00100 0°; drive.mp4-00h00m02.500s.jpg 14:00:12 50.00125 0°; "},
		{frames(clip, track, byDistance), "drive.mp4 the video was taken at 2024-05-31 14:00:10 by the track's clock"},
		{frames(clip, byDistance), "drive.mp4 frames by distance need a GPX track"},
		{frames(field{"photo", "long.mkv", readFile(t, long)}, field{"every", "", []byte("0.01s")}), "long.mkv with this video there would be more frames than the limit"},
		{frames(field{"photo", "cut.mp4", clip.data[:500]}), "cut.mp4 the video is damaged"},
	} {
		if !strings.HasPrefix(c[0], c[1]) || strings.HasSuffix(c[1], "; ") && c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
