package jobs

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

	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// Synthetic is the id of the generated street scenes, which need no import.
const Synthetic = string(dataset.Synthetic)

// KITTI's semantics set: its official address, and the terms that a user accepts to fetch it.
const (
	KITTIAddress = "https://s3.eu-central-1.amazonaws.com/avg-kitti/data_semantics.zip"
	KITTITerms   = "Trained on KITTI's semantics set (Alhaija, Mustikovela, Mescheder, Geiger and Rother, IJCV 2018): CC BY-NC-SA 3.0, non-commercial use only."
)

// Dataset is a data set and its import.
type Dataset = Record[DatasetSpec, DatasetSummary]

// DatasetSpec says where a data set comes from. With no field set, it was uploaded.
type DatasetSpec struct {
	Folder string `json:"folder,omitempty"` // read in place, and never changed
	Zip    string `json:"zip,omitempty"`
	KITTI  bool   `json:"kitti,omitempty"`
	// Corrections marks a set that grows by AddCorrection.
	Corrections bool `json:"corrections,omitempty"`
}

// DatasetSummary is what an import found.
type DatasetSummary struct {
	Layout     dataset.Layout `json:"layout"`
	Photos     int            `json:"photos"`
	Training   int            `json:"training"`
	Validation int            `json:"validation"`
	HeldOut    bool           `json:"heldOut"` // the validation photos were chosen by hash
	Classes    int            `json:"classes"`
	Skipped    int            `json:"skipped"`
	Samples    []Pictures     `json:"samples"`
	Files      string         `json:"files"` // the unpacked folder
	Report     string         `json:"report"`
}

// Dataset returns one data set.
func (q *Queue) Dataset(ctx context.Context, id string) (Dataset, error) {
	return get[DatasetSpec, DatasetSummary](ctx, q, KindDataset, id)
}

// Datasets returns all that were added, newest first.
func (q *Queue) Datasets(ctx context.Context) ([]Dataset, error) {
	return list[DatasetSpec, DatasetSummary](ctx, q, KindDataset)
}

// Report returns the import report of a data set, or nil if it is not ready.
func (q *Queue) Report(d Dataset) (report *dataset.Report, err error) {
	if d.State == store.Done {
		err = q.readJSON(d.ID, d.Summary.Report, &report)
	}
	return report, err
}

// AddPath imports a folder or a zip on this machine. The path must come from the command line, never
// from a request. If name is empty, it is taken from the path.
func (q *Queue) AddPath(ctx context.Context, name, path string) (t store.Task, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return t, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return t, err
	}
	spec, base := DatasetSpec{Zip: path}, withoutZip(info.Name())
	if info.IsDir() {
		spec = DatasetSpec{Folder: path}
	}
	if slices.Contains([]string{"train", "training", "val", "valid", "validation", "test"}, base) {
		base = filepath.Base(filepath.Dir(path)) + "/" + base
	}
	if name, err = nameOr(name, base); err != nil {
		return t, err
	}
	return q.create(ctx, store.NewID(), KindDataset, name, spec)
}

// EnsurePath is AddPath unless the path has been added before.
func (q *Queue) EnsurePath(ctx context.Context, path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	sets, err := q.Datasets(ctx)
	if err != nil {
		return err
	}
	for _, d := range sets {
		if d.Spec.Folder == absolute || d.Spec.Zip == absolute {
			if d.State == store.Failed {
				_, err = q.Resume(ctx, d.ID)
			}
			return err
		}
	}
	_, err = q.AddPath(ctx, "", path)
	return err
}

func withoutZip(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".ZIP")
}

// AddZip streams a zip to disk and imports it. The file's name only names the data set.
func (q *Queue) AddZip(ctx context.Context, fileName string, zip io.Reader) (store.Task, error) {
	name, err := nameOr("", cmp.Or(withoutZip(fileName), "Data set"))
	if err != nil {
		return store.Task{}, err
	}
	return q.createFromZip(ctx, KindDataset, name, DatasetSpec{}, zip)
}

// AddKITTI fetches and imports KITTI's semantics set.
func (q *Queue) AddKITTI(ctx context.Context) (store.Task, error) {
	return q.create(ctx, store.NewID(), KindDataset, "KITTI", DatasetSpec{KITTI: true})
}

// Recheck imports a folder again, after its files have changed.
func (q *Queue) Recheck(ctx context.Context, id string) (store.Task, error) {
	return q.Store.Update(ctx, id, func(c *store.Change) error {
		d, err := decode[DatasetSpec, DatasetSummary](c.Task)
		if err != nil {
			return err
		}
		if d.Spec.Folder == "" && !d.Spec.Corrections {
			return Conflict("the data set came from a zip, so its files cannot have changed")
		}
		c.Summary, c.Crashes = []byte("{}"), 0
		return q.enqueue(ctx, c)
	})
}

// findDataset returns the usable data set that has an id, or else the newest of that name.
func (q *Queue) findDataset(ctx context.Context, idOrName string) (Dataset, error) {
	if idOrName == Synthetic {
		return Dataset{Task: store.Task{ID: Synthetic, Name: Synthetic}, Spec: DatasetSpec{Folder: Synthetic}}, nil
	}
	sets, err := q.Datasets(ctx)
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
	case sets[i].State.Ended() && sets[i].State != store.Done:
		return Dataset{}, fault.Malformed.Errorf("the import of the data set %q did not finish", sets[i].Name)
	}
	return sets[i], nil
}

// openDataset waits for a data set's import, and opens it without the files that proved damaged.
func (t *turn) openDataset(ctx context.Context, id string) (*dataset.Set, Dataset, error) {
	d, err := t.findDataset(ctx, id)
	for err == nil && d.ID != Synthetic && d.State != store.Done {
		t.report(ctx, Stage{Stage: "Waiting for the data set's import"})
		if _, err = t.Store.Follow(ctx, d.ID, d.Seq, func(store.Event) error { return nil }); err == nil {
			d, err = t.findDataset(ctx, id)
		}
	}
	if err != nil {
		return nil, d, err
	}
	t.report(ctx, Stage{Stage: "Opening the data"})
	set, err := t.openFiles(d)
	if err != nil {
		return nil, d, fmt.Errorf("%s: %w", d.Name, err)
	}
	report, err := t.Report(d)
	if report != nil {
		set.Drop(report.Skipped)
	}
	return set, d, err
}

// openFiles opens a data set so that messages call it by its name and not by its folder.
func (q *Queue) openFiles(d Dataset) (*dataset.Set, error) {
	set, err := dataset.Open(cmp.Or(d.Spec.Folder, q.File(d.ID, d.Summary.Files)))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	set.Path = d.Name
	return set, nil
}
