package labelling

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"streetcut/app/batches"
	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/queue"
	"streetcut/app/uploads"
	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// MaxPhotos is the most that a set may have.
const MaxPhotos = 10_000

// mostSkipped is how many files that were not added a set remembers.
const mostSkipped = 1000

var errTooMany = fault.TooLarge.Errorf("a data set that is labelled here has up to %s photos", humanize.Comma(MaxPhotos))

// Begin returns an empty upload.
func (s *Labelling) Begin() *uploads.Draft { return uploads.Begin(s.store) }

// FromUpload makes a set of unlabelled photos. If name is empty, it is taken from the files.
func (s *Labelling) FromUpload(ctx context.Context, name string, draft *uploads.Draft) (store.Task, error) {
	if err := draft.Close(); err != nil {
		return store.Task{}, err
	}
	return s.create(ctx, name, draft.Name(), "", func(id string) (store.Task, error) { return s.AddUpload(ctx, id, draft) })
}

// FromBatch makes a set of copies of a batch's photos. With results, it gets their classes, and their
// results as proposals.
func (s *Labelling) FromBatch(ctx context.Context, b batches.Batch, results bool) (store.Task, error) {
	if !b.State.Ended() || b.Summary.Done == 0 {
		return store.Task{}, fault.Conflict.Errorf("only a batch that has ended with some photos can be labelled; wait for it, or stop it")
	}
	return s.create(ctx, "", b.Name, b.ID, func(id string) (store.Task, error) {
		return s.add(ctx, id, datasets.Addition{Results: results}, b.Summary.Done, func(l *datasets.Labelling) (err error) {
			for _, class := range b.Spec.Classes {
				if results && class.Name != scene.Background && err == nil {
					_, err = appendClass(l, class)
				}
			}
			return err
		})
	})
}

// create makes an empty set, and deletes it again if it cannot be filled.
func (s *Labelling) create(ctx context.Context, name, otherwise, source string, fill func(id string) (store.Task, error)) (store.Task, error) {
	empty, err := s.datasets.Create(ctx, name, otherwise, datasets.Spec{Labelling: true, Source: source}, nil)
	if err != nil {
		return empty, err
	}
	t, err := fill(empty.ID)
	if err != nil {
		_ = s.queue.Delete(context.WithoutCancel(ctx), empty.ID) // if it stays, it is only empty
	}
	return t, err
}

// AddUpload adds more photos to a set.
func (s *Labelling) AddUpload(ctx context.Context, set string, draft *uploads.Draft) (t store.Task, err error) {
	if err := draft.Close(); err != nil {
		return t, err
	}
	addition := datasets.Addition{Upload: "upload-" + draft.ID}
	err = draft.Keep(s.store.TaskPath(set, addition.Upload), func() (err error) {
		t, err = s.add(ctx, set, addition, draft.Photos(), func(*datasets.Labelling) error { return nil })
		return err
	})
	return t, err
}

func (s *Labelling) add(ctx context.Context, set string, addition datasets.Addition, photos int, also func(*datasets.Labelling) error) (store.Task, error) {
	return s.store.Update(ctx, set, func(c *store.Change) error {
		c.Crashes = 0
		return cmp.Or(s.datasets.Change(c, func(summary *datasets.Summary) error {
			if summary.Photos+photos > MaxPhotos {
				return errTooMany
			}
			summary.Labelling.Adding = append(summary.Labelling.Adding, addition)
			return also(&summary.Labelling)
		}), s.queue.Enqueue(ctx, c))
	})
}

// RemovePhoto deletes one of a set's photos with its labels.
func (s *Labelling) RemovePhoto(ctx context.Context, p store.Photo) error {
	if err := s.photos.Remove(ctx, p.ID); err != nil {
		return err
	}
	_, err := s.store.Update(ctx, p.Task, func(c *store.Change) error { return s.recount(ctx, c, func(*datasets.Labelling) {}) })
	return err
}

// recount changes a set's summary, and brings its counts up to date.
func (s *Labelling) recount(ctx context.Context, c *store.Change, change func(*datasets.Labelling)) error {
	return s.datasets.Change(c, func(summary *datasets.Summary) (err error) {
		change(&summary.Labelling)
		summary.Photos, err = c.CountPhotos(ctx)
		summary.Training, summary.Skipped = summary.Photos, len(summary.Labelling.Skipped)
		return err
	})
}

// Work adds the photos that wait, and then makes the proposals that do.
func (s *Labelling) Work(ctx context.Context, a *queue.Attempt, d datasets.Dataset) error {
	a.DiscardEarlier("*")
	for _, addition := range d.Summary.Labelling.Adding {
		if err := s.addPhotos(ctx, a, d, addition); err != nil {
			return err
		}
	}
	if !d.Summary.Labelling.Proposing {
		return nil
	}
	return s.propose(ctx, a, d)
}

// newcomer is a photo that is to be added.
type newcomer struct {
	name, file string
	resultOf   *store.Photo
}

func (s *Labelling) list(ctx context.Context, a *queue.Attempt, d datasets.Dataset, addition datasets.Addition) (found []newcomer, skipped []dataset.Skip, err error) {
	if addition.Upload == "" {
		err = s.store.EachResult(ctx, d.Spec.Source, func(p store.Photo) error {
			found = append(found, newcomer{name: p.Name, file: s.store.PhotoPath(p.ID, store.PhotoFile)})
			if addition.Results {
				found[len(found)-1].resultOf = &p
			}
			return nil
		})
		return found, nil, err
	}
	unread := batch.Unread{}
	uploaded, err := uploads.List(ctx, a, addition.Upload, false, unread, func(name string, err error) error {
		if !fault.IsInput(err) {
			return err
		}
		skipped = append(skipped, dataset.Skip{Name: name, Reason: err.Error()})
		return nil
	})
	if len(unread) > 0 {
		skipped = append(skipped, dataset.Skip{Name: "files that are no photos", Reason: unread.String()})
	}
	for _, p := range uploaded {
		found = append(found, newcomer{name: p.Name, file: a.Path(p.Path)})
	}
	return found, skipped, err
}

// addPhotos does the first of a set's additions. Each photo's number follows from its place in the list,
// so another attempt knows which are there.
func (s *Labelling) addPhotos(ctx context.Context, a *queue.Attempt, d datasets.Dataset, addition datasets.Addition) error {
	found, skipped, listErr := s.list(ctx, a, d, addition)
	present, err := s.all(ctx, d)
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	update := func(change func(*datasets.Labelling)) error {
		return a.Update(ctx, func(c *store.Change) error { return s.recount(ctx, c, change) })
	}
	if err := update(func(l *datasets.Labelling) {
		if l.Adding[0].First == 0 {
			l.Adding[0].First, l.LastPhoto = l.LastPhoto+1, l.LastPhoto+len(found)
		}
		addition = l.Adding[0]
	}); err != nil {
		return err
	}
	var done atomic.Int64
	failures := make([]error, len(found))
	err = engine.Each(ctx, len(found), func(ctx context.Context, i int) error {
		defer func() { a.Count(ctx, "Adding the photos", int(done.Add(1)), len(found)) }()
		number := addition.First + i
		if _, there := slices.BinarySearchFunc(present, number, func(p store.Photo, n int) int { return p.Number - n }); there {
			return nil
		}
		err := s.addPhoto(ctx, a, d, number, found[i])
		if errors.As(err, new(engine.BadPhoto)) {
			failures[i], err = err, nil
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, failure := range failures {
		if failure != nil {
			skipped = append(skipped, dataset.Skip{Name: found[i].name, Reason: failure.Error()})
		}
	}
	err = update(func(l *datasets.Labelling) {
		l.Adding, l.Skipped = l.Adding[1:], append(l.Skipped, skipped...)
		l.Skipped = l.Skipped[max(0, len(l.Skipped)-mostSkipped):]
	})
	if err == nil && addition.Upload != "" {
		_, _ = os.RemoveAll(a.Path(addition.Upload)), os.RemoveAll(a.Path(a.Own(addition.Upload))) // they only take up space
	}
	return err
}

func (s *Labelling) addPhoto(ctx context.Context, a *queue.Attempt, d datasets.Dataset, number int, n newcomer) error {
	p := store.Photo{ID: store.NewID(), Task: d.ID, Number: number, Name: n.name, Details: store.Details{Labelling: &store.Labelling{}}}
	d.Summary.Labelling.Attach(&p)
	err := s.photos.Adopt(ctx, &p, n.file, n.resultOf)
	if err == nil {
		err = a.Update(ctx, func(c *store.Change) error {
			c.Crashes = 0
			return c.InsertPhoto(ctx, p)
		})
	}
	if err != nil {
		_ = os.RemoveAll(s.store.PhotoPath(p.ID, ""))
	}
	return err
}
