package export

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"streetcut/data/photo"
	"streetcut/pipeline/scene"
)

// The names of the summary's files.
const (
	SummaryName = "summary.csv"
	PointsName  = "summary.geojson"
)

// What comes before the name of a class in that of a column.
const (
	SharePrefix = "share_"
	CountPrefix = "count_"
)

// Line is what the summary says about one photo.
type Line struct {
	Name string
	photo.Meta
	Shares        map[string]float64
	Counts        map[string]int
	SkyViewFactor *float64
}

// Lines passes the line of each photo to add.
type Lines func(add func(Line) error) error

// Figure is a number that is measured in a photo.
type Figure struct {
	Column  string
	Class   int // its label
	IsCount bool
	// Of returns nil for a photo that has no such figure.
	Of func(Line) *float64
}

// SkyView is the one figure that is no class's, and that only some photos have.
var SkyView = Figure{"sky_view_factor", -1, false, func(l Line) *float64 { return l.SkyViewFactor }}

// Figures returns the share of each class, the count of each that has instances, and the sky view factor.
func Figures(classes scene.Classes) []Figure {
	var shares, counts []Figure
	for label, class := range classes {
		shares = append(shares, Figure{SharePrefix + class.Name, label, false, func(l Line) *float64 { return new(l.Shares[class.Name]) }})
		if class.HasInstances() {
			counts = append(counts, Figure{CountPrefix + class.Name, label, true, func(l Line) *float64 { return new(float64(l.Counts[class.Name])) }})
		}
	}
	return append(append(shares, counts...), SkyView)
}

// column is one of the summary's. Its cell is empty where a photo has no value.
type column struct {
	name   string
	isText bool
	cell   func(Line) string
}

func columns(classes scene.Classes) []column {
	coordinate := func(axis int) func(Line) string {
		return func(l Line) string {
			if l.Position == nil {
				return ""
			}
			return decimal(new(l.Position.Point()[axis]))
		}
	}
	all := []column{{"photo", true, func(l Line) string { return l.Name }}, {"time", true, Line.Clock}, {"latitude", false, coordinate(1)}, {"longitude", false, coordinate(0)}}
	for _, figure := range Figures(classes) {
		if figure.Column == SkyView.Column {
			all = append(all, column{"projection", true, func(l Line) string { return string(cmp.Or(l.Projection, scene.Flat)) }})
		}
		all = append(all, column{figure.Column, false, func(l Line) string {
			if figure.IsCount {
				return strconv.Itoa(int(*figure.Of(l)))
			}
			return decimal(figure.Of(l))
		}})
	}
	return append(all, column{"heading", false, func(l Line) string { return decimal(l.Heading) }})
}

// Summaries returns the table with a row for each photo, as CSV and as GeoJSON. Writing one calls lines.
func Summaries(classes scene.Classes, lines Lines) []File {
	all := columns(classes)
	return []File{
		{SummaryName, func(w io.Writer) error { return writeCSV(w, all, lines) }},
		{PointsName, func(w io.Writer) error { return writePoints(w, all, lines) }},
	}
}

func writeCSV(w io.Writer, columns []column, lines Lines) error {
	table, row := csv.NewWriter(w), make([]string, len(columns))
	for i, c := range columns {
		row[i] = c.name
	}
	if err := table.Write(row); err != nil {
		return err
	}
	err := lines(func(l Line) error {
		for i, c := range columns {
			if row[i] = c.cell(l); c.isText {
				row[i] = SpreadsheetText(row[i])
			}
		}
		return table.Write(row)
	})
	table.Flush()
	return cmp.Or(err, table.Error())
}

// writePoints keeps a photo without a place, as a feature without a geometry.
func writePoints(w io.Writer, columns []column, lines Lines) error {
	features := newCollection(w)
	return features.end(lines(func(l Line) error {
		var point orb.Geometry
		if l.Position != nil {
			point = l.Position.Point()
		}
		properties := make([]property, len(columns))
		for i, c := range columns {
			properties[i] = property{c.name, c.cell(l), c.isText}
		}
		return features.add(point, properties)
	}))
}

func decimal(x *float64) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', 6, 64)
}

// SpreadsheetText returns a cell that a spreadsheet shows as text: what would start a formula gets
// an apostrophe before it.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
