package album

import (
	"compress/gzip"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"streetcut/data/disk"
	"streetcut/data/store"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/scene"
)

// MaxUndo is how many steps can be undone.
const MaxUndo = 100

// ErrChanged says that an entry is no longer as it was read.
var ErrChanged = errors.New("the photo has been changed meanwhile, perhaps in another tab; look at it again")

// Step is one state of a photo's result.
type Step struct {
	File      string `json:"file"`
	Action    string `json:"action,omitempty"` // that led here; empty for the first
	Instances int    `json:"instances"`
	Corrected bool   `json:"corrected,omitempty"`
	K         int    `json:"k,omitempty"`        // that was asked for
	Settings  string `json:"settings,omitempty"` // of the CRF, as a query
}

func newStep(step Step, state *edit.State) Step {
	step.File, step.Instances = store.NewID()+".state", len(state.Instances)
	return step
}

// Step returns the step that is the result: the zero Step for a photo with its own unaries.
func (e Entry) Step() Step {
	if len(e.Steps) == 0 {
		return Step{}
	}
	return e.Steps[e.At]
}

// State reads the result.
func (a *Album) State(e Entry) (*edit.State, error) {
	state := new(edit.State)
	err := readValue(a.Path(e, e.Step().File), state)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrChanged
	}
	return state, err
}

// Push makes a state the result, and forgets what was undone. With replace, it takes the place of the
// current step.
func (a *Album) Push(e Entry, step Step, state *edit.State, replace bool) (Entry, error) {
	step, before := newStep(step, state), e.Steps
	keep := e.At + 1
	if replace {
		keep--
	}
	e.Steps = append(slices.Clone(before[max(0, keep-MaxUndo):keep]), step)
	e.At = len(e.Steps) - 1
	e, err := a.update(e, func() error { return writeValue(a.Path(e, step.File), state) })
	for _, old := range before {
		if err == nil && !slices.Contains(e.Steps, old) {
			_ = os.Remove(a.Path(e, old.File)) // at worst it stays until the photo is deleted
		}
	}
	return e, err
}

// Move makes another of the steps the result.
func (a *Album) Move(e Entry, to int) (Entry, error) {
	e.At = to
	return a.update(e, func() error { return nil })
}

const truth = "truth.state"

// SetTruth keeps a ground-truth mask.
func (a *Album) SetTruth(e Entry, labels scene.LabelMap) error {
	return a.locked(func() error {
		if _, err := a.Entry(e.ID); err != nil {
			return err
		}
		return writeValue(a.Path(e, truth), labels)
	})
}

// SetTruth is Album.SetTruth for a draft.
func (d *Draft) SetTruth(labels scene.LabelMap) error { return writeValue(d.Path(truth), labels) }

// Truth returns the ground-truth mask. Its Pix is nil if there is none.
func (a *Album) Truth(e Entry) (labels scene.LabelMap, err error) {
	if err = readValue(a.Path(e, truth), &labels); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return labels, err
}

// update writes files and then the record, unless the entry has changed since it was read.
func (a *Album) update(e Entry, write func() error) (Entry, error) {
	err := a.locked(func() error {
		switch now, err := a.Entry(e.ID); {
		case err != nil:
			return err
		case now.Revision != e.Revision:
			return ErrChanged
		}
		if err := write(); err != nil {
			return err
		}
		e.Revision++
		return writeRecord(a.Path(e, ""), e)
	})
	return e, err
}

func (a *Album) locked(change func() error) error {
	lock := flock.New(filepath.Join(a.dir, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return change()
}

func writeValue(path string, value any) error {
	return disk.Write(path, func(w io.Writer) error {
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is valid
		return errors.Join(gob.NewEncoder(packed).Encode(value), packed.Close())
	})
}

func readValue(path string, into any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	packed, err := gzip.NewReader(file)
	if err == nil {
		err = gob.NewDecoder(packed).Decode(into)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, packed) // the checksum is at the end
	}
	if err != nil {
		return fmt.Errorf("a saved mask is damaged; undo the last step, or upload the photo again: %w", err)
	}
	return nil
}
