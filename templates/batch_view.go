package templates

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"streetcut/app/batches"
	"streetcut/data/export"
	"streetcut/pipeline/scene"
)

// BatchView is one page of a batch's table.
type BatchView struct {
	batches.Batch
	Query  batches.Query
	Table  batches.Table
	Model  string // its name
	Counts bool   // shows the instances, time and place, and not the shares
	// Options are those of the page's address. Its links keep the filter's and the map's.
	Options url.Values
	BaseMap batches.BaseMap
}

func (v BatchView) address() string {
	query := url.Values{"limit": {strconv.Itoa(v.Query.Limit)}}
	for _, kept := range []string{"name", "box", "figure", "min", "max", "width"} {
		if v.Options.Has(kept) {
			query.Set(kept, v.Options.Get(kept))
		}
	}
	if v.Query.Sort != "" {
		query.Set("sort", v.Query.Sort)
	}
	if v.Query.Offset > 0 {
		query.Set("offset", strconv.Itoa(v.Query.Offset))
	}
	if v.Query.FailedOnly {
		query.Set("failed", "true")
	}
	if v.Counts {
		query.Set("show", "counts")
	}
	return "/batches/" + v.ID + "?" + query.Encode()
}

func (v BatchView) showing(counts, failedOnly bool) string {
	if failedOnly != v.Query.FailedOnly {
		v.Query.Offset = 0
	}
	v.Counts, v.Query.FailedOnly = counts, failedOnly
	return v.address()
}

func (v BatchView) from(offset int) string {
	v.Query.Offset = max(offset, 0)
	return v.address()
}

// order says how the table is sorted by a column, as aria-sort does.
func (v BatchView) order(column string) string {
	switch cmp.Or(v.Query.Sort, "photo") {
	case column:
		return "ascending"
	case "-" + column:
		return "descending"
	}
	return "none"
}

// sortedBy turns the order round if it is by this column. A figure starts with the greatest.
func (v BatchView) sortedBy(column string) string {
	order := v.order(column)
	if order == "ascending" || order == "none" && strings.Contains(column, "_") {
		column = "-" + column
	}
	v.Query.Sort = column
	return v.from(0)
}

// columns returns the classes that have one, and what starts its name.
func (v BatchView) columns() (classes scene.Classes, prefix string) {
	if !v.Counts {
		return v.Table.Classes, export.SharePrefix
	}
	for _, class := range v.Table.Classes {
		if class.HasInstances() {
			classes = append(classes, class)
		}
	}
	return classes, export.CountPrefix
}

func (v BatchView) photoAPI(row batches.Row) string {
	return fmt.Sprintf("%s/photos/%d", taskAPI(v.Task), row.Number)
}

// shareTint shades a cell by its share, so that the eye finds the large ones.
func shareTint(share float64) string {
	if share < 0.0005 {
		return "nothing"
	}
	return fmt.Sprint("tint-", min(4, int(share*10+0.5)))
}

func positionOf(row batches.Row) string {
	if row.Latitude == nil {
		return "–"
	}
	return fmt.Sprintf("%.5f, %.5f", *row.Latitude, *row.Longitude)
}

func batchOutcome(s batches.Summary) string {
	if s.Photos == 0 {
		return "The photos have not been listed yet"
	}
	text := withCommas(s.Done) + " of " + withCommas(s.Photos) + " segmented"
	if s.Failed > 0 {
		text += ", " + withCommas(s.Failed) + " failed"
	}
	return text
}

var hexagonWidths = []int{10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 100_000}

func distance(metres int) string { return humanize.SI(float64(metres), "m") }

func (v BatchView) titleOf(f export.Figure) string {
	switch {
	case f.Class == export.SkyView.Class:
		return "Sky view factor"
	case f.IsCount:
		return "Count of " + v.Spec.Classes[f.Class].Name
	}
	return "Share of " + v.Spec.Classes[f.Class].Name
}

// passing says how many photos the filter lets through, if it holds any back.
func (v BatchView) passing() string {
	if v.Query.Filter.IsZero() || v.Query.FailedOnly {
		return ""
	}
	return withCommas(v.Table.Total) + " of " + counted(v.Summary.Photos, "photo", "photos")
}

// showsSkyView reports whether the table has a column for it.
func (v BatchView) showsSkyView() bool {
	return !v.Counts && slices.ContainsFunc(v.Table.Photos, func(row batches.Row) bool { return row.Figures != nil && row.SkyViewFactor != nil })
}

func skyViewOf(row batches.Row) string {
	if row.SkyViewFactor == nil {
		return "–"
	}
	return fmt.Sprintf("%.2f", *row.SkyViewFactor)
}
