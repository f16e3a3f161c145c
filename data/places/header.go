package places

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"streetcut/data/photo"
)

// The names of the columns that are read, in lower case and without signs, the best first.
var (
	keyNames       = strings.Fields("filename file photo image imagename filepath imagepath path sourcefile name id panoid imageid photoid origid uuid key")
	latitudeNames  = strings.Fields("lat latitude gpslatitude computedlat")
	longitudeNames = strings.Fields("lon lng long longitude gpslongitude computedlon")
	timeNames      = strings.Fields("capturedat shotdate datetimeoriginal datetime timestamp capturetime time date")
	headingNames   = strings.Fields("compassangle heading computedcompassangle bearing gpsimgdirection")
	panoramaNames  = strings.Fields("ispano projection cameratype")
)

// header has the positions of a table's columns, each kind by falling preference.
type header struct {
	keys, latitude, longitude, time, heading, panorama []int
	date, year, month                                  []int
	width                                              int
}

var unitInName = regexp.MustCompile(`\(.*\)|\[.*\]`)

func newHeader(cells []string) header {
	names := make([]string, len(cells))
	for i, cell := range cells {
		words := strings.FieldsFunc(unitInName.ReplaceAllString(cell, ""), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		names[i] = strings.ToLower(strings.Join(words, ""))
	}
	find := func(wanted ...string) (columns []int) {
		for _, name := range wanted {
			if i := slices.Index(names, name); i >= 0 {
				columns = append(columns, i)
			}
		}
		return columns
	}
	return header{
		find(keyNames...), find(latitudeNames...), find(longitudeNames...), find(timeNames...), find(headingNames...), find(panoramaNames...),
		find("date"), find("year"), find("month"), len(cells),
	}
}

// isUsable reports whether it names the photos and says something about them.
func (h header) isUsable() bool {
	return h.keys != nil && (h.latitude != nil && h.longitude != nil || h.latitude == nil && h.longitude == nil && len(h.time)+len(h.heading)+len(h.panorama) > 0)
}

// first returns the first cell of some columns that has a value, or "".
func first(cells []string, columns []int) string {
	for _, column := range columns {
		if !isBlank(cells[column]) {
			return cells[column]
		}
	}
	return ""
}

var clockAlone = regexp.MustCompile(`^\d\d?:\d\d`)

// timeOf puts together a time that stands in two columns.
func (h header) timeOf(cells []string) string {
	switch when, year, month := first(cells, h.time), first(cells, h.year), first(cells, h.month); {
	case clockAlone.MatchString(when):
		return strings.TrimSpace(first(cells, h.date) + " " + when)
	case when == "" && year != "" && month != "":
		return strings.TrimSuffix(year, ".0") + "-" + strings.TrimSuffix(month, ".0")
	default:
		return when
	}
}

func (h header) parse(cells []string, order dateOrder) (m photo.Meta, err error) {
	var positionErr, headingErr, projectionErr error
	m.Position, positionErr = parsePosition(first(cells, h.latitude), first(cells, h.longitude))
	m.Heading, headingErr = parseHeading(first(cells, h.heading))
	m.Projection, projectionErr = parseProjection(first(cells, h.panorama))
	if m.Time, m.Offset, err = parseTime(h.timeOf(cells), order); err != nil {
		err = fmt.Errorf("the time %.40q %w", h.timeOf(cells), err)
	}
	return m, cmp.Or(positionErr, err, headingErr, projectionErr)
}
