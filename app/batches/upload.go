package batches

import (
	"cmp"
	"context"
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

	"streetcut/app/datasets"
	"streetcut/app/queue"
	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// The limits of a batch in the server.
const (
	MaxPhotos    = 100_000
	MaxPhotoPath = 1000 // bytes
)

// uploadList is the file in a batch's folder that names those that were uploaded.
const uploadList = "uploads.json"

// uploadName is the file of the i-th upload. No name that a client gives is ever a path here.
func uploadName(i int) string { return fmt.Sprint("upload-", i) }

type upload struct {
	Name string `json:"name"`
	Zip  bool   `json:"zip,omitempty"`
}

// Draft is a batch whose files are still arriving. Discard it in the end, whether or not it was started.
type Draft struct {
	store.Draft
	uploads []upload
	photos  int // those that are known by their names
}

// Begin returns an empty draft.
func (s *Batches) Begin() *Draft { return &Draft{Draft: s.store.Begin()} }

// Add streams a photo, or a zip of photos, to disk. Its name may have folders.
func (d *Draft) Add(name string, isZip bool, content io.Reader) error {
	if len(name) > MaxPhotoPath {
		return fault.TooLarge.Errorf("a file's name is longer than the limit of %d bytes", MaxPhotoPath)
	}
	file, photos := uploadName(len(d.uploads)), 1
	if err := d.Receive(file, content); err != nil {
		return err
	}
	if isZip {
		names, err := dataset.ListZip(d.Path(file))
		if fault.KindOf(err) == fault.TooLarge { // any other fault is the batch's
			return fault.About(name, err)
		}
		photos = max(1, len(slices.DeleteFunc(names, func(name string) bool { return !photo.IsName(name) })))
	}
	d.uploads, d.photos = append(d.uploads, upload{harmless(name), isZip}), d.photos+photos
	return checkCount(d.photos)
}

func checkCount(photos int) error {
	if photos > MaxPhotos {
		return fault.TooLarge.Errorf("the batch has more photos than the limit of %s", humanize.Comma(MaxPhotos))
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

// Start queues a draft. If name is empty, it is taken from the files.
func (s *Batches) Start(ctx context.Context, d *Draft, name string, spec Spec) (t store.Task, err error) {
	if len(d.uploads) == 0 {
		return t, fault.Malformed.Errorf(`send photos in the form field "photo", or a zip in "zip"`)
	}
	m, err := s.models.Choose(ctx, spec.Model)
	if err := cmp.Or(err, disk.Write(d.Path(uploadList), disk.JSON(d.uploads))); err != nil {
		return t, err
	}
	return s.Create(ctx, name, d.name(), Spec{m.ID, spec.Instances, m.Classes}, &d.Draft)
}

func (d *Draft) name() string {
	first, _, _ := strings.Cut(d.uploads[0].Name, "/")
	if len(d.uploads) == 1 || !slices.ContainsFunc(d.uploads, func(u upload) bool { return !strings.HasPrefix(u.Name, first+"/") }) {
		return datasets.WithoutZip(first)
	}
	return fmt.Sprintf("%s and %s more", first, humanize.Comma(int64(len(d.uploads)-1)))
}

// list unpacks the zips, and names and queues all photos.
func (s *Batches) list(ctx context.Context, a *queue.Attempt, spec Spec) error {
	a.DiscardEarlier("*")
	var uploads []upload
	if err := disk.ReadJSON(a.Path(uploadList), &uploads); err != nil {
		return err
	}
	var photos []batch.Photo
	for i, u := range uploads {
		found := []batch.Photo{{Path: uploadName(i), Name: u.Name}}
		if u.Zip {
			var err error
			if found, err = unpackPhotos(ctx, a, i, u, len(uploads) > 1); err != nil {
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

	const atOnce = 1000 // in short transactions, between which the heart beats
	err := a.Update(ctx, func(c *store.Change) error { return c.ClearPhotos(ctx) })
	for first := 0; first < len(photos) && err == nil; first += atOnce {
		err = s.update(ctx, a, func(c *store.Change, summary *Summary) (err error) {
			for i, p := range photos[first:min(first+atOnce, len(photos))] {
				details := store.Details{Stem: p.Stem, Source: p.Path}
				err = cmp.Or(err, c.AddPhoto(ctx, store.Photo{Number: first + i + 1, Name: p.Name, Model: spec.Model, Details: details}))
			}
			if first+atOnce >= len(photos) {
				summary.Photos = len(photos)
			}
			return err
		})
	}
	for i, u := range uploads {
		if u.Zip && err == nil {
			_ = os.Remove(a.Path(uploadName(i))) // it only frees space
		}
	}
	return err
}

// unpackPhotos returns the photos in a zip, with their paths within the task's folder.
func unpackPhotos(ctx context.Context, a *queue.Attempt, i int, u upload, oneOfMany bool) ([]batch.Photo, error) {
	own := a.Own(uploadName(i))
	if err := dataset.Unpack(ctx, a.Path(uploadName(i)), a.Path(own), a.Transfer(ctx, "Unpacking")); err != nil {
		return nil, err
	}
	photos := batch.Find([]string{a.Path(own)}, a.Path(""), export.FilesFormat)
	if len(photos) == 0 {
		return nil, errors.New("the zip holds no photos")
	}
	for j, p := range photos {
		if oneOfMany {
			p.Name = datasets.WithoutZip(u.Name) + "/" + p.Name
		}
		file, err := filepath.Rel(a.Path(""), p.Path)
		if err != nil {
			return nil, err
		}
		photos[j] = batch.Photo{Path: filepath.ToSlash(file), Name: harmless(p.Name)}
	}
	return photos, nil
}
