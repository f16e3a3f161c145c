package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"time"

	"streetcut/data/batch"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Figures are a photo's row in the summary.
type Figures struct {
	Width     int                `json:"width"`
	Height    int                `json:"height"`
	Time      string             `json:"time,omitempty"` // as the camera's clock showed it
	Latitude  *float64           `json:"latitude,omitempty"`
	Longitude *float64           `json:"longitude,omitempty"`
	Shares    map[string]float64 `json:"shares"`
	Counts    map[string]int     `json:"counts"`
	Corrected bool               `json:"corrected,omitempty"`
}

// batchResult is a photo on its way to the store.
type batchResult struct {
	store.BatchPhoto
	corrected bool
	ranks     []uint64
}

// makeResult segments a photo, and writes its result under a name that nothing else has.
func (q *Queue) makeResult(ctx context.Context, id string, p *batchResult, segment batch.Segment) error {
	return batch.Process(ctx, q.File(id, p.File), segment, func(r batch.Result) error {
		f := newFigures(r)
		f.Corrected = p.corrected
		text, err := json.Marshal(f)
		if err != nil {
			return err
		}
		p.State, p.Figures, p.ranks = store.Done, string(text), f.ranks(r)
		p.Result = fmt.Sprintf("results/%d-%s.zip", p.Number, store.NewID())
		return disk.Write(q.File(id, p.Result), func(w io.Writer) error { return batch.Pack(w, p.Name, r) })
	})
}

func newFigures(r batch.Result) Figures {
	result := export.NewResult(r.Segmentation)
	f := Figures{Width: r.Labels.W, Height: r.Labels.H, Shares: result.Shares, Counts: result.Counts()}
	if !r.Time.IsZero() {
		f.Time = r.Time.Format(time.DateTime)
	}
	if p := r.Position; p != nil {
		f.Latitude, f.Longitude = &p.Latitude, &p.Longitude
	}
	return f
}

// ranks holds the time, and then each class's share and count.
func (f Figures) ranks(r batch.Result) []uint64 {
	ranks := []uint64{uint64(max(0, r.Time.Unix()))}
	for _, class := range r.Classes {
		ranks = append(ranks, uint64(math.Round(1e9*f.Shares[class.Name])), uint64(f.Counts[class.Name]))
	}
	return ranks
}

// rankOf returns the place in ranks, from 1, of a column of summary.csv. That of the name is 0.
func rankOf(column string, classes scene.Classes) (int, error) {
	ranks := map[string]int{"": 0, "photo": 0, "time": 1}
	for i, class := range classes {
		ranks[export.SharePrefix+class.Name], ranks[export.CountPrefix+class.Name] = 2+2*i, 3+2*i
	}
	rank, ok := ranks[column]
	if !ok {
		return 0, fault.Malformed.Errorf("the photos cannot be sorted by %q: use photo, time, share_CLASS or count_CLASS", column)
	}
	return rank, nil
}
