package photo

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/bep/imagemeta"
)

// Meta is what a photo's EXIF data says about when and where it was taken.
type Meta struct {
	Time     time.Time // as the camera's clock showed it, whatever its location says; zero if unknown
	Offset   string    `json:",omitempty"` // of that clock from UTC, such as +02:00; empty if unknown
	Position *Position // nil if unknown
}

// Clock returns the time as tables show it, or "".
func (m Meta) Clock() string {
	if m.Time.IsZero() {
		return ""
	}
	return m.Time.Format(time.DateTime) + m.Offset
}

// Position is a place in degrees, north and east positive.
type Position struct{ Latitude, Longitude float64 }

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
	if err == nil && text("GPSStatus") != "V" && (lat != 0 || long != 0) && math.Abs(lat) <= 90 && math.Abs(long) <= 180 {
		h.Position = &Position{lat, long}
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
