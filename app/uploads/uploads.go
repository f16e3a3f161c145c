// Package uploads takes many photos and zips of them, and lists the photos for a task.
package uploads

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/maruel/natural"

	"streetcut/app/datasets"
	"streetcut/app/queue"
	"streetcut/data/batch"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/places"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
)

// The limits of an upload.
const (
	MaxPhotos    = 100_000
	MaxPhotoPath = 1000 // bytes
)

// uploadList is the file in an upload's folder that names those that were uploaded.
const uploadList = "uploads.json"

// uploadName is the file of the i-th upload. No name that a client gives is ever a path here.
func uploadName(i int) string { return fmt.Sprint("upload-", i) }

type upload struct {
	Name     string `json:"name"`
	Zip      bool   `json:"zip,omitempty"`
	Metadata bool   `json:"metadata,omitempty"`
	// Unsent is how many files like this the client has left out, as they are no photos.
	Unsent int `json:"unsent,omitempty"`
}

// Draft is an upload whose files are still arriving. Discard it in the end, whether or not it was kept.
type Draft struct {
	store.Draft
	uploads, unsent []upload
	photos          int // those that are known by their names
}

// Begin returns an empty draft.
func Begin(s *store.Store) *Draft { return &Draft{Draft: s.Begin()} }

// Add streams a photo, or a zip of photos, to disk. Its name may have folders.
func (d *Draft) Add(name string, isZip bool, content io.Reader) error {
	file, err := d.receive(name, content)
	if err != nil {
		return err
	}
	photos := 1
	if places.IsName(name) {
		photos = 0
	}
	if isZip {
		names, err := dataset.ListZip(d.Path(file))
		if fault.KindOf(err) == fault.TooLarge { // any other fault is the task's
			return fault.About(name, err)
		}
		photos = max(1, len(slices.DeleteFunc(names, func(name string) bool { return !photo.IsName(name) })))
	}
	d.uploads, d.photos = append(d.uploads, upload{Name: harmless(name), Zip: isZip}), d.photos+photos
	return CheckCount(d.photos)
}

// AddMetadata streams a table or a track to disk, and refuses one that cannot be read.
func (d *Draft) AddMetadata(name string, content io.Reader) error {
	file, err := d.receive(name, io.LimitReader(content, places.MaxBytes+1))
	if err != nil {
		return err
	}
	d.uploads = append(d.uploads, upload{Name: harmless(name), Metadata: true})
	return fault.About(name, new(places.Places).ReadFile(d.Path(file)))
}

// receive returns the file that the next upload has gone to.
func (d *Draft) receive(name string, content io.Reader) (string, error) {
	if len(name) > MaxPhotoPath {
		return "", fault.TooLarge.Errorf("a file's name is longer than the limit of %d bytes", MaxPhotoPath)
	}
	file := uploadName(len(d.uploads))
	return file, d.Receive(file, content)
}

// LeaveOut notes files that the client has not sent, from a query such as a.mp4=2&a.txt=1.
func (d *Draft) LeaveOut(query string) {
	counts, _ := url.ParseQuery(query)
	for name := range counts {
		if n, _ := strconv.ParseUint(counts.Get(name), 10, 30); n > 0 {
			d.unsent = append(d.unsent, upload{Name: name, Unsent: int(n)})
		}
	}
}

// CheckCount refuses more than MaxPhotos.
func CheckCount(photos int) error {
	if photos > MaxPhotos {
		return fault.TooLarge.Errorf("the upload has more photos than the limit of %s", humanize.Comma(MaxPhotos))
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

// Photos returns about how many the draft has.
func (d *Draft) Photos() int { return d.photos }

// Close writes the list of the files, and refuses an upload that has none.
func (d *Draft) Close() error {
	if len(withoutMetadata(d.uploads)) == 0 {
		return fault.Malformed.Errorf(`send photos in the form field "photo", or a zip in "zip"`)
	}
	return disk.Write(d.Path(uploadList), disk.JSON(slices.Concat(d.uploads, d.unsent)))
}

// Name returns one for the files of a draft that has been closed.
func (d *Draft) Name() string {
	content := withoutMetadata(d.uploads)
	first, _, _ := strings.Cut(content[0].Name, "/")
	if len(content) == 1 || !slices.ContainsFunc(content, func(u upload) bool { return !strings.HasPrefix(u.Name, first+"/") }) {
		return datasets.WithoutZip(first)
	}
	return fmt.Sprintf("%s and %s more", first, humanize.Comma(int64(len(content)-1)))
}

func withoutMetadata(uploads []upload) []upload {
	return slices.DeleteFunc(slices.Clone(uploads), func(u upload) bool { return u.Metadata })
}

// List unpacks the zips of a draft that has been kept as a folder within a task's, and returns its photos
// in the order of their names, with paths within the task's folder. With survey, the videos, tables and tracks
// in zips are among them. It counts the other files in unread. badZip may let a zip's error pass.
func List(ctx context.Context, a *queue.Attempt, dir string, survey bool, unread batch.Unread, badZip func(name string, err error) error) (photos []batch.Photo, _ error) {
	var uploads []upload
	if err := disk.ReadJSON(a.Path(path.Join(dir, uploadList)), &uploads); err != nil {
		return nil, err
	}
	sent := slices.DeleteFunc(uploads, func(u upload) bool {
		if u.Unsent > 0 {
			unread.Add(u.Name, u.Unsent)
		}
		return u.Unsent > 0
	})
	content := len(withoutMetadata(sent))
	for i, u := range sent {
		file := path.Join(dir, uploadName(i))
		if !u.Zip {
			photos = append(photos, batch.Photo{Path: file, Name: u.Name, IsMetadata: u.Metadata})
			continue
		}
		found, err := unpackPhotos(ctx, a, file, u, content > 1, survey, unread)
		if err != nil {
			if err := badZip(u.Name, err); err != nil {
				return nil, err
			}
		}
		photos = append(photos, found...)
	}
	slices.SortStableFunc(photos, func(a, b batch.Photo) int { return natural.Compare(a.Name, b.Name) })
	if survey { // whose frames are yet to be counted
		return photos, nil
	}
	return photos, CheckCount(len(photos))
}

// DiscardZips frees the space of those that List has unpacked from a task's own folder.
func DiscardZips(a *queue.Attempt) {
	var uploads []upload
	_ = disk.ReadJSON(a.Path(uploadList), &uploads)
	for i, u := range uploads {
		if u.Zip {
			_ = os.Remove(a.Path(uploadName(i)))
		}
	}
}

// unpackPhotos returns the photos in a zip, with their paths within the task's folder.
func unpackPhotos(ctx context.Context, a *queue.Attempt, zip string, u upload, oneOfMany, survey bool, unread batch.Unread) ([]batch.Photo, error) {
	own := a.Own(zip)
	if err := dataset.Unpack(ctx, a.Path(zip), a.Path(own), a.Transfer(ctx, "Unpacking")); err != nil {
		return nil, err
	}
	var keep batch.Expand
	if survey {
		keep = func(files []batch.Photo, _ batch.Unread) ([]batch.Photo, error) { return files, nil }
	}
	photos, others, _ := batch.FindSurvey([]string{a.Path(own)}, a.Path(""), export.FilesFormat, keep) // keep does not fail
	for kind, n := range others {
		unread[kind] += n
	}
	if len(photos) == 0 {
		return nil, fault.Malformed.Errorf("the zip holds no photos")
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
