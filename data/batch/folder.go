package batch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Folder is where and how the results of a batch are written.
type Folder struct {
	Dir         string
	Format      export.Format
	SummaryOnly bool // no files for single photos
	Classes     scene.Classes
	Segment     Segment
	// Settings stands for all that decides a result besides the photo. Work under others is done again.
	Settings string
}

// Tally counts the photos of a run.
type Tally struct {
	Segmented int
	Kept      int // from an earlier run
	Failed    int
}

// Run writes the results that the folder lacks, and then the files that cover all photos, even after an
// interruption; a run without any result leaves those as they were.
// It calls report for each photo, one call at a time, with nil or a Failure.
func (f Folder) Run(ctx context.Context, photos []Photo, report func(Photo, error)) (t Tally, err error) {
	if err := f.check(photos); err != nil {
		return t, err
	}
	j, err := openJournal(f.Dir)
	if err != nil {
		return t, err
	}
	defer func() { err = errors.Join(err, j.close()) }()

	var mu sync.Mutex
	whole := map[string]bool{} // by stem
	err = Each(ctx, slices.Values(photos), func(ctx context.Context, p Photo) error {
		wasWhole, err := f.complete(ctx, j, p)
		mu.Lock()
		defer mu.Unlock()
		if whole[p.Stem] = err == nil; wasWhole {
			t.Kept++
		} else if err == nil {
			t.Segmented++
		}
		return err
	}, func(p Photo, failure error) error {
		mu.Lock()
		defer mu.Unlock()
		if report(p, failure); failure != nil {
			t.Failed++
		}
		return nil
	})
	if t.Segmented+t.Kept == 0 || err != nil && (ctx.Err() == nil || t.Segmented == 0) {
		return t, err
	}
	return t, errors.Join(err, f.write(export.Tables(f.Format, f.Classes, func(add func(export.Row) error) error {
		for _, p := range photos {
			if !whole[p.Stem] {
				continue
			}
			e, err := j.get(p.Stem)
			if err == nil {
				err = add(*e.Row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})))
}

// check refuses, before any work, what could only end badly.
func (f Folder) check(photos []Photo) error {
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

// complete sees to it that a photo's files and its entry are up to date, and reports whether they were.
func (f Folder) complete(ctx context.Context, j *journal, p Photo) (wasWhole bool, err error) {
	key, err := f.key(p)
	if err != nil {
		return false, failure(err)
	}
	old, err := j.get(p.Stem)
	if err != nil {
		return false, err
	}
	if old.Key == key && f.isWhole(old) {
		return true, nil
	}
	return false, Process(ctx, p.Path, f.Segment, func(r Result) (err error) {
		var files []export.File
		if !f.SummaryOnly {
			if files, err = f.Format.Files(p.Stem, r.Photo, r.Segmentation); err != nil {
				return err
			}
			f.discard(old)
		}
		row := export.NewRow(p.Name, r.Meta, r.Segmentation, f.Format)
		err = f.save(j, entry{Stem: p.Stem, Key: key, Row: &row}, files)
		if errors.Is(err, syscall.ENAMETOOLONG) {
			return Failure{errors.New("the name is too long for its results: shorten it")}
		}
		return err
	})
}

func (f Folder) key(p Photo) (string, error) {
	file, err := os.Open(p.Path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %q", f.Settings, p.Name)
	_, err = io.Copy(hash, io.LimitReader(file, photo.MaxBytes+1))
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
		if folders[filepath.Dir(name)] = old.Key == ""; sameFormat && filepath.Dir(name) != filepath.Dir(old.Stem+".png") {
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
func (f Folder) save(j *journal, e entry, files []export.File) error {
	e.Files = map[string]int64{}
	for _, file := range files {
		e.Files[file.Name] = 0
	}
	if err := j.put(entry{Stem: e.Stem, Files: e.Files}); err != nil {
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
	return j.put(e)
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
