package places

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/testenv/sure"
)

func read(t testing.TB, texts ...string) *Places {
	t.Helper()
	p := new(Places)
	for _, text := range texts {
		file := filepath.Join(t.TempDir(), "metadata")
		sure.OK(t, os.WriteFile(file, []byte(text), 0o644))
		sure.OK(t, p.ReadFile(file))
	}
	return p
}

func describe(m photo.Meta) string {
	text := m.Clock()
	if m.Position != nil {
		text += fmt.Sprintf(" %.6g,%.6g", m.Position.Latitude, m.Position.Longitude)
	}
	if m.Heading != nil {
		text += fmt.Sprintf(" %.0f°", *m.Heading)
	}
	return strings.TrimSpace(text + " " + string(m.Projection))
}

const mapillary = "id,captured_at,compass_angle,is_pano,lon,lat\n9007199254740993,1622903415000,270.4,True,13.405,52.52\n9007199254740992,,-1,False,1,2\n"

func TestTablesAsTheyAreDownloadedAndSaved(t *testing.T) {
	const id, want = "9007199254740993.jpg", "2021-06-05 14:30:15+00:00 52.52,13.405 270° equirectangular"
	for _, c := range [][3]string{
		{mapillary, id, want},
		{mapillary, "images/batch_1/" + id, want},
		{mapillary, "9007199254740992.png", "2,1 flat"},
		{mapillary, "9007199254740994.jpg", ""},
		{"\ufeff" + strings.ReplaceAll(mapillary, "\n", "\r\n"), id, want},
		{strings.ReplaceAll(mapillary, "\n", "\r"), id, want},
		{sure.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(mapillary, ",", "\t"))), id, want},
		{"sep=;\nSurvey 2021\n\n" + strings.NewReplacer(",", ";", ".", ",", "True", "WAHR").Replace(strings.ToUpper(mapillary[:44])+mapillary[44:]) + ";;;;;\n", id, want},
		{mapillary + mapillary, id, want},
		{strings.Replace(mapillary, "993,", "993.0,", 1), id, want},
		{strings.Replace(mapillary, "\n9", "\n'9", 1), id, want},
		{"id,sequenceId,lat,lng,shotDate,heading,projection\n77,5,1.3,103.8,2019-05-01 12:00:01.000,-90,PLANE", "77.jpeg", "2019-05-01 12:00:01 1.3,103.8 270° flat"},
		{"panoid,lat,lon,year,month\n-Ab_c.d,1,2,2018.0,7.0", "-Ab_c.d.jpg", "2018-07-01 00:00:00 1,2"},
		{"File name, Latitude (deg), Longitude, Date, Time\nC:\\walk\\Straße.JPG, \"1,5\", −2, 03.04.2021, 9:05", "walk/straße.jpg", "2021-04-03 09:05:00 1.5,-2"},
		{"file,lat,lon,time\na,1,2,3/4/2021 1:05 PM\nb,1,2,3/14/21", "a.jpg", "2021-03-04 13:05:00 1,2"},
		{"file,lat,lon,time\na,0,0,2021-03-04T13:05:00-0330", "a.jpg", "2021-03-04 13:05:00-03:30"},
		{"file,lat,lon\nday/1.jpg,1,2\nnight/1.jpg,3,4", "survey/night/1.jpg", "3,4"},
		{"file,lat,lon\nday/1.jpg,1,2", "night/1.jpg", ""},
		{"file,lat,lon\n1.jpg,1,2\n1.png,3,4", "1.png", "3,4"},
		{"id,file,lat,lon\n1,2.jpg,1,2\n2,1.jpg,3,4", "1.jpg", "3,4"},
		{"SourceFile,DateTimeOriginal,GPSLatitude,GPSLongitude\n./walk/a.jpg,2021:03:04 13:05:00,1,2", "a.jpg", "2021-03-04 13:05:00 1,2"},
	} {
		if got := describe(read(t, c[0]).Locate(c[1], photo.Meta{})); got != c[2] {
			t.Errorf("%s has %q, want %q, in\n%s", c[1], got, c[2], c[0])
		}
	}
}

func TestARowsNumberIsNoPhotosName(t *testing.T) {
	for names, want := range map[string]string{"1.jpg 2.jpg 9.jpg": "|1,2|5,6|", "1.jpg 9.jpg": "1,2|5,6|"} {
		p, got := read(t, "id,file,lat,lon\n1,2.jpg,1,2\n2,3.jpg,3,4\n9,,5,6"), ""
		p.Settle(strings.Fields(names))
		for name := range strings.FieldsSeq(names) {
			got += describe(p.Locate(name, photo.Meta{})) + "|"
		}
		if got != want {
			t.Errorf("%s have %q, want %q", names, got, want)
		}
	}
}

func TestWhatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	for text, says := range map[string]string{
		"":                               "is empty",
		"lat,lon\n1,2":                   "it needs a column id",
		"id,lat,height\n1,2,3":           "the columns lat and lon",
		"id,lat,lon\n":                   "no rows",
		"PK\x03\x04":                     "save the table as CSV",
		"id,lat,lon\n9.0072E+15,1,2":     "line 2: the id 9.0072E+15 has lost digits",
		"id,lat,lon\n\n1,5820000,390000": `line 3: "5820000" and "390000" are no latitude`,
		"id,lat,lon\n1,52,5,13,4":        "line 2: it has 5 cells",
		"id,lat,lon\nStra\xdfe,1,2":      "UTF-8",
		"id,time\n1,01/02/2024":          "the day or the month first",
		"id,time\n1,2024-02-30":          `"2024-02-30" cannot be read`,
		"id,captured_at\n1,1.6229E+12":   "lost digits",
		"id,heading\n1,north":            "no angle",
		"id,is_pano\n1,perhaps":          "write true or false",
		`<gpx><rte><rtept lat="1" lon="2"/></rte></gpx>`: "no GPX track points with times",
		drive[:len(drive)-40]:                            "damaged in line 7",
	} {
		err := new(Places).Read([]byte(text))
		if sure.Refused(t, err, says); !fault.IsInput(err) {
			t.Errorf("%v is no fault of the input", err)
		}
	}
}

// drive goes 1113 m north in 100 s, and stands for 50 s. Later it crosses the 180th meridian.
const drive = `<?xml version="1.0" encoding="ISO-8859-1"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Stra` + "\xdf" + `e</name><trkseg>
<trkpt lat="50.00" lon="8"><time>2024-05-31T12:00:00Z</time></trkpt>
<trkpt lat="50.01" lon="8"><time>2024-05-31T14:01:40+02:00</time></trkpt>
<trkpt lat="50.01" lon="8.00001"><time>2024-05-31T12:02:30.000Z</time></trkpt></trkseg><trkseg>
<trkpt lat="1" lon="179.999"><time>2024-05-31T12:05:00Z</time></trkpt>
<trkpt lat="1" lon="-179.997"><time>2024-05-31T12:05:10Z</time></trkpt></trkseg></trk></gpx>`

var noon = time.Date(2024, 5, 31, 12, 0, 0, 0, time.UTC)

func TestATrackPlacesPhotosByTheirTime(t *testing.T) {
	p := read(t, drive)
	for _, c := range []struct {
		after, offset time.Duration
		zone, want    string
	}{
		{25 * time.Second, 0, "", "50.0025,8 0°"},
		{2*time.Hour + 25*time.Second, 0, "+02:00", "50.0025,8 0°"},
		{2*time.Hour + 55*time.Second, 30 * time.Second, "+02:00", "50.0025,8 0°"},
		{-5 * time.Hour, -5 * time.Hour, "", "50,8 0°"},
		{305 * time.Second, 0, "", "1,-179.999 90°"},
		{200 * time.Second, 0, "", "in a gap of the track"},
		{2 * time.Hour, 0, "", "1 of 1 photo found no place. a.jpg was taken at 2024-05-31 14:00:00 by the track's clock, and the track runs from 2024-05-31 12:00:00"},
	} {
		p.Offset = c.offset
		var missing Missing
		m := p.Locate("a.jpg", photo.Meta{Time: noon.Add(c.after), Offset: c.zone})
		missing.Add(p, "a.jpg", m)
		if got := describe(m) + missing.String(); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestATableOverrulesATrackAndATrackThePhoto(t *testing.T) {
	p := read(t, drive, "file,lat,lon,time\nrow,1,2,\ntimed,,,2024-05-31 12:00:50\ntwice,3,4,\ntwice,5,6,\ndated,,,2024-05-31")
	own := photo.Meta{Time: noon, Position: &photo.Position{Latitude: 7, Longitude: 7}, Heading: new(33.0)}
	for name, want := range map[string]string{"row": "12:00:00 1,2 33°", "timed": "12:00:50 50.005,8 33°", "other": "12:00:00 50,8 33°", "dated": "12:00:00 50,8 33°"} {
		if got := describe(p.Locate(name+".jpg", own)); !strings.HasSuffix(got, want) {
			t.Errorf("%s has %q, want %q", name, got, want)
		}
	}
	var missing Missing
	missing.Add(p, "twice.jpg", p.Locate("twice.jpg", photo.Meta{}))
	if got := missing.String(); !strings.Contains(got, "different positions in lines 4 and 5") {
		t.Errorf("got %q", got)
	}
}

func TestATrackThatMovesAPhotoFarIsReported(t *testing.T) {
	p := read(t, drive, "file,lat,lon\nrow,1,2")
	var moved Moved
	for name, after := range map[string]time.Duration{"near": time.Second, "far": 100 * time.Second, "row": 100 * time.Second, "off": time.Hour} {
		own := photo.Meta{Time: noon.Add(after), Position: &photo.Position{Latitude: 50, Longitude: 8}}
		moved.Add(p, name, own, p.Locate(name, own))
	}
	if got := moved.String(); !strings.Contains(got, "moved 1 photo over 100 m from the camera's own position, such as far by 1.1 km") {
		t.Errorf("got %q", got)
	}
}

func TestDistancesAreEvenAndStandingGivesNone(t *testing.T) {
	var seconds []float64
	read(t, drive).Track().Every(111.32, noon.Add(15*time.Second), noon.Add(4*time.Minute), func(when time.Time) bool {
		seconds = append(seconds, math.Round(10*when.Sub(noon).Seconds())/10)
		return true
	})
	if got := fmt.Sprint(seconds); got != "[15 25 35 45 55 65 75 85 95]" {
		t.Errorf("got %s", got)
	}
}

func TestOffsets(t *testing.T) {
	for text, want := range map[string]string{"": "0s", "2h": "2h0m0s", "-90s": "-1m30s", "+02:00": "2h0m0s", "-0330": "-3h30m0s", "0:00:07": "7s"} {
		if got := sure.Get(ParseOffset(text)).String(); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
	_, err := ParseOffset("2")
	sure.Refused(t, err, "write it as 2h")
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{mapillary, drive, "file;Date;Time;heading\na;3/14/21;1:05 PM;1,5"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var p Places
		if err := p.Read(text); err != nil && !fault.IsInput(err) {
			t.Fatal(err)
		}
		for _, name := range []string{"a.jpg", "9007199254740993.jpg"} {
			m := p.Locate(name, photo.Meta{Time: noon.Add(time.Second)})
			new(Missing).Add(&p, name, m)
			if m.Position != nil && !m.Position.IsOnEarth() || m.Heading != nil && !(*m.Heading >= 0 && *m.Heading < 360) || m.Time.Year() > 9999 {
				t.Errorf("%s has %s", name, describe(m))
			}
		}
		visits := 0
		p.Track().Every(10, noon, noon.Add(time.Hour), func(when time.Time) bool {
			if visits++; when.Before(noon) {
				t.Errorf("a frame is at %v", when)
			}
			return visits < 1000
		})
	})
}
