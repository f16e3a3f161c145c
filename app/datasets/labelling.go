package datasets

import (
	"cmp"
	"context"
	"os"
	"path"

	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Labeller does for the sets that are labelled in the app what needs their photos.
type Labeller interface {
	// Work does what is pending in the set's summary.
	Work(ctx context.Context, a *queue.Attempt, d Dataset) error
	Report(ctx context.Context, d Dataset) (*dataset.Report, error)
	// Snapshot writes the labelled photos into a folder.
	Snapshot(ctx context.Context, d Dataset, dir string, progress func(done, total int)) error
}

// Labelling is the part of a summary for a set that is labelled in the app.
type Labelling struct {
	Classes   []Class `json:"classes,omitempty"` // after the background
	LastClass int     `json:"lastClass,omitempty"`
	LastPhoto int     `json:"lastPhoto,omitempty"`

	Adding    []Addition     `json:"adding,omitempty"`
	Proposer  string         `json:"proposer,omitempty"`  // the model of the latest proposals
	Round     int            `json:"round,omitempty"`     // counts the times that proposals were asked for
	Proposing bool           `json:"proposing,omitempty"` // some of the latest are still to be made
	Skipped   []dataset.Skip `json:"skipped,omitempty"`
}

// Class has an id that it keeps when it is renamed. The background has 0.
type Class struct {
	ID int `json:"id"`
	scene.Class
}

// Addition is photos that are still to be added: an upload, or else those of the set's source.
type Addition struct {
	Upload  string `json:"upload,omitempty"`  // its folder within the task's
	Results bool   `json:"results,omitempty"` // a batch's become proposals
	First   int    `json:"first,omitempty"`   // the number of its first photo, once they have been listed
}

// All returns the classes with the background first, and their ids.
func (l Labelling) All() (classes scene.Classes, ids []int) {
	classes, ids = scene.Classes{{Name: scene.Background}}, []int{0}
	for _, class := range l.Classes {
		classes, ids = append(classes, class.Class), append(ids, class.ID)
	}
	return classes, ids
}

// Attach gives a photo of such a set the classes that the set has now.
func (l Labelling) Attach(p *store.Photo) {
	if p.Labelling != nil {
		p.Classes, p.Labelling.ClassIDs = l.All()
	}
}

// snapshots is the folder, within a run's or an evaluation's, of the labels as they were when it began.
const snapshots = "snapshots"

// openSnapshot lets people go on labelling while a task works with their labels.
func (s *Datasets) openSnapshot(ctx context.Context, a *queue.Attempt, d Dataset) (*dataset.Set, error) {
	d.Spec.Folder = a.Path(path.Join(snapshots, d.ID))
	if _, err := os.Stat(d.Spec.Folder); err == nil {
		return s.openFiles(d)
	}
	if err := s.Trainable(ctx, d); err != nil {
		return nil, err
	}
	draft := d.Spec.Folder + "-" + a.Own("")
	defer func() { _ = os.RemoveAll(draft) }()
	if err := s.Labeller.Snapshot(ctx, d, draft, func(done, total int) { a.Count(ctx, "Collecting the labels", done, total) }); err != nil {
		return nil, err
	}
	if err := os.Rename(draft, d.Spec.Folder); err != nil {
		return nil, err
	}
	return s.openFiles(d)
}

// Release frees the space that Open has taken for a task, once its work is done.
func (*Datasets) Release(a *queue.Attempt) { _ = os.RemoveAll(a.Path(snapshots)) }

// Change changes the summary of a set that is labelled in the app, through the store's Update or an attempt's.
func (s *Datasets) Change(c *store.Change, change func(*Summary) error) error {
	d, err := s.Decode(c.Task)
	if err != nil {
		return err
	}
	if !d.Spec.Labelling {
		return ErrImported
	}
	if err := change(&d.Summary); err != nil {
		return err
	}
	d.Summary.Layout, d.Summary.Classes = dataset.Labelling, len(d.Summary.Labelling.Classes)
	return c.SetSummary(d.Summary)
}

// ErrImported refuses to label in a set that came with its labels.
var ErrImported = fault.Conflict.Errorf("the data set was imported with its labels; only one that began as unlabelled photos can be labelled here")

// Propose has a model propose labels for the photos that nobody has worked on.
func (s *Datasets) Propose(ctx context.Context, id, model string) (store.Task, error) {
	return s.store.Update(ctx, id, func(c *store.Change) error {
		c.Crashes = 0
		return cmp.Or(s.Change(c, func(summary *Summary) error {
			summary.Labelling.Proposer, summary.Labelling.Proposing = model, true
			summary.Labelling.Round++
			return nil
		}), s.Queue.Enqueue(ctx, c))
	})
}
