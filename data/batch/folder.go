// Package batch finds and names the photos in folders, and keeps a folder of their results that an
// interrupted run can go on with.
package batch

import (
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/hexagon"
	"streetcut/pipeline/scene"
)

// Folder is where and how the results of a batch are written. Between Open and Close it is safe for
// concurrent use.
type Folder struct {
	Dir         string
	Format      export.Format
	SummaryOnly bool    // no files for single photos
	Hexagons    float64 // their width in metres; 0 for no file of them
	Classes     scene.Classes
	// Settings stands for all that decides a result besides the photo. Work under others is done again.
	Settings string

	journal *journal
}

// Open takes the folder for these photos.
func (f *Folder) Open(photos []Photo) (err error) {
	if err = f.check(photos); err == nil {
		f.journal, err = openJournal(f.Dir)
	}
	return err
}

// Close lets another process have the folder.
func (f Folder) Close() error { return f.journal.close() }

// WriteTables writes the files that cover these photos, whose results the folder has.
func (f Folder) WriteTables(photos []Photo) error {
	var rows export.Rows = func(add func(export.Row) error) error {
		for _, p := range photos {
			e, err := f.journal.get(p.Stem)
			if err != nil {
				return err
			}
			e.Row.Meta = e.Row.Meta.OverruledBy(p.Meta) // only here, so that another table or offset repeats no work
			if err := add(*e.Row); err != nil {
				return err
			}
		}
		return nil
	}
	tables := export.Tables(f.Format, f.Classes, rows)
	if f.Hexagons > 0 {
		latitude, err := export.MeanLatitude(rows.Lines)
		if err != nil {
			return err
		}
		tables = append(tables, export.File{Name: export.HexagonsName, Write: func(w io.Writer) error {
			return export.Hexagons(w, hexagon.NewGrid(f.Hexagons, latitude), export.Figures(f.Classes), rows.Lines)
		}})
	}
	return f.write(tables)
}

// check refuses, before any work, what could only end badly.
func (f Folder) check(photos []Photo) error {
	if err := hexagon.CheckWidth(f.Hexagons); f.Hexagons != 0 && err != nil {
		return err
	}
	if err := f.Format.Check(f.Classes); err != nil || f.Format != export.CityscapesFormat {
		return err
	}
	if f.SummaryOnly {
		return fault.Malformed.Errorf("the Cityscapes format is all pictures, and a summary alone has none: choose one of the two")
	}
	sources, targets := map[string]bool{}, map[string]bool{}
	for _, p := range photos {
		sources[filepath.Dir(locate(p.Path))], sources[filepath.Dir(resolve(p.Path))] = true, true
		targets[filepath.Dir(filepath.Join(f.Dir, p.Stem+".png"))] = true
	}
	for target := range targets {
		if sources[resolve(target)] {
			return fault.Malformed.Errorf("%s holds photos, which results in the Cityscapes format are named like: choose another folder", target)
		}
	}
	return nil
}

// Has reports whether a photo's files and its entry are up to date.
func (f Folder) Has(p Photo, key string) bool {
	e, err := f.journal.get(p.Stem)
	if err != nil || e.Key != key || !f.isWhole(e) {
		return false
	}
	return p.Projection() == e.Told || p.Projection() == e.Row.Meta.Projection // a new table may only confirm it
}

// Save writes a photo's result.
func (f Folder) Save(p Photo, key string, meta photo.Meta, picture *image.RGBA, s *scene.Segmentation) (err error) {
	var files []export.File
	if !f.SummaryOnly {
		if files, err = f.Format.Files(p.Stem, picture, s); err != nil {
			return err
		}
		old, _ := f.journal.get(p.Stem) // it is empty if it cannot be read
		f.discard(old)
	}
	return f.save(entry{Stem: p.Stem, Key: key, Told: p.Projection(), Row: new(export.NewRow(p.Name, meta, s, f.Format))}, files)
}

// Key stands for a photo's content and the settings. A video is known by its size and time, as each frame would read it whole.
func (f Folder) Key(p Photo) (string, error) {
	file, err := os.Open(p.Path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", f.Settings, p.Name)
	info, err := file.Stat()
	switch {
	case err != nil:
	case p.Frame != nil:
		_, _ = fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
	default:
		_, err = io.Copy(hash, io.LimitReader(file, photo.MaxBytes+1))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16]), err
}

// isWhole reports whether an entry has all that this run asks for, and its files are as it left them.
func (f Folder) isWhole(e entry) bool {
	if e.Row == nil || f.Format == export.COCOFormat && len(e.Row.Masks) != len(e.Row.Instances) {
		return false
	}
	if f.SummaryOnly {
		return true
	}
	for name, size := range e.Files {
		if info, err := os.Stat(filepath.Join(f.Dir, name)); err != nil || info.Size() != size {
			return false
		}
	}
	_, sameFormat := e.Files[e.Stem+f.Format.Suffix()]
	return sameFormat
}

// discard removes what new files will not replace: masks of instances that may be no more, and the
// temporary files of a run that was killed. It only frees space, so it may fail.
func (f Folder) discard(old entry) {
	root, err := os.OpenRoot(f.Dir)
	if err != nil {
		return
	}
	defer func() { _ = root.Close() }()
	_, sameFormat := old.Files[old.Stem+f.Format.Suffix()]
	folders := map[string]bool{}
	for name := range old.Files {
		folders[filepath.Dir(name)] = old.Key == ""
		if sameFormat && filepath.Dir(name) != filepath.Dir(old.Stem+".png") {
			_ = root.Remove(name)
		}
	}
	for folder, interrupted := range folders {
		if !interrupted {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(f.Dir, folder))
		for _, entry := range entries {
			name := filepath.ToSlash(filepath.Join(folder, entry.Name()))
			if _, ours := old.Files[finalName(name)]; ours && name != finalName(name) {
				_ = root.Remove(name)
			}
		}
	}
}

// save announces the files, writes them, and then enters them as whole.
func (f Folder) save(e entry, files []export.File) error {
	e.Files = map[string]int64{}
	for _, file := range files {
		e.Files[file.Name] = 0
	}
	if err := f.journal.put(entry{Stem: e.Stem, Files: e.Files}); err != nil {
		return err
	}
	if err := f.write(files); err != nil {
		return err
	}
	for name := range e.Files {
		info, err := os.Stat(filepath.Join(f.Dir, name))
		if err != nil {
			return err
		}
		e.Files[name] = info.Size()
	}
	return f.journal.put(e)
}

func (f Folder) write(files []export.File) error {
	var group errgroup.Group
	group.SetLimit(4)
	for _, file := range files {
		group.Go(func() error {
			return fault.Guard(func() error { return disk.Write(filepath.Join(f.Dir, file.Name), file.Write) })
		})
	}
	return group.Wait()
}
