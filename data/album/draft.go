package album

import (
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/resample"
)

// Draft is an entry that nobody else sees yet. Discard it in the end, whether or not it was kept.
type Draft struct {
	ID string

	album    *Album
	dir      string
	received []string
}

// abandoned is the age at which a draft is taken to be what a killed process left.
const abandoned = 6 * time.Hour

// Begin starts an entry.
func (a *Album) Begin() (*Draft, error) {
	drafts := a.drafts()
	others, _ := os.ReadDir(drafts) // MkdirAll reports what is wrong with the folder
	for _, other := range others {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(drafts, other.Name()))
		}
	}
	id := newID(time.Now())
	d := &Draft{ID: id, album: a, dir: filepath.Join(drafts, id)}
	return d, disk.Explain(os.MkdirAll(d.dir, 0o755))
}

// Path returns that of one of the draft's files.
func (d *Draft) Path(file string) string { return filepath.Join(d.dir, file) }

// Receive copies a file into the draft. Only Keep waits for the disk.
func (d *Draft) Receive(file string, r io.Reader) error {
	w, err := os.Create(d.Path(file))
	if err != nil {
		return err
	}
	d.received = append(d.received, file)
	_, err = io.Copy(w, r)
	return disk.Explain(errors.Join(err, w.Close()))
}

// Keep puts the entry in the album, with the photo at its working size. The state is its first step,
// or nil. It sets the entry's id and time.
func (d *Draft) Keep(e Entry, working *image.RGBA, state *edit.State) (Entry, error) {
	e.Format, e.ID, e.Created = format, d.ID, time.Now().UTC()
	var group errgroup.Group
	for _, file := range d.received {
		group.Go(func() error {
			f, err := os.OpenFile(d.Path(file), os.O_RDWR, 0)
			if err != nil {
				return err
			}
			return disk.Explain(errors.Join(f.Sync(), f.Close()))
		})
	}
	picture := func(file string, photo *image.RGBA) error {
		return disk.Write(d.Path(file), func(w io.Writer) error { return export.JPEG(w, photo) })
	}
	group.Go(func() error { return picture(Preview, working) })
	group.Go(func() error {
		const side = 400
		size := working.Rect.Size()
		longest := max(size.X, size.Y, side)
		return picture(Thumbnail, resample.Photo(working, max(1, size.X*side/longest), max(1, size.Y*side/longest)))
	})
	if state != nil {
		e.Steps = []Step{newStep(Step{}, state)}
		group.Go(func() error { return writeValue(d.Path(e.Steps[0].File), state) })
	}
	group.Go(func() error { return writeRecord(d.dir, e) })
	if err := group.Wait(); err != nil {
		return e, err
	}
	return e, os.Rename(d.dir, filepath.Join(d.album.dir, d.ID))
}

// Discard removes what is left of the draft.
func (d *Draft) Discard() { _ = os.RemoveAll(d.dir) }
