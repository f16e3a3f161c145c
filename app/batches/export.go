package batches

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// leftOut is the file of a zip that names the photos whose files could not be read.
const leftOut = "left-out.txt"

// Export returns what streams a summary, coco.json or FORMAT.zip, for the photos that are done.
func (s *Batches) Export(ctx context.Context, b Batch, name string) (func(io.Writer) error, error) {
	ctx = budget.Light(ctx)
	format, isZip := export.ZipFormat(name)
	for _, summary := range s.summaries(ctx, b) {
		if name == summary.Name {
			return summary.Write, nil
		}
	}
	switch {
	case name == export.COCOName:
		return func(w io.Writer) error { return s.writeCOCO(ctx, w, b) }, nil
	case isZip:
		return func(w io.Writer) error { return s.writeZip(ctx, w, b, format) }, format.Check(b.Spec.Classes)
	}
	return nil, fault.NotFound.Errorf("a batch has no file %q", name)
}

func (s *Batches) summaries(ctx context.Context, b Batch) []export.File {
	return export.Summaries(b.Spec.Classes, s.lines(ctx, b, store.Filter{}))
}

func (s *Batches) lines(ctx context.Context, b Batch, f store.Filter) export.Lines {
	return func(add func(export.Line) error) error {
		return s.store.EachFiltered(ctx, b.ID, f, func(p store.Photo) error {
			if p.State != store.Done {
				return nil
			}
			return add(p.Line())
		})
	}
}

func (s *Batches) writeCOCO(ctx context.Context, w io.Writer, b Batch) error {
	return export.COCO(w, b.Spec.Classes, func(add func(export.Row) error) error {
		return s.store.EachResult(ctx, b.ID, func(p store.Photo) error { return cmp.Or(add(s.photos.Row(ctx, p)), ctx.Err()) })
	})
}

// writeZip writes the files that Folder would.
func (s *Batches) writeZip(ctx context.Context, w io.Writer, b Batch, format export.Format) error {
	archive := zip.NewWriter(w)
	var problems bytes.Buffer
	err := s.store.EachResult(ctx, b.ID, func(p store.Photo) error {
		err := s.photos.Zip(ctx, archive, p, format)
		if errors.As(err, new(engine.BadPhoto)) {
			fmt.Fprintf(&problems, "%s: %v\n", p.Name, err)
			return ctx.Err()
		}
		return err
	})
	if err != nil {
		return err
	}
	tables := s.summaries(ctx, b)
	if format == export.COCOFormat {
		tables = append(tables, export.File{Name: export.COCOName, Write: func(w io.Writer) error { return s.writeCOCO(ctx, w, b) }})
	}
	if problems.Len() > 0 {
		tables = append(tables, export.File{Name: leftOut, Write: disk.Bytes(problems.Bytes())})
	}
	return cmp.Or(export.Zip(archive, tables...), archive.Close())
}
