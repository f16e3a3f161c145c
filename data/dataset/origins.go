package dataset

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"streetcut/data/disk"
	"streetcut/data/export"
)

// Origin says who or what drew a label.
type Origin string

// The origins.
const (
	Proposed   Origin = "model-proposed"    // by a trained model, and accepted by a person
	FromClicks Origin = "model-from-clicks" // by Segment Anything, where a person clicked or dragged a box
	FromBox    Origin = "model-from-box"    // by Segment Anything, in a box of a data set
	ByPerson   Origin = "person"            // with the brush, or by correcting a model's
)

// Label is an instance of a photo, or with the id 0 all the other pixels of a class.
type Label struct {
	Class, ID int
	Origin    Origin
}

// originsFile lists the labels of a data set that streetcut wrote: photo, class, instance and origin.
const originsFile = "streetcut-origins.csv"

// OriginRows returns a photo's lines for OriginsFile.
func (l Labelled) OriginRows(photo string) []byte {
	var text bytes.Buffer
	rows := csv.NewWriter(&text)
	for _, label := range l.Origins { // writing to memory does not fail
		_ = rows.Write([]string{export.SpreadsheetText(photo), export.SpreadsheetText(l.Classes[label.Class].Name), strconv.Itoa(label.ID), string(label.Origin)})
	}
	rows.Flush()
	return text.Bytes()
}

// OriginsFile returns the table of some photos' OriginRows.
func OriginsFile(rows ...[]byte) export.File {
	return export.File{Name: originsFile, Write: disk.Bytes(append([]byte("photo,class,instance,origin\n"), slices.Concat(rows...)...))}
}

// countOrigins looks only for the words, so that it does not matter how a spreadsheet has saved the table.
func (f *folder) countOrigins() map[Origin]int {
	counts := map[Origin]int{}
	for _, name := range f.named(originsFile) {
		text, _ := f.text(name) // if it cannot be read, the origins are unknown
		for _, line := range lines(string(text)) {
			line = strings.TrimRight(line, "\" \t,;")
			if origin := Origin(strings.TrimSpace(line[strings.LastIndexAny(line, "\"\t,;")+1:])); phrases[origin] != "" {
				counts[origin]++
			}
		}
	}
	return counts
}

var phrases = map[Origin]string{
	Proposed: "proposed by a model", FromClicks: "drawn by Segment Anything from clicks",
	FromBox: "drawn by Segment Anything from boxes", ByPerson: "painted or corrected by a person",
}

// DescribeOrigins says in a sentence how many labels have each origin. It is empty if none is known.
func DescribeOrigins(counts map[Origin]int) string {
	var parts []string
	for _, origin := range []Origin{FromClicks, FromBox, Proposed, ByPerson} {
		if counts[origin] > 0 {
			parts = append(parts, fmt.Sprint(humanize.Comma(int64(counts[origin])), " ", phrases[origin]))
		}
	}
	switch {
	case len(parts) == 0:
		return ""
	case len(parts) == 1 && counts[ByPerson] > 0:
		return "Labels: " + parts[0] + "."
	}
	return "Model-labelled: " + strings.Join(parts, "; ") + "."
}
