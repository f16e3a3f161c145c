// Package datasets imports labelled photos, and opens them for runs and evaluations.
package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// Datasets is safe for concurrent use.
type Datasets struct {
	queue.Tasks[Spec, Summary]
	// KITTI is where KITTI's semantics set is fetched from.
	KITTI hub.File
	// Labeller must be set before any work.
	Labeller Labeller

	engine     *engine.Engine
	store      *store.Store
	budget     *budget.Budget
	correcting sync.Mutex // lets one correction be added at a time
}

// New registers imports with a queue.
func New(q *queue.Queue, e *engine.Engine) *Datasets {
	s := &Datasets{KITTI: hub.File{URL: KITTIAddress}, store: q.Store, engine: e, budget: e.Budget}
	s.Queue, s.Kind = q, store.Dataset
	q.Register(queue.Kind{Name: s.Kind, AtOnce: 2, Work: s.work})
	return s
}

// Synthetic is the id of the generated street scenes, which need no import.
const Synthetic = string(dataset.Synthetic)

// KITTI's semantics set: its official address, and the terms that a user accepts to fetch it.
const (
	KITTIAddress = "https://s3.eu-central-1.amazonaws.com/avg-kitti/data_semantics.zip"
	KITTITerms   = "Trained on KITTI's semantics set (Alhaija, Mustikovela, Mescheder, Geiger and Rother, IJCV 2018): CC BY-NC-SA 3.0, non-commercial use only."
)

// Dataset is a data set and its import.
type Dataset = queue.Record[Spec, Summary]

// Spec says where a data set comes from. With no field set, it was uploaded.
type Spec struct {
	Folder string `json:"folder,omitempty"` // read in place, and never changed
	Zip    string `json:"zip,omitempty"`
	KITTI  bool   `json:"kitti,omitempty"`
	// Corrections marks a set that grows by AddCorrection.
	Corrections bool `json:"corrections,omitempty"`
	// Labelling marks a set whose photos are labelled in the app.
	Labelling bool `json:"labelling,omitempty"`
	// Source is the id of the batch that such a set begins with, or else of the set whose boxes become masks.
	Source string `json:"source,omitempty"`
}

// Summary is what an import found.
type Summary struct {
	Layout     dataset.Layout `json:"layout"`
	Photos     int            `json:"photos"`
	Training   int            `json:"training"`
	Validation int            `json:"validation"`
	Test       int            `json:"test,omitempty"`
	HeldOut    bool           `json:"heldOut"` // the validation photos were chosen by hash
	Classes    int            `json:"classes"`
	Skipped    int            `json:"skipped"`
	Samples    []Pictures     `json:"samples"`
	Files      string         `json:"files"` // the unpacked folder
	Report     string         `json:"report"`
	Boxed      int            `json:"boxed,omitempty"` // photos that have boxes, and are counted nowhere else
	Labelling  Labelling      `json:"labelling,omitzero"`
}

// Report returns the import report of a data set, or nil if it is not ready.
func (s *Datasets) Report(ctx context.Context, d Dataset) (report *dataset.Report, err error) {
	if d.Spec.Labelling {
		return s.Labeller.Report(ctx, d)
	}
	if d.State == store.Done {
		err = disk.ReadJSON(s.store.TaskPath(d.ID, d.Summary.Report), &report)
	}
	return report, err
}

// AddPath imports a folder or a zip on this machine. The path must come from the command line, never
// from a request. If name is empty, it is taken from the path.
func (s *Datasets) AddPath(ctx context.Context, name, path string) (t store.Task, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return t, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return t, err
	}
	spec, base := Spec{Zip: path}, WithoutZip(info.Name())
	if info.IsDir() {
		spec = Spec{Folder: path}
	}
	if slices.Contains([]string{"train", "training", "val", "valid", "validation", "test"}, base) {
		base = filepath.Base(filepath.Dir(path)) + "/" + base
	}
	return s.Create(ctx, name, base, spec, nil)
}

// EnsurePath is AddPath unless the path has been added before.
func (s *Datasets) EnsurePath(ctx context.Context, path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	sets, err := s.List(ctx)
	if err != nil {
		return err
	}
	for _, d := range sets {
		if d.Spec.Folder == absolute || d.Spec.Zip == absolute {
			if d.State == store.Failed {
				_, err = s.Queue.Resume(ctx, d.ID)
			}
			return err
		}
	}
	_, err = s.AddPath(ctx, "", path)
	return err
}

// WithoutZip returns a file's name without that extension.
func WithoutZip(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".ZIP")
}

// archive is the name in a task's folder of a zip that was uploaded or fetched.
const archive = "archive.zip"

// AddZip streams a zip to disk and imports it. The file's name only names the data set.
func (s *Datasets) AddZip(ctx context.Context, fileName string, zip io.Reader) (store.Task, error) {
	draft := s.store.Begin()
	defer draft.Discard()
	if err := draft.Receive(archive, zip); err != nil {
		return store.Task{}, err
	}
	return s.Create(ctx, "", cmp.Or(WithoutZip(fileName), "Data set"), Spec{}, &draft)
}

// AddKITTI fetches and imports KITTI's semantics set.
func (s *Datasets) AddKITTI(ctx context.Context) (store.Task, error) {
	return s.Create(ctx, "", "KITTI", Spec{KITTI: true}, nil)
}

// Recheck imports a folder again, after its files have changed.
func (s *Datasets) Recheck(ctx context.Context, id string) (store.Task, error) {
	return s.store.Update(ctx, id, func(c *store.Change) error {
		d, err := s.Decode(c.Task)
		if err != nil {
			return err
		}
		if d.Spec.Folder == "" && !d.Spec.Corrections {
			return fault.Conflict.Errorf("the data set is not read from a folder, so its files cannot have changed")
		}
		c.Summary, c.Crashes = []byte("{}"), 0
		return s.Queue.Enqueue(ctx, c)
	})
}

// Find returns the usable data set that has an id, or else the newest of that name.
func (s *Datasets) Find(ctx context.Context, idOrName string) (Dataset, error) {
	if idOrName == Synthetic {
		return Dataset{Task: store.Task{ID: Synthetic, Name: Synthetic}, Spec: Spec{Folder: Synthetic}}, nil
	}
	sets, err := s.List(ctx)
	if err != nil {
		return Dataset{}, err
	}
	i := slices.IndexFunc(sets, func(d Dataset) bool { return d.ID == idOrName })
	if i < 0 {
		i = slices.IndexFunc(sets, func(d Dataset) bool { return d.Name == idOrName })
	}
	switch {
	case i < 0:
		return Dataset{}, fault.Malformed.Errorf("there is no data set %q", idOrName)
	case sets[i].State.Ended() && sets[i].State != store.Done && !sets[i].Spec.Labelling:
		return Dataset{}, fault.Malformed.Errorf("the import of the data set %q did not finish", sets[i].Name)
	}
	return sets[i], nil
}

// Trainable refuses a data set that is known to have nothing to train on.
func (s *Datasets) Trainable(ctx context.Context, d Dataset) error {
	switch {
	case d.Spec.Labelling:
		report, err := s.Report(ctx, d)
		if err == nil && !slices.ContainsFunc(report.Classes[1:], func(c dataset.ClassCount) bool { return c.Photos > 0 }) {
			err = fault.Malformed.Errorf("%q has no labels yet; label about ten photos, and mark each one done", d.Name)
		} else if err == nil && report.Training == 0 {
			err = fault.Malformed.Errorf("no photo of %q is marked done, so nothing shows what its classes are not; mark those whose objects are all labelled", d.Name)
		}
		return err
	case d.State != store.Done || d.Summary.Training > 0:
		return nil
	case d.Summary.Boxed > 0:
		return fault.Malformed.Errorf("%q has boxes and no masks; make masks of them on its page first", d.Name)
	}
	return fault.Malformed.Errorf("%q holds only validation or test photos, which are never trained on", d.Name)
}

// Open waits for a data set's import, and opens it without the files that proved damaged.
func (s *Datasets) Open(ctx context.Context, a *queue.Attempt, id string) (*dataset.Set, Dataset, error) {
	d, err := s.Find(ctx, id)
	if err == nil && d.Spec.Labelling {
		set, err := s.openSnapshot(ctx, a, d)
		return set, d, err
	}
	for err == nil && d.ID != Synthetic && d.State != store.Done {
		a.Count(ctx, "Waiting for the data set's import", 0, 0)
		if _, err = s.store.Follow(ctx, d.ID, d.Seq, func(store.Event) error { return nil }); err == nil {
			d, err = s.Find(ctx, id)
		}
	}
	if err != nil {
		return nil, d, err
	}
	a.Count(ctx, "Opening the data", 0, 0)
	set, err := s.openFiles(d)
	if err != nil {
		return nil, d, fmt.Errorf("%s: %w", d.Name, err)
	}
	report, err := s.Report(ctx, d)
	if report != nil {
		set.Drop(report.Skipped)
	}
	return set, d, err
}

// openFiles opens a data set so that messages call it by its name and not by its folder.
func (s *Datasets) openFiles(d Dataset) (*dataset.Set, error) {
	set, err := dataset.Open(cmp.Or(d.Spec.Folder, s.store.TaskPath(d.ID, d.Summary.Files)))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	set.Path = d.Name
	return set, nil
}
