package places

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/photo"
)

// Missing counts the photos that have found no place.
type Missing struct {
	Photos, Unplaced int
	first            string // why the first has none
}

// Add counts a photo that has been located.
func (m *Missing) Add(p *Places, name string, located photo.Meta) {
	m.Photos++
	if located.Position != nil {
		return
	}
	if m.Unplaced++; m.Unplaced == 1 {
		m.first = name + " " + p.why(name, located)
	}
}

// String returns a sentence or two, or "" if all have a place.
func (m Missing) String() string {
	if m.Unplaced == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s found no place. %s.", m.Unplaced, english.Plural(m.Photos, "photo", "photos"), m.first)
}

func (p *Places) why(name string, m photo.Meta) string {
	switch row, conflict := p.row(name); {
	case conflict != nil:
		return fmt.Sprintf("has different positions in lines %d and %d", conflict[0], conflict[1])
	case len(p.track) > 0 && m.Time.IsZero():
		return "has no time to look up in the track"
	case len(p.track) > 0:
		return p.OffTrack(m)
	case row != photo.Meta{}:
		return "has no position in its row"
	}
	return "has no row with a position under its name or id"
}

// OffTrack says, after a name, why the track has no place for a time.
func (p *Places) OffTrack(m photo.Meta) string {
	taken, first, last := p.TrackTime(m), p.track[0].Time, p.track[len(p.track)-1].Time
	when := fmt.Sprintf("was taken at %s by the track's clock", taken.Format(time.DateTime))
	if taken.After(first) && taken.Before(last) {
		return when + ", in a gap of the track"
	}
	return fmt.Sprintf("%s, and the track runs from %s to %s UTC; if the clocks differ, give a time offset", when, first.Format(time.DateTime), last.Format(time.DateTime))
}
