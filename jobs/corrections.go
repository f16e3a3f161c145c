package jobs

import (
	"context"
	"image"
	"os"
	"slices"

	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
)

// corrected is the name in a task's folder of the photos that AddCorrection has added.
const corrected = "corrected"

// CorrectionSets returns the data sets that AddCorrection has made, newest first.
func (q *Queue) CorrectionSets(ctx context.Context) ([]Dataset, error) {
	sets, err := q.Datasets(ctx)
	return slices.DeleteFunc(sets, func(d Dataset) bool { return !d.Spec.Corrections }), err
}

// AddCorrection adds a photo and its labels to the named one of CorrectionSets, which it makes if need
// be, and returns that set. Of the segmentation it uses the classes and the two maps, which have the
// photo's size. Adding the same photo under the same name again replaces its labels.
func (q *Queue) AddCorrection(ctx context.Context, setName, photoName string, photo *image.RGBA, s *scene.Segmentation) (t store.Task, err error) {
	if setName, err = nameOr(setName, "Corrections"); err != nil {
		return t, err
	}
	q.correcting.Lock()
	defer q.correcting.Unlock()
	sets, err := q.CorrectionSets(ctx)
	if err != nil {
		return t, err
	}
	if i := slices.IndexFunc(sets, func(d Dataset) bool { return d.Name == store.Text(setName) }); i >= 0 {
		if err := dataset.Append(q.File(sets[i].ID, corrected), photoName, photo, s); err != nil {
			return t, err
		}
		return q.Recheck(context.WithoutCancel(ctx), sets[i].ID)
	}
	id := store.NewID()
	if err = dataset.Append(q.File(id, corrected), photoName, photo, s); err == nil {
		t, err = q.create(ctx, id, KindDataset, setName, DatasetSpec{Corrections: true})
	}
	if err != nil {
		_ = os.RemoveAll(q.Store.Dir(id))
	}
	return t, err
}
