package batches

import (
	"cmp"
	"context"
	"fmt"

	"streetcut/app/queue"
	"streetcut/app/uploads"
	"streetcut/data/batch"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// Begin returns an empty draft.
func (s *Batches) Begin() *uploads.Draft { return uploads.Begin(s.store) }

// Start queues a draft. If name is empty, it is taken from the files.
func (s *Batches) Start(ctx context.Context, d *uploads.Draft, name string, spec Spec) (t store.Task, err error) {
	m, err := s.models.Choose(ctx, spec.Model)
	if err := cmp.Or(d.Close(), spec.Check(), err); err != nil {
		return t, err
	}
	return s.Create(ctx, name, d.Name(), Spec{m.ID, spec.Options, spec.Survey, m.Classes}, &d.Draft)
}

// list unpacks the zips, and names and queues all photos.
func (s *Batches) list(ctx context.Context, a *queue.Attempt, spec Spec) error {
	a.DiscardEarlier("*")
	unread, badZips := batch.Unread{}, []batch.Photo{}
	var firstBad error
	files, err := uploads.List(ctx, a, "", true, unread, func(name string, err error) error {
		if !fault.IsInput(err) {
			return fmt.Errorf("%s: %w", name, err)
		}
		firstBad, badZips = cmp.Or(firstBad, fault.About(name, err)), append(badZips, batch.Photo{Name: name, Problem: err.Error()})
		return nil
	})
	var plan Plan
	if err == nil {
		a.Count(ctx, "Listing the photos", 0, 0)
		plan, err = spec.Plan(ctx, files, unread, Disk{a.Path, func(p batch.Photo) string { return p.Name }})
	}
	photos := plan.Photos
	if len(photos) == 0 {
		err = cmp.Or(err, firstBad, fault.Malformed.Errorf("there are no photos among the files. %v", unread))
	}
	err = cmp.Or(err, uploads.CheckCount(len(photos)))
	if err != nil {
		return queue.FinalIfInput(err)
	}
	photos = append(photos, badZips...) // each is a row that fails
	batch.Name(photos)

	const atOnce = 1000 // in short transactions, between which the heart beats
	err = a.Update(ctx, func(c *store.Change) error { return c.ClearPhotos(ctx) })
	for first := 0; first < len(photos) && err == nil; first += atOnce {
		err = s.update(ctx, a, func(c *store.Change, summary *Summary) (err error) {
			for i, p := range photos[first:min(first+atOnce, len(photos))] {
				details := store.Details{Stem: p.Stem, Source: p.Path, Frame: p.Frame, Problem: p.Problem}
				meta := *cmp.Or(p.Meta, &photo.Meta{})
				err = cmp.Or(err, c.AddPhoto(ctx, store.Photo{Number: first + i + 1, Name: p.Name, Model: spec.Model, Meta: meta, Details: details}))
			}
			if first+atOnce >= len(photos) {
				summary.Photos, summary.Unread, summary.Notes = len(photos), unread, plan.Notes
			}
			return err
		})
	}
	if err == nil {
		uploads.DiscardZips(a)
	}
	return err
}
