package places

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/paulmach/orb/geo"

	"streetcut/data/photo"
)

// farFromOwn is the metres by which a camera's own position is seldom wrong.
const farFromOwn = 100

// Moved counts the photos that a track has put far from their own position, as it does when the clocks differ.
type Moved struct {
	Photos int
	first  string
}

// Add counts a photo by what it said about itself, and where it has been located.
func (m *Moved) Add(p *Places, name string, own, located photo.Meta) {
	if own.Position == nil {
		return
	}
	metres := geo.DistanceHaversine(own.Position.Point(), located.Position.Point())
	if row, _ := p.row(name); metres <= farFromOwn || row.Position != nil {
		return
	}
	if m.Photos++; m.Photos == 1 {
		m.first = name + " by " + humanize.SIWithDigits(metres, 1, "m")
	}
}

// String returns a sentence, or "" if none has been moved.
func (m Moved) String() string {
	if m.Photos == 0 {
		return ""
	}
	return fmt.Sprintf("The track has moved %s over %d m from the camera's own position, such as %s; if the clocks differ, give a time offset.",
		english.Plural(m.Photos, "photo", "photos"), farFromOwn, m.first)
}
