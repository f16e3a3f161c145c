package batch

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"streetcut/data/export"
	"streetcut/pipeline/scene"
)

// The journal of a folder of results has two lines of JSON for each photo: one before its files are
// written, and one after. The last line with a photo's stem counts.
const journalName, lockName = ".streetcut-journal", ".streetcut-lock"

type entry struct {
	Stem  string           `json:"stem"`
	Key   string           `json:"key,omitempty"` // of the photo, model and settings; empty until the files are whole
	Files map[string]int64 `json:"files"`         // their sizes, by name
	Row   *export.Row      `json:"row,omitempty"`
	Told  scene.Projection `json:"told,omitempty"` // the photo's, if it was known before the work
}

// span is where a line stands in the journal.
type span struct{ offset, length int64 }

// scan reads the lines that are whole, and returns where they end.
func scan(r io.Reader, visit func(*entry, span)) (end int64, err error) {
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return end, nil
		} else if err != nil {
			return end, err
		}
		if e := new(entry); json.Unmarshal(line, e) == nil {
			visit(e, span{end, int64(len(line))})
		}
		end += int64(len(line))
	}
}

// journal keeps only the places of its entries in memory. It is safe for concurrent use.
type journal struct {
	file *os.File
	lock *flock.Flock

	mu     sync.Mutex
	end    int64
	latest map[string]span // by stem
}

func openJournal(dir string) (j *journal, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	j = &journal{lock: flock.New(filepath.Join(dir, lockName), flock.SetPermissions(0o644)), latest: map[string]span{}}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("%s: another streetcut is writing there; wait for it, or choose another folder", dir)
	}
	if j.file, err = os.OpenFile(filepath.Join(dir, journalName), os.O_RDWR|os.O_CREATE, 0o644); err == nil {
		j.end, err = scan(j.file, func(e *entry, at span) { j.latest[e.Stem] = at })
	}
	if err != nil {
		_ = j.close()
	}
	return j, err
}

func (j *journal) close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

// get returns the entry with a stem, which is empty if there is none.
func (j *journal) get(stem string) (e entry, err error) {
	j.mu.Lock()
	at, ok := j.latest[stem]
	j.mu.Unlock()
	if ok {
		err = json.NewDecoder(io.NewSectionReader(j.file, at.offset, at.length)).Decode(&e)
	}
	return e, err
}

func (j *journal) put(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	n, err := j.file.WriteAt(append(line, '\n'), j.end)
	if err == nil {
		j.latest[e.Stem] = span{j.end, int64(n)}
		j.end += int64(n)
	}
	return err
}
