package labelling

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"sync/atomic"

	"streetcut/app/budget"
	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/photos"
	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// The downloads of a set.
const (
	COCO  = "coco.zip"
	YOLO  = "yolo.zip"
	Masks = "masks.zip"
)

// labelled returns the photos that are done, each with a Stem of its own, and perhaps those that have been started.
func (s *Labelling) labelled(ctx context.Context, d datasets.Dataset, started bool) ([]store.Photo, error) {
	all, err := s.all(ctx, d)
	names := make([]batch.Photo, len(all))
	for i, p := range all {
		names[i].Name = photos.Stem(p) + ".jpg"
	}
	batch.Name(names)
	for i := range all {
		all[i].Stem = names[i].Stem
	}
	return slices.DeleteFunc(all, func(p store.Photo) bool {
		return !p.Labelling.Done && (!started || photos.ProgressOf(p) != photos.Started || len(p.Labelling.Tallies) == 0)
	}), err
}

// Snapshot writes the labelled photos, at the working size, in the masks layout.
func (s *Labelling) Snapshot(ctx context.Context, d datasets.Dataset, dir string, progress func(done, total int)) error {
	chosen, err := s.labelled(ctx, d, true)
	if err != nil {
		return err
	}
	var done atomic.Int64
	classes, _ := d.Summary.Labelling.All()
	return cmp.Or(dataset.WriteFiles(dir, dataset.ClassesFile(classes)), engine.Each(ctx, len(chosen), func(ctx context.Context, i int) error {
		picture, labels, err := s.photos.Labelled(ctx, chosen[i], false)
		if err != nil {
			return err
		}
		progress(int(done.Add(1)), len(chosen))
		return dataset.WriteFiles(dir, append(labels.MaskFiles(chosen[i].Stem), dataset.PhotoFile(chosen[i].Stem, picture))...)
	}))
}

// Download returns what streams a zip of the photos that are done. Masks also has those that have been
// started, as only it can say that a pixel is unknown.
func (s *Labelling) Download(ctx context.Context, d datasets.Dataset, name string) (func(io.Writer) error, error) {
	if !slices.Contains([]string{COCO, YOLO, Masks}, name) {
		return nil, fault.NotFound.Errorf("a data set has no file %q: use %s, %s or %s", name, COCO, YOLO, Masks)
	}
	chosen, err := s.labelled(ctx, d, name == Masks)
	if err == nil && len(chosen) == 0 {
		err = fault.Conflict.Errorf("no photo is marked done yet")
	}
	return func(w io.Writer) error { return s.writeZip(budget.Light(ctx), w, d, name, chosen) }, err
}

func (s *Labelling) writeZip(ctx context.Context, w io.Writer, d datasets.Dataset, format string, chosen []store.Photo) error {
	archive := zip.NewWriter(w)
	var origins [][]byte
	var rows []export.Row
	for i, p := range chosen {
		picture, labels, err := s.photos.Labelled(ctx, p, true)
		if err != nil {
			return err
		}
		files := []export.File{dataset.PhotoFile(p.Stem, picture)}
		switch format {
		case COCO:
			rows = append(rows, labels.COCORow(files[0].Name))
		case YOLO:
			files = append(files, labels.YOLOFile(p.Stem))
			for j := range files {
				files[j].Name = path.Join(yoloSplit(i), files[j].Name)
			}
		case Masks:
			files = append(files, labels.MaskFiles(p.Stem)...)
		}
		origins = append(origins, labels.OriginRows(files[0].Name))
		if err := export.Zip(archive, files...); err != nil {
			return err
		}
	}
	classes, _ := d.Summary.Labelling.All()
	files := []export.File{dataset.ClassesFile(classes), dataset.OriginsFile(origins...)}
	switch format {
	case COCO:
		files = append(files, dataset.COCOFile(classes, rows))
	case YOLO:
		files = append(files, dataset.YOLOSettings(classes, "train/images", yoloSplit(min(len(chosen)-1, 1))+"/images"))
	}
	return cmp.Or(export.Zip(archive, files...), archive.Close())
}

// yoloSplit sets every tenth photo aside, from the second on, as YOLO's tools do not train without any.
func yoloSplit(i int) string {
	if i%10 == 1 {
		return "val"
	}
	return "train"
}
