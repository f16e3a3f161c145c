package video

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"streetcut/pipeline/fault"
)

// Spacing says how far apart frames are taken: by time, or else by distance. With neither, videos are left out.
type Spacing struct {
	Time   time.Duration
	Metres float64
}

// DefaultSpacing is what an empty text stands for.
const DefaultSpacing = "2s"

var spacing = regexp.MustCompile(`^(\d*[.,]?\d+) *(s|min|m|km)$`)

// ParseSpacing reads one such as 2s, 1min, 10m or 0.5km, or "none".
func ParseSpacing(text string) (s Spacing, err error) {
	spelled := strings.ToLower(cmp.Or(strings.TrimSpace(text), DefaultSpacing))
	if spelled == "none" {
		return s, nil
	}
	if parts := spacing.FindStringSubmatch(spelled); parts != nil {
		amount, _ := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64) // too many digits give +Inf
		seconds := min(amount, 1e6) * map[string]float64{"s": 1, "min": 60}[parts[2]]
		s = Spacing{time.Duration(seconds * float64(time.Second)), min(amount, 1e6) * map[string]float64{"m": 1, "km": 1000}[parts[2]]}
	}
	if s.Time < 10*time.Millisecond && s.Metres < 0.1 {
		return Spacing{}, fault.Malformed.Errorf("every is %.40q; give a time such as 2s or 1min, a distance along a track such as 10m, or none", text)
	}
	return s, nil
}
