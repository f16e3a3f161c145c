package export

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"streetcut/data/photo"
	"streetcut/pipeline/scene"
)

// SummaryName is the name of the summary's file.
const SummaryName = "summary.csv"

// What comes before the name of a class in that of a column.
const (
	SharePrefix = "share_"
	CountPrefix = "count_"
)

// Summary writes a table with a row per photo: its name, time and position, the share of each class,
// and the count of each kind of instance. It is not safe for concurrent use.
type Summary struct {
	table   *csv.Writer
	classes scene.Classes
}

// NewSummary writes the header.
func NewSummary(w io.Writer, classes scene.Classes) (*Summary, error) {
	s := &Summary{csv.NewWriter(w), classes}
	columns := s.columns(func(class string) string { return SharePrefix + class }, func(class string) string { return CountPrefix + class })
	return s, s.write(append([]string{"photo", "time", "latitude", "longitude"}, columns...))
}

// Add writes one photo's row.
func (s *Summary) Add(name string, meta photo.Meta, shares map[string]float64, counts map[string]int) error {
	row := []string{SpreadsheetText(name), meta.Clock(), "", ""}
	if p := meta.Position; p != nil {
		row[2], row[3] = decimal(p.Latitude), decimal(p.Longitude)
	}
	return s.write(append(row, s.columns(
		func(class string) string { return decimal(shares[class]) },
		func(class string) string { return strconv.Itoa(counts[class]) },
	)...))
}

func (s *Summary) columns(share, count func(class string) string) []string {
	var shares, counts []string
	for _, class := range s.classes {
		shares = append(shares, share(class.Name))
		if class.HasInstances() {
			counts = append(counts, count(class.Name))
		}
	}
	return append(shares, counts...)
}

func (s *Summary) write(row []string) error { return s.table.WriteAll([][]string{row}) }

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', 6, 64) }

// SpreadsheetText returns a cell that a spreadsheet shows as text: what would start a formula gets
// an apostrophe before it.
func SpreadsheetText(text string) string {
	if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
