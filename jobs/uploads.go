package jobs

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// archive is the name in a task's folder of a zip that was uploaded or fetched.
const archive = "archive.zip"

func (q *Queue) uploads() string { return filepath.Join(q.home.Dir, "uploads") }

// createFromZip streams a zip to disk, and only then creates a task whose folder has it as archive.
func (q *Queue) createFromZip(ctx context.Context, kind store.Kind, name string, spec any, zip io.Reader) (t store.Task, err error) {
	q.discardAbandoned()
	id := store.NewID()
	arriving := filepath.Join(q.uploads(), id)
	err = disk.Write(arriving, func(w io.Writer) error {
		n, err := io.Copy(w, io.LimitReader(zip, dataset.MaxZipBytes+1))
		if n > dataset.MaxZipBytes {
			return fault.TooLarge.Errorf("the zip is larger than the limit of %d GB", dataset.MaxZipBytes>>30)
		}
		return err
	})
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return t, fault.Malformed.Errorf("the upload was cut off; send it again")
	} else if err != nil {
		return t, err
	}
	if err = errors.Join(os.MkdirAll(q.Store.Dir(id), 0o755), os.Rename(arriving, q.File(id, archive))); err == nil {
		t, err = q.create(ctx, id, kind, name, spec)
	}
	if err != nil {
		_ = errors.Join(os.Remove(arriving), os.RemoveAll(q.Store.Dir(id)))
	}
	return t, err
}

// discardAbandoned removes the uploads that a killed server left. A newer file may be another server's.
func (q *Queue) discardAbandoned() {
	entries, _ := os.ReadDir(q.uploads())
	for _, entry := range entries {
		age := time.Hour
		if entry.IsDir() { // a batch's, whose time stands still while a large zip arrives
			age *= 24
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(filepath.Join(q.uploads(), entry.Name()))
		}
	}
}
