package outlines

import (
	"cmp"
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
	"time"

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

// records is the hidden folder with a record of each finished photo, and with a file that says which data set
// they are of.
const records, sourceFile = ".streetcut-label", "source"

// record says what a photo's files were made of.
type record struct {
	Name     string    `json:"name"` // in the set of boxes
	Modified time.Time `json:"modified"`
	Files    []string  `json:"files"`
	Origins  []byte    `json:"origins"` // its lines of that table
}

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
	done, err := c.keep(items, names)
	if err != nil {
		return t, err
	}
	var mu sync.Mutex
	origins := make([][]byte, len(items))
	err = engine.Each(ctx, len(items), func(ctx context.Context, i int) (err error) {
		r, kept := done[names[i].Stem]
		if !kept {
			r, err = c.label(ctx, e, items[i], names[i].Stem)
		}
		origins[i] = r.Origins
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

func (c Conversion) path(name string) string { return filepath.Join(c.Out, filepath.FromSlash(name)) }

// keep returns the records that still hold, by their stems. It removes the files of the others, whose
// photos have changed, gone, or had to give up their names.
func (c Conversion) keep(items []dataset.Item, names []batch.Photo) (map[string]record, error) {
	byStem, kept := map[string]dataset.Item{}, map[string]record{}
	for i, item := range items {
		byStem[names[i].Stem] = item
	}
	files, err := fs.Glob(os.DirFS(c.path(records)), "*/*.json")
	for _, file := range files {
		var r record
		_ = disk.ReadJSON(c.path(records+"/"+file), &r) // a damaged one fits no photo
		stem := strings.TrimSuffix(file, ".json")
		r.Files = slices.DeleteFunc(r.Files, func(name string) bool { return !filepath.IsLocal(name) })
		isMissing := func(name string) bool { _, err := os.Stat(c.path(name)); return err != nil }
		if item, ok := byStem[stem]; ok && r.Name == item.Name && r.Modified.Equal(item.Modified()) && !slices.ContainsFunc(r.Files, isMissing) {
			kept[stem] = r
			continue
		}
		for _, name := range append(r.Files, records+"/"+file) {
			if !isMissing(name) {
				err = cmp.Or(err, os.Remove(c.path(name)))
			}
		}
	}
	return kept, err
}

// label writes an item's files. Its stem starts with the folder of its split.
func (c Conversion) label(ctx context.Context, e *engine.Engine, item dataset.Item, stem string) (record, error) {
	r := record{Name: item.Name, Modified: item.Modified()}
	network, err := e.SAM(ctx, nil)
	if err != nil {
		return r, err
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
		return r, ctx.Err()
	} else if err != nil {
		return r, engine.Blame(err)
	}
	// The photo follows its masks, because it makes them count.
	split, base := path.Split(stem)
	files := append(labels.MaskFiles(base), export.File{Name: "images/" + base + path.Ext(item.Name), Write: disk.Copy(item.File())})
	for i := range files {
		files[i].Name = split + files[i].Name
		r.Files = append(r.Files, files[i].Name)
	}
	r.Origins = labels.OriginRows(r.Files[len(r.Files)-1])
	return r, dataset.WriteFiles(c.Out, append(files, export.File{Name: records + "/" + stem + ".json", Write: disk.JSON(r)})...)
}
