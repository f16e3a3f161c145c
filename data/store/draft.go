package store

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"streetcut/data/disk"
	"streetcut/pipeline/fault"
)

// Draft is the folder of an upload, which nobody else sees until it is kept as a task's or a photo's.
// Discard it in the end, whether or not it was kept.
type Draft struct {
	ID  string // of what it is to become
	dir string
}

// Begin returns an empty draft.
func (s *Store) Begin() Draft {
	s.DiscardAbandoned()
	id := NewID()
	return Draft{id, filepath.Join(s.dir, "uploads", id)}
}

// Path returns that of one of the draft's files, or of its folder.
func (d Draft) Path(file string) string { return filepath.Join(d.dir, file) }

// Receive streams a file into the draft. It blames the sender for all but the disk's errors. Only Keep
// waits for the disk.
func (d Draft) Receive(name string, content io.Reader) error {
	var file *os.File
	err := os.MkdirAll(d.dir, 0o755)
	if err == nil {
		file, err = os.Create(d.Path(name))
	}
	if err == nil {
		_, err = io.Copy(file, content)
		err = cmp.Or(err, file.Close())
	}
	if _, ours := errors.AsType[*fs.PathError](err); ours || err == nil {
		return disk.Explain(err)
	}
	return CutOff(err)
}

// CutOff is the fault of an upload that cannot be read to its end.
func CutOff(err error) error {
	return fault.Malformed.Errorf("the upload is damaged or was cut off: %w", err)
}

// Keep moves the draft to dir, and calls record to add its row. If that fails, nothing is left.
func (d Draft) Keep(dir string, record func() error) error {
	files, _ := os.ReadDir(d.dir) // there may be none
	var syncing errgroup.Group
	syncing.SetLimit(8)
	for _, entry := range slices.DeleteFunc(files, fs.DirEntry.IsDir) {
		syncing.Go(func() error {
			file, err := os.OpenFile(d.Path(entry.Name()), os.O_RDWR, 0)
			if err != nil {
				return err
			}
			return disk.Explain(errors.Join(file.Sync(), file.Close()))
		})
	}
	err := cmp.Or(syncing.Wait(), move(d.dir, dir))
	if err == nil {
		err = record()
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return err
}

// Discard removes what is left of the draft.
func (d Draft) Discard() { _ = os.RemoveAll(d.dir) }

// move renames a file or a folder if it is there, and makes the folder that it goes to.
func move(from, to string) error {
	if _, err := os.Stat(from); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return disk.Explain(cmp.Or(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(from, to)))
}

// DiscardAbandoned removes the drafts that a killed server left: those in which nothing has changed for an hour.
func (s *Store) DiscardAbandoned() {
	isFresh := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err != nil || time.Since(info.ModTime()) < time.Hour
	}
	drafts, _ := os.ReadDir(filepath.Join(s.dir, "uploads"))
	for _, draft := range slices.DeleteFunc(drafts, isFresh) {
		dir := filepath.Join(s.dir, "uploads", draft.Name())
		if files, _ := os.ReadDir(dir); !slices.ContainsFunc(files, isFresh) {
			_ = os.RemoveAll(dir)
		}
	}
}
