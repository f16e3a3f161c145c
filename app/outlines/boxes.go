package outlines

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/hub"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// records is the hidden folder with each finished photo's lines of the table of origins, and with a file
// that says which data set they are of.
const records, sourceFile = ".streetcut-label", "source"

// Conversion makes a data set in the masks layout of one that has boxes. Masks that it has already are kept.
type Conversion struct {
	Set    *dataset.Set
	Source string // stands for the set, wherever this is run from
	Out    string
}

// Run labels the photos that Out lacks, or whose files have changed since. It calls report for each photo,
// one call at a time, with nil or an engine.BadPhoto.
func (c Conversion) Run(ctx context.Context, e *engine.Engine, download hub.Progress, report func(name string, done, total int, failure error)) (t engine.Tally, err error) {
	if err := c.claim(); err != nil {
		return t, err
	}
	if _, err := e.SAM(ctx, download); err != nil {
		return t, err
	}
	items := slices.Concat(c.Set.Boxed, c.Set.Items)
	names := make([]batch.Photo, len(items))
	for i, item := range items {
		names[i].Name = item.Split() + "/" + path.Base(item.Name)
	}
	batch.Name(names)
	var mu sync.Mutex
	origins := make([][]byte, len(items))
	err = engine.Each(ctx, len(items), func(ctx context.Context, i int) (err error) {
		record := filepath.Join(c.Out, records, filepath.FromSlash(names[i].Stem)+".csv")
		kept := c.has(items[i], path.Base(names[i].Stem), record)
		if !kept {
			err = c.label(ctx, e, items[i], path.Base(names[i].Stem), record)
		}
		if err == nil {
			origins[i], err = os.ReadFile(record)
		}
		mu.Lock()
		defer mu.Unlock()
		if err := t.Count(kept, err); err != nil {
			return err
		}
		report(items[i].Name, t.Total(), len(items), err)
		return nil
	})
	if err != nil && t.Done == 0 {
		return t, err
	}
	return t, errors.Join(err, dataset.WriteFiles(c.Out, dataset.OriginsFile(origins...)))
}

// claim makes sure that Out holds nothing but this conversion's files.
func (c Conversion) claim() error {
	if len(c.Set.Boxed) == 0 {
		return fault.Unsupported.Errorf("%s has no boxes to make masks of: it can be trained on as it is", c.Set.Path)
	}
	marker := export.File{Name: records + "/" + sourceFile}
	source := fmt.Sprintf("%x\n", sha256.Sum256(fmt.Append(nil, c.Source, c.Set.Classes)))
	known, err := os.ReadFile(filepath.Join(c.Out, marker.Name))
	entries, _ := os.ReadDir(c.Out) // there may be no such folder yet
	used := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !strings.HasPrefix(entry.Name(), ".") })
	if string(known) != source && (err == nil || used) {
		return fault.Conflict.Errorf("%s holds other files, or the masks of other photos or classes; choose an empty folder", c.Out)
	}
	marker.Write = disk.Bytes([]byte(source))
	return dataset.WriteFiles(c.Out, marker, dataset.ClassesFile(c.Set.Classes))
}

// files returns an item's in the folder of its split. The photo comes last, because it makes the others count.
func files(item dataset.Item, stem string, labels dataset.Labelled) []export.File {
	return append(labels.MaskFiles(stem), export.File{Name: "images/" + stem + path.Ext(item.Name), Write: disk.Copy(item.File())})
}

// has reports whether an item's files are all there, and newer than what they were made of.
func (c Conversion) has(item dataset.Item, stem, record string) bool {
	info, err := os.Stat(record)
	return err == nil && !info.ModTime().Before(item.Modified()) && !slices.ContainsFunc(files(item, stem, dataset.Labelled{}), func(file export.File) bool {
		_, err := os.Stat(filepath.Join(c.Out, item.Split(), filepath.FromSlash(file.Name)))
		return err != nil
	})
}

func (c Conversion) label(ctx context.Context, e *engine.Engine, item dataset.Item, stem, record string) error {
	network, err := e.SAM(ctx, nil)
	if err != nil {
		return err
	}
	var labels dataset.Labelled
	err = fault.Guard(func() error {
		return e.Budget.Run(ctx, budget.Photo(item.Size)+budget.Outline(item.Size), func(*budget.Lease) (err error) {
			labels, err = c.Set.Outlined(item, func(photo *image.RGBA, boxes []image.Rectangle) (scene.InstanceMap, error) {
				return network.Open(photo).Boxes(ctx, boxes)
			})
			return err
		})
	})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return engine.Blame(err)
	}
	made := files(item, stem, labels)
	if err := dataset.WriteFiles(filepath.Join(c.Out, item.Split()), made...); err != nil {
		return err
	}
	return disk.Write(record, disk.Bytes(labels.OriginRows(item.Split()+"/"+made[len(made)-1].Name)))
}
