// Package labelling has the data sets that begin as unlabelled photos: their photos, classes, proposals
// and downloads. Each photo is labelled through package photos.
package labelling

import (
	"cmp"
	"context"
	"slices"

	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/models"
	"streetcut/app/photos"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/store"
)

// Labelling is safe for concurrent use.
type Labelling struct {
	queue    *queue.Queue
	store    *store.Store
	engine   *engine.Engine
	models   *models.Models
	datasets *datasets.Datasets
	photos   *photos.Photos
}

// New returns the datasets.Labeller.
func New(q *queue.Queue, e *engine.Engine, m *models.Models, d *datasets.Datasets, p *photos.Photos) *Labelling {
	return &Labelling{q, q.Store, e, m, d, p}
}

// Get returns a data set if it is labelled here.
func (s *Labelling) Get(ctx context.Context, id string) (datasets.Dataset, error) {
	d, err := s.datasets.Get(ctx, id)
	if err == nil && !d.Spec.Labelling {
		err = datasets.ErrImported
	}
	return d, err
}

// all returns the set's photos by number.
func (s *Labelling) all(ctx context.Context, d datasets.Dataset) (all []store.Photo, _ error) {
	err := s.store.EachResult(ctx, d.ID, func(p store.Photo) error {
		if p.Labelling != nil { // or else its record is damaged
			d.Summary.Labelling.Attach(&p)
			p.Steps, p.At = []store.Step{p.Step()}, 0 // these copies are only read
			all = append(all, p)
		}
		return nil
	})
	return all, err
}

// Entry is a photo in the order of work.
type Entry struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Progress photos.Progress `json:"progress"`
	Sure     float64         `json:"sure,omitempty"` // the model, of its proposal
	Revision int             `json:"revision"`
}

// Entries are all of a set's.
type Entries []Entry

// Entries returns the photos in the order of work: those of the latest proposals come last, and among
// them the least sure first. Labelling a photo does not move it.
func (s *Labelling) Entries(ctx context.Context, d datasets.Dataset) (Entries, error) {
	all, err := s.all(ctx, d)
	entries := make(Entries, len(all))
	for i, p := range all {
		entries[i] = Entry{ID: p.ID, Name: p.Name, Progress: photos.ProgressOf(p), Revision: p.Revision}
		if p.Labelling.Round == d.Summary.Labelling.Round {
			entries[i].Sure = p.Labelling.Sure
		}
	}
	rank := func(e Entry) float64 {
		if e.Sure == 0 && e.Progress != photos.Done && e.Progress != photos.Started && d.Summary.Labelling.Proposing {
			return 2 // its proposal is still to come
		}
		return e.Sure
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return cmp.Compare(rank(a), rank(b)) })
	return entries, err
}

// Count returns how many photos are at a stage.
func (es Entries) Count(progress photos.Progress) (n int) {
	for _, e := range es {
		if e.Progress == progress {
			n++
		}
	}
	return n
}

// Index returns the place of a photo, or −1.
func (es Entries) Index(id string) int {
	return slices.IndexFunc(es, func(e Entry) bool { return e.ID == id })
}

// NextToDo returns the id of the first other photo that is not done, from after a place on and round to
// it. It is empty if there is none.
func (es Entries) NextToDo(after int) string {
	for step := 1; step <= len(es); step++ {
		if i := (after + step) % len(es); i != after && es[i].Progress != photos.Done {
			return es[i].ID
		}
	}
	return ""
}

// Report counts the labels that a run would get. Its training photos are those that are done, and its
// instances are counted as they were drawn.
func (s *Labelling) Report(ctx context.Context, d datasets.Dataset) (*dataset.Report, error) {
	all, err := s.all(ctx, d)
	classes, ids := d.Summary.Labelling.All()
	report := &dataset.Report{
		Layout: dataset.Labelling, Photos: len(all), Origins: map[dataset.Origin]int{}, Skipped: append([]dataset.Skip{}, d.Summary.Labelling.Skipped...),
	}
	for _, class := range classes {
		report.Classes = append(report.Classes, dataset.ClassCount{Class: class})
	}
	for _, p := range all {
		if p.Labelling.Done {
			report.Training++
		}
		for _, tally := range p.Labelling.Tallies {
			label := slices.Index(ids, tally.Class)
			if label < 0 {
				continue
			}
			count := &report.Classes[label]
			count.Photos, count.Pixels = count.Photos+1, count.Pixels+int64(tally.Pixels)
			for origin, n := range tally.Origins {
				report.Origins[dataset.Origin(origin)] += n
				if count.HasInstances() {
					count.Instances += n
				}
			}
		}
	}
	return report, err
}
