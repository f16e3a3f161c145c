package photo

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/bep/imagemeta"
	"github.com/paulmach/orb"

	"streetcut/pipeline/scene"
)

// Meta says when, where and how a photo was taken.
type Meta struct {
	Time       time.Time        // as the camera's clock showed it, whatever its location says; zero if unknown
	Offset     string           `json:",omitempty"` // of that clock from UTC, such as +02:00; empty if unknown
	Position   *Position        // nil if unknown
	Heading    *float64         `json:",omitempty"` // of the photo's middle, in degrees clockwise from north; nil if unknown
	Projection scene.Projection `json:",omitempty"`
}

// Clock returns the time as tables show it, or "".
func (m Meta) Clock() string {
	if m.Time.IsZero() {
		return ""
	}
	return m.Time.Format(time.DateTime) + m.Offset
}

// OverruledBy returns another time, place and heading, unless that is nil, with the projection that m has.
func (m Meta) OverruledBy(other *Meta) Meta {
	overruled := *cmp.Or(other, &m)
	overruled.Projection = m.Projection
	return overruled
}

// Position is a place in degrees, north and east positive.
type Position struct{ Latitude, Longitude float64 }

// Point returns the longitude and the latitude.
func (p Position) Point() orb.Point { return orb.Point{p.Longitude, p.Latitude} }

// IsOnEarth reports whether both are in range.
func (p Position) IsOnEarth() bool { return math.Abs(p.Latitude) <= 90 && math.Abs(p.Longitude) <= 180 }

// Heading returns an angle as one from 0 up to 360, or nil if it is no number.
func Heading(degrees float64) *float64 {
	if degrees = math.Mod(math.Mod(degrees, 360)+360, 360); math.IsNaN(degrees) {
		return nil
	}
	return &degrees
}

// readEXIF fills in whatever can be read: like a browser, it takes damaged EXIF data for absent.
func (h *Header) readEXIF(src Source) {
	container, ok := exifContainers[h.Format]
	if !ok {
		return
	}
	defer func() { _ = recover() }() // the getters of Tags panic on a value of the wrong type
	var tags imagemeta.Tags
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: fromStart(src), ImageFormat: container, Sources: imagemeta.EXIF,
		HandleTag: func(tag imagemeta.TagInfo) error { tags.Add(tag); return nil },
	})
	exif := tags.EXIF()
	if code, ok := exif["Orientation"].Value.(uint16); ok && int(code) < len(exifOrientations) {
		h.orientation = exifOrientations[code]
	}
	h.planar = exif["PlanarConfiguration"].Value == any(uint16(2))
	text := func(tag string) string {
		value, _ := exif[tag].Value.(string)
		return strings.TrimSpace(value)
	}
	if h.Time, h.Offset = parseTime(text("DateTimeOriginal"), text("OffsetTimeOriginal")); h.Time.IsZero() {
		h.Time, h.Offset = parseTime(cmp.Or(text("DateTime"), text("ModifyDate")), text("OffsetTime"))
	}
	// A camera without a fix writes zeros, or the status V.
	lat, long, err := tags.GetLatLong()
	position := Position{lat, long}
	if err == nil && text("GPSStatus") != "V" && position != (Position{}) && position.IsOnEarth() {
		h.Position = &position
	}
	if direction, ok := exif["GPSImgDirection"].Value.(interface{ Float64() float64 }); ok {
		h.Heading = Heading(direction.Float64())
	}
}

var (
	exifTime   = regexp.MustCompile(`^(\d{4})[-:/](\d\d)[-:/](\d\d)[ T](\d\d:\d\d:\d\d)`)
	exifOffset = regexp.MustCompile(`[-+]\d\d:\d\d$`)
)

// parseTime returns zero for what is no time. The offset may be in either text.
func parseTime(clock, offset string) (time.Time, string) {
	taken, err := time.Parse(time.DateTime, exifTime.ReplaceAllString(exifTime.FindString(clock), "$1-$2-$3 $4"))
	if err != nil {
		return time.Time{}, ""
	}
	return taken, cmp.Or(exifOffset.FindString(offset), exifOffset.FindString(clock))
}
