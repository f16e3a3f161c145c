package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
)

// The limits of a batch in the server.
const (
	MaxBatchPhotos = 100_000
	MaxPhotoPath   = 1000 // bytes
)

// uploadList is the file in a batch's folder that names those that were uploaded.
const uploadList = "uploads.json"

// uploadName is the file of the i-th upload. No name that a client gives is ever a path here.
func uploadName(i int) string { return fmt.Sprint("upload-", i) }

type upload struct {
	Name string `json:"name"`
	Zip  bool   `json:"zip,omitempty"`
}

// BatchDraft is a batch whose files are still arriving. Discard it in the end, whether or not it was started.
type BatchDraft struct {
	q       *Queue
	id      string
	uploads []upload
}

// BeginBatch returns an empty draft.
func (q *Queue) BeginBatch() *BatchDraft {
	q.discardAbandoned()
	return &BatchDraft{q: q, id: store.NewID()}
}

func (d *BatchDraft) path(name string) string { return filepath.Join(d.q.uploads(), d.id, name) }

// Add streams a photo, or a zip of photos, to disk. Its name may have folders.
func (d *BatchDraft) Add(name string, isZip bool, content io.Reader) error {
	if err := checkCount(len(d.uploads) + 1); err != nil {
		return err
	}
	if len(name) > MaxPhotoPath {
		return fault.TooLarge.Errorf("a file's name is longer than the limit of %d bytes", MaxPhotoPath)
	}
	err := disk.Write(d.path(uploadName(len(d.uploads))), func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
	d.uploads = append(d.uploads, upload{harmless(name), isZip})
	return err
}

func checkCount(photos int) error {
	if photos > MaxBatchPhotos {
		return fault.TooLarge.Errorf("the batch has more photos than the limit of %s", humanize.Comma(MaxBatchPhotos))
	}
	return nil
}

// harmless returns a name that stays in its folder wherever an export is unpacked.
func harmless(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == ':' || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, strings.ReplaceAll(name, `\`, "/"))
	parts := slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return strings.Trim(part, ". ") == "" })
	return cmp.Or(path.Join(parts...), "photo")
}

// Start queues the batch. If name is empty, it is taken from the files.
func (d *BatchDraft) Start(ctx context.Context, name string, spec BatchSpec) (t store.Task, err error) {
	if len(d.uploads) == 0 {
		return t, fault.Malformed.Errorf(`send photos in the form field "photo", or a zip in "zip"`)
	}
	m, err := d.q.Model(ctx, cmp.Or(spec.Model, model.StreetName))
	if err != nil {
		return t, asInput(err)
	}
	if name, err = nameOr(name, d.name()); err != nil {
		return t, err
	}
	if err := disk.Write(d.path(uploadList), func(w io.Writer) error { return json.NewEncoder(w).Encode(d.uploads) }); err != nil {
		return t, err
	}
	dir := d.q.Store.Dir(d.id)
	if err = cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o755), os.Rename(d.path(""), dir)); err == nil {
		t, err = d.q.create(ctx, d.id, KindBatch, name, BatchSpec{m.ID, spec.Instances, m.Classes})
	}
	if err != nil {
		_ = os.RemoveAll(dir)
	}
	return t, err
}

func (d *BatchDraft) name() string {
	first, _, _ := strings.Cut(d.uploads[0].Name, "/")
	if len(d.uploads) == 1 || !slices.ContainsFunc(d.uploads, func(u upload) bool { return !strings.HasPrefix(u.Name, first+"/") }) {
		return withoutZip(first)
	}
	return fmt.Sprintf("%s and %s more", first, humanize.Comma(int64(len(d.uploads)-1)))
}

// Discard removes what is left of the draft.
func (d *BatchDraft) Discard() { _ = os.RemoveAll(d.path("")) }

// listPhotos unpacks the zips, and names and queues all photos.
func (t *turn) listPhotos(ctx context.Context) error {
	t.discardEarlier("*", "")
	var uploads []upload
	if err := t.readJSON(t.task.ID, uploadList, &uploads); err != nil {
		return err
	}
	var photos []batch.Photo
	for i, u := range uploads {
		found := []batch.Photo{{Path: uploadName(i), Name: u.Name}}
		if u.Zip {
			var err error
			if found, err = t.unpackPhotos(ctx, i, u, len(uploads) > 1); err != nil {
				return fmt.Errorf("%s: %w", u.Name, err)
			}
		}
		photos = append(photos, found...)
	}
	if err := checkCount(len(photos)); err != nil {
		return err
	}
	slices.SortStableFunc(photos, func(a, b batch.Photo) int { return strings.Compare(a.Name, b.Name) })
	batch.Name(photos)

	err := t.update(ctx, func(c *store.Change) error { return c.ClearPhotos(ctx) })
	for number := 0; number < len(photos) && err == nil; { // in short transactions, between which the heart beats
		err = t.updateBatch(ctx, func(c *store.Change, s *BatchSummary) error {
			for _, p := range photos[number:min(number+1000, len(photos))] {
				number++
				if err := c.AddPhoto(ctx, store.BatchPhoto{Number: number, Name: p.Name, Stem: p.Stem, File: p.Path}); err != nil {
					return err
				}
			}
			if number == len(photos) {
				s.Photos = number
			}
			return nil
		})
	}
	for i, u := range uploads {
		if u.Zip && err == nil {
			_ = os.Remove(t.path(uploadName(i))) // it only frees space
		}
	}
	return err
}

// unpackPhotos returns the photos in a zip, with their paths within the task's folder.
func (t *turn) unpackPhotos(ctx context.Context, i int, u upload, oneOfMany bool) ([]batch.Photo, error) {
	own := t.own(uploadName(i))
	if err := dataset.Unpack(ctx, t.path(uploadName(i)), t.path(own), t.transfer(ctx, "Unpacking")); err != nil {
		return nil, err
	}
	photos := batch.Find([]string{t.path(own)}, t.path(""), export.FilesFormat)
	if len(photos) == 0 {
		return nil, errors.New("the zip holds no photos")
	}
	for j, p := range photos {
		if oneOfMany {
			p.Name = withoutZip(u.Name) + "/" + p.Name
		}
		file, err := filepath.Rel(t.path(""), p.Path)
		if err != nil {
			return nil, err
		}
		photos[j] = batch.Photo{Path: filepath.ToSlash(file), Name: harmless(p.Name)}
	}
	return photos, nil
}
