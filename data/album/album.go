// Package album keeps the photos that were uploaded, with their results and corrections.
//
// Each has a folder, which appears whole by a rename and is named so that folders sort by age. Its
// record is replaced by a rename too, after the files that it names. Processes may share an album.
package album

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/data/unary"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// The files of an entry.
const (
	Photo     = "photo"       // as it came
	Unary     = "unary"       // as it came
	Preview   = "preview.jpg" // upright, at the working size
	Thumbnail = "thumbnail.jpg"

	record = "record.json"
)

// format is the version of the record and of the files that it names.
const format = 1

// Entry is a photo's record.
type Entry struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"`
	Name    string    `json:"name"` // of the file that was uploaded: text, never a path
	Created time.Time `json:"created"`
	Width   int       `json:"width"`
	Height  int       `json:"height"`

	Batch   string         `json:"batch,omitempty"` // the id of the one that the photo was opened from
	Model   string         `json:"model,omitempty"`
	Unary   *unary.Options `json:"unary,omitempty"` // set if the photo came with its own unaries, and has no steps
	Classes scene.Classes  `json:"classes"`
	Kernels filter.Kernels `json:"kernels"` // the CRF's defaults

	Steps    []Step `json:"steps,omitempty"`
	At       int    `json:"at"`       // the step that is the result; those after it were undone
	Revision int    `json:"revision"` // grows with every change
}

// Stem returns the photo's name without its extension, fit to start the name of a file.
func (e Entry) Stem() string {
	stem := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, strings.TrimSuffix(e.Name, path.Ext(e.Name)))
	if stem = strings.ToValidUTF8(fmt.Sprintf("%.50s", strings.Trim(stem, ". ")), "_"); stem == "" {
		return "photo"
	}
	return stem
}

// Album is a folder of entries.
type Album struct{ dir string }

// New returns the album in dir, which is made when it is first needed.
func New(dir string) *Album { return &Album{dir} }

var idForm = regexp.MustCompile(`^[0-9a-z]{20}$`)

func newID(now time.Time) string { return fmt.Sprintf("%014x%.6s", now.UnixMicro(), store.NewID()) }

// Path returns that of one of an entry's files.
func (a *Album) Path(e Entry, file string) string { return filepath.Join(a.dir, e.ID, file) }

// Entry returns the record of any text that is an id, or else store.ErrNotFound.
func (a *Album) Entry(id string) (e Entry, err error) {
	data, err := []byte(nil), fs.ErrNotExist
	if idForm.MatchString(id) {
		data, err = os.ReadFile(filepath.Join(a.dir, id, record))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return e, fmt.Errorf("the photo %q %w; it may have been deleted", id, store.ErrNotFound)
	}
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	switch {
	case e.Format > format:
		return e, fmt.Errorf("the photo %s was saved in format %d by a newer streetcut; upgrade to open it", id, e.Format)
	case err != nil:
		return e, fmt.Errorf("the record of the photo %s is damaged; delete the photo and upload it again: %w", id, err)
	}
	return e, nil
}

// IDs lists the entries, newest first.
func (a *Album) IDs() ([]string, error) {
	folder, err := os.Open(a.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	ids, err := folder.Readdirnames(0)
	ids = slices.DeleteFunc(ids, func(id string) bool { return !idForm.MatchString(id) })
	slices.Sort(ids)
	slices.Reverse(ids)
	return ids, err
}

// Delete removes an entry, even a damaged one, with all its files.
func (a *Album) Delete(id string) error {
	if _, err := a.Entry(id); errors.Is(err, store.ErrNotFound) {
		return err
	}
	discarded := filepath.Join(a.drafts(), id) // a rename works on a full disk too
	if err := os.MkdirAll(a.drafts(), 0o755); err != nil {
		return err
	}
	if err := a.locked(func() error { return os.Rename(filepath.Join(a.dir, id), discarded) }); err != nil {
		return err
	}
	return os.RemoveAll(discarded)
}

// drafts is the folder of the entries that are arriving or leaving.
func (a *Album) drafts() string { return filepath.Join(a.dir, "drafts") }

func writeRecord(dir string, e Entry) error {
	return disk.Write(filepath.Join(dir, record), func(w io.Writer) error { return json.NewEncoder(w).Encode(e) })
}
