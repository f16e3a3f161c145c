package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"os"
	"strings"

	"streetcut/data/album"
	"streetcut/data/batch"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// BatchRow is one photo of a batch as clients get it.
type BatchRow struct {
	Number int         `json:"number"`
	Name   string      `json:"name"`
	State  store.State `json:"state"`
	Error  string      `json:"error,omitempty"`
	*Figures
	// Version changes with the photo's result.
	Version string `json:"-"`
}

// RowQuery chooses a page of a batch's table.
type RowQuery struct {
	Sort          string // a column of summary.csv, after "-" for descending
	FailedOnly    bool
	Offset, Limit int
}

// BatchTable is a page of a batch's photos.
type BatchTable struct {
	Classes scene.Classes `json:"classes"`
	Total   int           `json:"total"` // on all pages
	Photos  []BatchRow    `json:"photos"`
}

// BatchTable returns the photos that a query chooses.
func (q *Queue) BatchTable(ctx context.Context, b Batch, query RowQuery) (table BatchTable, err error) {
	table = BatchTable{Classes: b.Spec.Classes, Total: b.Summary.Photos, Photos: []BatchRow{}}
	column, descending := strings.CutPrefix(query.Sort, "-")
	chosen := store.PhotoQuery{Descending: descending, Offset: query.Offset, Limit: query.Limit}
	if chosen.Rank, err = rankOf(column, table.Classes); err != nil {
		return table, err
	}
	if query.FailedOnly {
		chosen.State, table.Total = store.Failed, b.Summary.Failed
	}
	photos, err := q.Store.BatchPhotos(ctx, b.ID, chosen)
	for _, p := range photos {
		row := BatchRow{Number: p.Number, Name: p.Name, State: p.State, Error: p.Error, Version: p.Step}
		if p.State == store.Done {
			err = errors.Join(err, json.Unmarshal([]byte(p.Figures), &row.Figures))
		} else if p.State != store.Failed {
			row.State = store.Queued
		}
		table.Photos = append(table.Photos, row)
	}
	return table, err
}

// BatchResults returns the results of the photos that are done, for export.
func (q *Queue) BatchResults(ctx context.Context, b Batch) batch.Packed {
	return batch.Packed{Classes: b.Spec.Classes, Each: func(visit func(stem, file string) error) error {
		return q.Store.EachBatchPhoto(ctx, b.ID, store.PhotoQuery{State: store.Done}, func(p store.BatchPhoto) error {
			return visit(p.Stem, q.File(b.ID, p.Result))
		})
	}}
}

// LinkPhoto notes that an entry of the album is a photo of a batch, and starts from its result.
func (q *Queue) LinkPhoto(ctx context.Context, id string, number int, e album.Entry) error {
	_, err := q.Store.Update(ctx, id, func(c *store.Change) error {
		p, err := c.Photo(ctx, number)
		if err != nil {
			return err
		}
		p.Entry, p.Step = e.ID, e.Step().File
		return c.SavePhoto(ctx, p, nil)
	})
	return err
}

// TakeCorrections replaces the results of the photos that have been changed in the album.
func (q *Queue) TakeCorrections(ctx context.Context, id string, a *album.Album) error {
	return q.Store.EachBatchPhoto(ctx, id, store.PhotoQuery{Opened: true}, func(p store.BatchPhoto) error {
		e, err := a.Entry(p.Entry)
		if errors.Is(err, store.ErrNotFound) {
			return nil // the batch keeps what it last took
		} else if err != nil || e.Step().File == p.Step {
			return err
		}
		r := &batchResult{BatchPhoto: p, corrected: e.Step().Corrected}
		r.Step = e.Step().File
		err = q.makeResult(ctx, id, r, func(_ context.Context, photo *image.RGBA) (*scene.Segmentation, error) {
			state, err := a.State(e)
			if err != nil {
				return nil, err
			}
			return pipeline.Enlarge(&state.Segmentation, pipeline.Working(photo), photo), nil
		})
		if err != nil {
			return err
		}
		var replaced store.BatchPhoto
		_, err = q.Store.Update(ctx, id, func(c *store.Change) (err error) {
			if replaced, err = c.Photo(ctx, p.Number); err != nil {
				return err
			}
			return c.SavePhoto(ctx, r.BatchPhoto, r.ranks)
		})
		if err == nil {
			_ = os.Remove(q.File(id, replaced.Result)) // it only frees space
		}
		return err
	})
}
