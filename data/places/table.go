package places

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

// row is a line of a table.
type row struct {
	photo.Meta
	line int
}

// table has an index for each column that names photos, by the name's stem.
type table []map[string][]entry

type entry struct {
	path     string // folded
	isLesser bool   // its row has a name in a better column
	*row
}

// fold returns the same text for all spellings of a path.
func fold(name string) string {
	return strings.TrimPrefix(path.Clean(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), `\`, "/")), "./")
}

// bare returns a path without the extension of a photo. An id may have a dot.
func bare(name string) string {
	if photo.IsName(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// find returns the rows of the first column that has a photo. Of a row's path and the photo's, one must end
// with the other, and those that are most alike count.
func (t table) find(name string) (rows []*row) {
	name = fold(name)
	stem, best := bare(name), 0
	endsWith := func(a, b string) bool { return a == b || strings.HasSuffix(a, b) && a[len(a)-len(b)-1] == '/' }
	for _, index := range t {
		for _, e := range index[path.Base(stem)] {
			other := bare(e.path)
			if !endsWith(stem, other) && !endsWith(other, stem) {
				continue
			}
			likeness := 2 * min(len(stem), len(other))
			if path.Base(e.path) == path.Base(name) {
				likeness++
			}
			if likeness > best {
				rows, best = nil, likeness
			}
			if likeness == best {
				rows = append(rows, e.row)
			}
		}
		if rows != nil {
			return rows
		}
	}
	return nil
}

// settle finds the best column that has any of the photos, and drops the rows' further names.
func (t table) settle(names []string) {
	for i := range len(t) - 1 {
		if !slices.ContainsFunc(names, func(name string) bool { return t[i:i+1].find(name) != nil }) {
			continue
		}
		for _, index := range t[i+1:] {
			for stem, entries := range index {
				index[stem] = slices.DeleteFunc(entries, func(e entry) bool { return e.isLesser })
			}
		}
		return
	}
}

// open returns a reader that stands after the header, with the separator that gives one. Titles may come before it.
func open(text []byte) (*csv.Reader, header, error) {
	const mostTitles = 20
	for _, separator := range ",;\t|" {
		r := csv.NewReader(bytes.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace, r.ReuseRecord = separator, -1, true, separator != '\t', true
		for range mostTitles {
			cells, err := r.Read()
			if err != nil {
				break
			}
			if h := newHeader(cells); h.isUsable() {
				return r, h, nil
			}
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, header{}, fault.Malformed.Errorf("the file is empty")
	}
	if bytes.HasPrefix(text, []byte("PK")) {
		return nil, header{}, fault.Unsupported.Errorf("the file is a workbook or a zip: save the table as CSV")
	}
	return nil, header{}, fault.Unsupported.Errorf("the file is no table of places: it needs a column id, panoid or filename, and the columns lat and lon")
}

// eachRecord visits the rows that are not empty, with their cells trimmed and as many as the header has.
func eachRecord(text []byte, visit func(h header, cells []string, line int) error) error {
	r, h, err := open(text)
	for err == nil {
		var cells []string
		if cells, err = r.Read(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fault.Malformed.Errorf("%w", err)
		}
		used := 0
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				used = i + 1
			}
		}
		line, _ := r.FieldPos(0)
		switch {
		case used > h.width:
			err = fmt.Errorf("it has %d cells, and the header %d; put quotes around values with %q", used, h.width, r.Comma)
		case used > 0:
			err = visit(h, append(cells, make([]string, max(0, h.width-len(cells)))...), line)
		}
		if err != nil {
			return fault.Malformed.Errorf("line %d: %w", line, err)
		}
	}
	return err
}

func readTable(text []byte) (t table, err error) {
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	order := unknownOrder
	err = eachRecord(text, func(h header, cells []string, _ int) error {
		order = cmp.Or(order, orderOf(h.timeOf(cells)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	err = eachRecord(text, func(h header, cells []string, line int) error {
		if isBlank(first(cells, h.keys)) || isBlank(h.timeOf(cells)) && isBlank(first(cells, slices.Concat(h.latitude, h.heading, h.panorama))) {
			return nil
		}
		if _, isNumber := parseNumber(first(cells, h.latitude)); !isNumber && newHeader(cells).isUsable() { // of a second table that was appended
			return nil
		}
		meta, err := h.parse(cells, order)
		return cmp.Or(err, t.add(h, cells, &row{meta, line}))
	})
	if err == nil && t == nil {
		err = fault.Malformed.Errorf("the table has no rows")
	}
	return t, err
}

// asText is how programs keep a long id from a spreadsheet, and what pandas makes of one in a column with gaps.
var asText = regexp.MustCompile(`^(?:'(.*)|="(.*)"|(\d+)\.0)$`)

func (t *table) add(h header, cells []string, r *row) error {
	for len(*t) < len(h.keys) {
		*t = append(*t, map[string][]entry{})
	}
	for i, column := range h.keys {
		key := cells[column]
		isLesser := key != first(cells, h.keys)
		switch {
		case key == "":
			continue
		case isLesser: // such a column may hold anything
		case rounded.MatchString(key):
			return fmt.Errorf("the id %s has lost digits in a spreadsheet; use the file as it was downloaded, or import that column as text", key)
		case !utf8.ValidString(key):
			return fmt.Errorf("the name %.40q is not in UTF-8; save the table as CSV UTF-8", key)
		}
		key = strings.Clone(fold(asText.ReplaceAllString(key, "$1$2$3"))) // so that the rest of the line is freed
		stem := path.Base(bare(key))
		(*t)[i][stem] = append((*t)[i][stem], entry{key, isLesser, r})
	}
	return nil
}
