package batches

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"streetcut/app/photos"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Row is one photo of a batch as clients get it.
type Row struct {
	ID     string      `json:"id"`
	Number int         `json:"number"`
	Name   string      `json:"name"`
	State  store.State `json:"state"`
	Error  string      `json:"error,omitempty"`
	*Figures
	Revision int `json:"revision"` // grows with every change to the result
}

// Figures are those of a photo that is done.
type Figures struct {
	Width         int                `json:"width"`
	Height        int                `json:"height"`
	Time          string             `json:"time,omitempty"` // as the camera's clock showed it
	Latitude      *float64           `json:"latitude,omitempty"`
	Longitude     *float64           `json:"longitude,omitempty"`
	Heading       *float64           `json:"heading,omitempty"`
	Projection    scene.Projection   `json:"projection"`
	SkyViewFactor *float64           `json:"skyViewFactor,omitempty"`
	Shares        map[string]float64 `json:"shares"`
	Counts        map[string]int     `json:"counts"`
	Corrected     bool               `json:"corrected,omitempty"`
}

func newRow(p store.Photo) Row {
	row := Row{ID: p.ID, Number: p.Number, Name: p.Name, State: p.State, Error: p.Error, Revision: p.Revision}
	if !p.State.Ended() {
		row.State = store.Queued
	}
	if p.State != store.Done {
		return row
	}
	row.Figures = &Figures{Width: p.Width, Height: p.Height, Shares: p.Shares, Counts: map[string]int{}, Corrected: p.Step().Corrected}
	maps.Copy(row.Counts, p.Counts)
	row.Time, row.Heading, row.Projection, row.SkyViewFactor = p.Clock(), p.Heading, cmp.Or(p.Projection, scene.Flat), p.SkyViewFactor
	if p.Position != nil {
		row.Latitude, row.Longitude = &p.Position.Latitude, &p.Position.Longitude
	}
	return row
}

// Query chooses a page of a batch's table.
type Query struct {
	Sort          string // a column of summary.csv, after "-" for descending
	Filter        store.Filter
	FailedOnly    bool
	Offset, Limit int
}

// Table is a page of a batch's photos.
type Table struct {
	Classes scene.Classes `json:"classes"`
	Total   int           `json:"total"` // on all pages
	Photos  []Row         `json:"photos"`
}

// Table returns the photos that a query chooses.
func (s *Batches) Table(ctx context.Context, b Batch, query Query) (Table, error) {
	table := Table{Classes: b.Spec.Classes, Total: b.Summary.Photos, Photos: []Row{}}
	columns := map[string]store.PhotoQuery{"": {}, "photo": {}, "time": {Order: store.ByTime}}
	columns[export.SkyView.Column] = store.PhotoQuery{Order: store.ByShare, Class: export.SkyView.Class}
	for label, class := range table.Classes {
		columns[export.SharePrefix+class.Name] = store.PhotoQuery{Order: store.ByShare, Class: label}
		columns[export.CountPrefix+class.Name] = store.PhotoQuery{Order: store.ByCount, Class: label}
	}
	column, descending := strings.CutPrefix(query.Sort, "-")
	chosen, known := columns[column]
	if !known {
		return table, fault.Malformed.Errorf("the photos cannot be sorted by %q: use photo, time, share_CLASS, count_CLASS or sky_view_factor", column)
	}
	chosen.Descending, chosen.Offset, chosen.Limit = descending, query.Offset, query.Limit
	if query.FailedOnly {
		chosen.State, table.Total = store.Failed, b.Summary.Failed
	} else if chosen.Filter = query.Filter; !chosen.Filter.IsZero() {
		var err error
		if table.Total, err = s.store.CountFiltered(ctx, b.ID, chosen.Filter); err != nil {
			return table, err
		}
	}
	found, err := s.store.TaskPhotos(ctx, b.ID, chosen)
	for _, p := range found {
		table.Photos = append(table.Photos, newRow(p))
	}
	return table, err
}

// Photo returns the photo that has a number, if it has a result.
func (s *Batches) Photo(ctx context.Context, b Batch, number int) (p store.Photo, err error) {
	found, err := s.store.TaskPhotos(ctx, b.ID, store.PhotoQuery{After: number - 1, Limit: 1})
	if err != nil || len(found) == 0 || found[0].Number != number {
		return p, cmp.Or(err, fault.NotFound.Errorf("photo %d of the batch does not exist", number))
	}
	return found[0], photos.Usable(found[0])
}

// Open puts a photo in the history, where it then stays when the batch is deleted.
func (s *Batches) Open(ctx context.Context, p store.Photo) error { return s.store.List(ctx, p.ID) }
