package datasets

import (
	"context"
	"image"
	"slices"

	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/scene"
)

// corrected is the name in a task's folder of the photos that AddCorrection has added.
const corrected = "corrected"

// CorrectionSets returns the data sets that AddCorrection has made, newest first.
func (s *Datasets) CorrectionSets(ctx context.Context) ([]Dataset, error) {
	sets, err := s.List(ctx)
	return slices.DeleteFunc(sets, func(d Dataset) bool { return !d.Spec.Corrections }), err
}

// AddCorrection adds a photo and its labels to the named one of CorrectionSets, which it makes if need
// be, and returns that set. Of the segmentation it uses the classes and the two maps, which have the
// photo's size. Adding the same photo under the same name again replaces its labels.
func (s *Datasets) AddCorrection(ctx context.Context, setName, photoName string, photo *image.RGBA, labels *scene.Segmentation) (t store.Task, err error) {
	if setName, err = queue.NameOr(setName, "Corrections"); err != nil {
		return t, err
	}
	s.correcting.Lock()
	defer s.correcting.Unlock()
	sets, err := s.CorrectionSets(ctx)
	if err != nil {
		return t, err
	}
	if i := slices.IndexFunc(sets, func(d Dataset) bool { return d.Name == store.Text(setName) }); i >= 0 {
		if err := dataset.Append(s.store.TaskPath(sets[i].ID, corrected), photoName, photo, labels); err != nil {
			return t, err
		}
		return s.Recheck(context.WithoutCancel(ctx), sets[i].ID)
	}
	draft := s.store.Begin()
	defer draft.Discard()
	if err := dataset.Append(draft.Path(corrected), photoName, photo, labels); err != nil {
		return t, err
	}
	return s.Create(ctx, setName, "", Spec{Corrections: true}, &draft)
}
