package places

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// blanks are what programs write for no value.
var blanks = []string{"", "-", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none"}

func isBlank(cell string) bool {
	return len(cell) < 5 && slices.Contains(blanks, strings.ToLower(cell))
}

var numberSigns = strings.NewReplacer(",", ".", "−", "-", "°", "")

// parseNumber takes a decimal comma too. No value that is read here has thousands.
func parseNumber(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(numberSigns.Replace(cell), 64)
	return x, err == nil && !math.IsInf(x, 0) && !math.IsNaN(x)
}

// parsePosition returns nil for none, and for the zeros of a receiver without a fix.
func parsePosition(latitude, longitude string) (*photo.Position, error) {
	if isBlank(latitude) || isBlank(longitude) {
		return nil, nil
	}
	north, isNorth := parseNumber(latitude)
	east, isEast := parseNumber(longitude)
	switch position := (photo.Position{Latitude: north, Longitude: east}); {
	case !isNorth || !isEast || !position.IsOnEarth():
		return nil, fmt.Errorf("%.40q and %.40q are no latitude and longitude; give them in decimal degrees, such as 52.52 and 13.405", latitude, longitude)
	case position != photo.Position{}:
		return &position, nil
	}
	return nil, nil
}

// parseHeading takes −1, which Mapillary writes, for none.
func parseHeading(cell string) (*float64, error) {
	degrees, ok := parseNumber(cell)
	switch {
	case isBlank(cell) || degrees == -1:
		return nil, nil
	case !ok || math.Abs(degrees) > 720:
		return nil, fmt.Errorf("the heading %.40q is no angle in degrees", cell)
	}
	return photo.Heading(degrees), nil
}

// parseProjection reads a truth value as spreadsheets in some languages write it, or a kind of camera.
func parseProjection(cell string) (scene.Projection, error) {
	switch cell = strings.ToLower(cell); {
	case isBlank(cell):
		return "", nil
	case slices.Contains(strings.Fields("true t yes y 1 1.0 wahr vrai verdadero vero waar equirectangular spherical sphere"), cell):
		return scene.Equirectangular, nil
	case slices.Contains(strings.Fields("false f no n 0 0.0 falsch faux falso onwaar flat plane perspective fisheye brown"), cell):
		return scene.Flat, nil
	}
	return "", fmt.Errorf("%.40q does not say whether the photo is a panorama; write true or false", cell)
}

// dateOrder says how a table writes dates such as 01/02/2024.
type dateOrder int

const (
	unknownOrder dateOrder = iota
	dayFirst
	monthFirst
)

const clockPattern = `(?:(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? *([AP]M)?)? *(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$`

var (
	yearFirst = regexp.MustCompile(`^(\d{4})[-/:.](\d\d?)(?:[-/:.](\d\d?))?` + clockPattern)
	yearLast  = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)` + clockPattern)
	errNoTime = errors.New("cannot be read; write it as 2024-05-31 14:30:00")
)

// orderOf returns what one date shows.
func orderOf(cell string) dateOrder {
	parts := yearLast.FindStringSubmatch(strings.ToUpper(cell))
	switch {
	case parts == nil:
	case whole(parts[2]) > 12:
		return monthFirst
	case whole(parts[1]) > 12 || cell[len(parts[1])] == '.':
		return dayFirst
	}
	return unknownOrder
}

func whole(digits string) int {
	n, _ := strconv.Atoi(digits) // 0 for none
	return n
}

// parseTime returns a time as photo.Meta has it. A month alone gives its first day.
func parseTime(cell string, order dateOrder) (clock time.Time, offset string, err error) {
	if isBlank(cell) {
		return clock, "", nil
	}
	if number, ok := parseNumber(cell); ok {
		return parseEpoch(cell, number)
	}
	cell = strings.ToUpper(cell)
	parts := yearFirst.FindStringSubmatch(cell)
	if parts == nil {
		if parts = yearLast.FindStringSubmatch(cell); parts == nil {
			return clock, "", errNoTime
		}
		if order == unknownOrder && whole(parts[1]) != whole(parts[2]) {
			return clock, "", errors.New("may have the day or the month first; write it as 2024-05-31 14:30:00")
		}
		if order == monthFirst {
			parts[1], parts[2] = parts[2], parts[1]
		}
		parts[1], parts[3] = "20"[:4-len(parts[3])]+parts[3], parts[1]
	}
	hour := whole(parts[4])
	if half := parts[8]; half != "" {
		hour = hour%12 + 12*strings.Count(half, "P")
	}
	clock, err = time.Parse("2006 1 2 15 4 5", fmt.Sprintf("%s %s %s %d %d %d.%s0", parts[1], parts[2], cmp.Or(parts[3], "1"), hour, whole(parts[5]), whole(parts[6]), parts[7]))
	if err != nil {
		return clock, "", errNoTime
	}
	if parts[9] != "" {
		zone, _ := ParseOffset(parts[9]) // 0 for a name
		offset = time.Time{}.In(time.FixedZone("", int(zone.Seconds()))).Format("-07:00")
	}
	return clock, offset, nil
}

// UTC is the Offset of a photo.Meta whose time is in it.
const UTC = "+00:00"

// parseEpoch reads the seconds or milliseconds since 1970, or a year alone.
func parseEpoch(cell string, number float64) (time.Time, string, error) {
	switch {
	case isRounded(cell):
		return time.Time{}, "", errors.New("has lost digits in a spreadsheet; use the file as it was downloaded, or import that column as text")
	case number >= 1900 && number < 2200 && len(cell) == 4:
		return time.Date(int(number), 1, 1, 0, 0, 0, 0, time.UTC), "", nil
	case number >= 1e8 && number < 1e10:
		number *= 1000
	case number < 1e11 || number >= 1e13:
		return time.Time{}, "", errNoTime
	}
	return time.UnixMilli(int64(math.Round(number))).UTC(), UTC, nil
}

var rounded = regexp.MustCompile(`^\d(?:[.,](\d*))?[eE]\+(\d\d)$`)

// isRounded reports whether a whole number is written like 1.23457E+15, with fewer digits than it had.
func isRounded(cell string) bool {
	parts := rounded.FindStringSubmatch(cell)
	return parts != nil && len(parts[1]) < min(whole(parts[2]), 9)
}

var clockOffset = regexp.MustCompile(`^([-+]?)(\d\d?):(\d\d)(?::(\d\d))?$|^([-+])(\d\d)(\d\d)?$`)

// ParseOffset reads a difference of clocks, such as 2h, -1h30m15s or +02:00.
func ParseOffset(text string) (time.Duration, error) {
	spelled := cmp.Or(strings.TrimSpace(text), "0")
	if parts := clockOffset.FindStringSubmatch(spelled); parts != nil {
		spelled = fmt.Sprintf("%s%dh%dm%ds", parts[1]+parts[5], whole(parts[2]+parts[6]), whole(parts[3]+parts[7]), whole(parts[4]))
	}
	offset, err := time.ParseDuration(spelled)
	if err != nil {
		return 0, fault.Malformed.Errorf("the time offset is %.40q; write it as 2h, -90s or +02:00", text)
	}
	return offset, nil
}
