// Package places reads where and when photos were taken from a table or a GPX track. What is wrong with
// a file is a fault that names its line.
package places

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 256 << 20

// IsName reports whether a file is named like a table or a track.
func IsName(name string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".gpx"}, strings.ToLower(path.Ext(name)))
}

// Places holds any number of tables and tracks. Its zero value has none.
type Places struct {
	// Offset is how far the camera's clock is ahead of the tracks'. A time that names its zone is made UTC first.
	Offset time.Duration

	tables []table
	track  Track
}

// ReadFile adds a table or a track, which it tells apart by their content. Its faults do not name the file.
func (p *Places) ReadFile(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return fault.TooLarge.Errorf("the file is larger than the limit of %d MB for a table or a track", MaxBytes>>20)
	}
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, MaxBytes), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return err
	}
	return p.Read(text)
}

// Read is ReadFile for text in UTF-8.
func (p *Places) Read(text []byte) error {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("<")) {
		return p.track.read(text)
	}
	t, err := readTable(text)
	if err == nil {
		p.tables = append(p.tables, t)
	}
	return err
}

// Include adds the tables and tracks of others.
func (p *Places) Include(others *Places) {
	fixes := slices.Clone(others.track)
	for i := range fixes {
		fixes[i].segment += len(p.track)
	}
	p.tables = append(p.tables, others.tables...)
	p.track.add(fixes)
}

// Settle tells the tables the names of all photos. One that has some of them as file names then matches no others
// by its ids, which may only number its rows.
func (p *Places) Settle(names []string) {
	for _, t := range p.tables {
		t.settle(names)
	}
}

// IsEmpty reports whether nothing has been read.
func (p *Places) IsEmpty() bool { return len(p.tables) == 0 && len(p.track) == 0 }

// Track returns all tracks as one.
func (p *Places) Track() Track { return p.track }

// TrackTime returns when a photo was taken by the tracks' clock.
func (p *Places) TrackTime(m photo.Meta) time.Time {
	zone, _ := ParseOffset(m.Offset)
	return m.Time.Add(-zone - p.Offset)
}

// Locate returns what a photo says about itself, overruled by a track, and both by its row in a table.
func (p *Places) Locate(name string, m photo.Meta) photo.Meta {
	row, _ := p.row(name)
	isSameDay := row.Offset == "" && row.Time.Equal(m.Time.Truncate(24*time.Hour)) // a date alone says less than the photo's clock
	if !row.Time.IsZero() && !isSameDay {
		m.Time, m.Offset = row.Time, row.Offset
	}
	if !m.Time.IsZero() {
		position, course := p.track.At(p.TrackTime(m))
		m.Position, m.Heading = cmp.Or(position, m.Position), cmp.Or(m.Heading, course)
	}
	m.Position, m.Heading, m.Projection = cmp.Or(row.Position, m.Position), cmp.Or(row.Heading, m.Heading), cmp.Or(row.Projection, m.Projection)
	return m
}

// row returns what the rows for a photo say. Where they give it different positions, it returns none but two of their lines.
func (p *Places) row(name string) (merged photo.Meta, conflict []int) {
	var placed int // the line of the position
	for _, t := range p.tables {
		for _, r := range t.find(name) {
			switch {
			case r.Position == nil:
			case merged.Position == nil:
				merged.Position, placed = r.Position, r.line
			case *merged.Position != *r.Position:
				return photo.Meta{}, []int{placed, r.line}
			}
			if merged.Time.IsZero() {
				merged.Time, merged.Offset = r.Time, r.Offset
			}
			merged.Heading, merged.Projection = cmp.Or(merged.Heading, r.Heading), cmp.Or(merged.Projection, r.Projection)
		}
	}
	return merged, nil
}
