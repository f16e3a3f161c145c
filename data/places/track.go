package places

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paulmach/orb/geo"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

// Fix is a point of a track.
type Fix struct {
	photo.Position
	Time    time.Time // in UTC
	segment int
}

// Track holds fixes by their time.
type Track []Fix

const (
	// longestGap is the most time between two fixes across which a place is interpolated, unless the receiver stood still.
	longestGap  = 10 * time.Minute
	stillWithin = 25 // metres
	// slack is how long before or after a stretch its nearest fix still gives the place.
	slack = 2 * time.Second
)

// read adds the track points of a GPX file.
func (t *Track) read(text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, nil))) // only numbers and times are read, which are ASCII
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	decoder.Strict = false
	var fixes Track
	for segment := len(*t); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		start, _ := token.(xml.StartElement)
		var fix Fix
		switch start.Name.Local {
		case "trkseg":
			segment = len(*t) + len(fixes)
		case "trkpt":
			fix, err = readFix(decoder, start)
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return fault.Malformed.Errorf("the track is damaged in line %d: %w", line, err)
		}
		if fix.segment = segment; !fix.Time.IsZero() && fix.Position != (photo.Position{}) {
			fixes = append(fixes, fix)
		}
	}
	if len(fixes) == 0 {
		return fault.Unsupported.Errorf("the file has no GPX track points with times; a planned route has none, so use the recorded track")
	}
	t.add(fixes)
	return nil
}

func (t *Track) add(fixes Track) {
	*t = append(*t, fixes...)
	slices.SortStableFunc(*t, func(a, b Fix) int { return a.Time.Compare(b.Time) })
}

func readFix(decoder *xml.Decoder, start xml.StartElement) (fix Fix, err error) {
	var point struct {
		Latitude  string `xml:"lat,attr"`
		Longitude string `xml:"lon,attr"`
		Time      string `xml:"time"`
	}
	if err := decoder.DecodeElement(&point, &start); err != nil {
		return fix, err
	}
	position, err := parsePosition(strings.TrimSpace(point.Latitude), strings.TrimSpace(point.Longitude))
	if err != nil || position == nil {
		return fix, err
	}
	clock, offset, err := parseTime(strings.TrimSpace(point.Time), unknownOrder)
	if err != nil {
		return fix, errors.New("the time " + strconv.Quote(point.Time) + " " + err.Error())
	}
	zone, _ := ParseOffset(offset)
	return Fix{Position: *position, Time: clock.Add(-zone)}, nil
}

// joined reports whether the way from fix i to the next is known.
func (t Track) joined(i int) bool {
	if i < 0 || i+1 >= len(t) {
		return false
	}
	return t[i].segment == t[i+1].segment && t[i+1].Time.Sub(t[i].Time) <= longestGap || t.length(i) <= stillWithin
}

// length returns the metres from fix i to the next.
func (t Track) length(i int) float64 { return geo.DistanceHaversine(t[i].Point(), t[i+1].Point()) }

// At returns the place at a time, and the direction of travel there. Each is nil if it is not known.
func (t Track) At(when time.Time) (position *photo.Position, course *float64) {
	next, _ := slices.BinarySearchFunc(t, when, func(f Fix, when time.Time) int { return f.Time.Compare(when) })
	switch {
	case t.joined(next - 1):
		from, to := t[next-1], t[next]
		share := float64(when.Sub(from.Time)) / float64(to.Time.Sub(from.Time))
		east := *photo.Heading(to.Longitude - from.Longitude + 180) - 180 // the short way round
		longitude := *photo.Heading(from.Longitude + share*east + 180) - 180
		return &photo.Position{Latitude: from.Latitude + share*(to.Latitude-from.Latitude), Longitude: longitude}, t.course(next - 1)
	case next < len(t) && t[next].Time.Sub(when) <= slack:
		return new(t[next].Position), t.course(next)
	case next > 0 && when.Sub(t[next-1].Time) <= slack:
		return new(t[next-1].Position), t.course(next - 2)
	}
	return nil, nil
}

// course returns the direction from fix i to the next, if they are far enough apart to tell.
func (t Track) course(i int) *float64 {
	const shortest = 0.5 // metres
	if !t.joined(i) || t.length(i) < shortest {
		return nil
	}
	return photo.Heading(geo.Bearing(t[i].Point(), t[i+1].Point()))
}

// Every visits the times from one up to another at which the track has gone some metres further, until visit returns false.
func (t Track) Every(metres float64, from, to time.Time, visit func(time.Time) bool) {
	// A receiver that stands still wanders. Steps count once they lead this far from the last fix that did.
	wander := min(metres/2, 3)
	var ahead float64 // to the next visit
	for i, anchor := 0, 0; i+1 < len(t); i++ {
		if !t.joined(i) {
			anchor, ahead = i+1, 0
			continue
		}
		if !t[i+1].Time.After(from) {
			anchor = i + 1
			continue
		}
		length := geo.DistanceHaversine(t[anchor].Point(), t[i+1].Point())
		if length < wander && ahead > 0 {
			continue
		}
		start, span := t[anchor].Time, t[i+1].Time.Sub(t[anchor].Time)
		if anchor < i { // it may have stood for long, so all of the way is put in the last step
			start, span = t[i].Time, t[i+1].Time.Sub(t[i].Time)
		}
		if start.Before(from) {
			length, start, span = length*float64(t[i+1].Time.Sub(from))/float64(span), from, t[i+1].Time.Sub(from)
		}
		for ; ahead <= length; ahead += metres {
			when := start.Add(time.Duration(ahead / max(length, 1e-9) * float64(span)))
			if when.After(to) || !visit(when) {
				return
			}
		}
		anchor, ahead = i+1, ahead-length
	}
}
