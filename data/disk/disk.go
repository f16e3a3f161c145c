// Package disk writes files so that nobody ever reads half of one.
package disk

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"streetcut/pipeline/fault"

	"github.com/natefinch/atomic"
)

// ErrFull says what to do about a full disk.
var ErrFull = fault.DiskFull.Errorf("the disk is full: free some space and try again")

// Explain puts ErrFull before an error that a full disk caused, and returns any other as it is.
func Explain(err error) error {
	if isAny(err, fullDisk) && !errors.Is(err, ErrFull) {
		return fmt.Errorf("%w (%w)", ErrFull, err)
	}
	return err
}

// CheckHome makes a folder of the home, and says so if nothing can be written there. A full disk passes, as deleting works on one.
func CheckHome(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		var probe *os.File
		if probe, err = os.CreateTemp(dir, ".probe"); err == nil {
			return errors.Join(probe.Close(), os.Remove(probe.Name()))
		} else if errors.Is(Explain(err), ErrFull) {
			return nil
		}
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fault.Conflict.Errorf("the home folder is read-only, so nothing can be saved in %s: make it writable, or choose another with --home", dir)
	}
	return Explain(err)
}

// Bytes returns a function for Write that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Copy returns a function for Write that writes what a file holds.
func Copy(path string) func(io.Writer) error {
	return func(w io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, file)
		return errors.Join(err, file.Close())
	}
}

// JSON returns a function for Write that encodes a value.
func JSON(value any) func(io.Writer) error {
	return func(w io.Writer) error { return json.NewEncoder(w).Encode(value) }
}

// ReadJSON decodes a file into a pointer.
func ReadJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Write makes the file at path, and its folder, from what write produces. The bytes go to a
// temporary file, whose name starts like the file's, that is synced and then renamed; if anything
// fails, path is left as it was. The writer is buffered.
func Write(path string, write func(io.Writer) error) (err error) {
	defer func() { err = Explain(err) }()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }() // both fail after a success
	buffer := bufio.NewWriterSize(file, 64<<10)
	if err := write(buffer); err != nil {
		return err
	}
	if err := errors.Join(buffer.Flush(), file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return err
	}
	return Replace(file.Name(), path)
}

// Replace renames a file over another. On Windows that fails while a reader has the other open, so it waits a little.
func Replace(from, to string) error {
	const tries, pause = 20, 100 * time.Millisecond
	for range tries {
		if err := atomic.ReplaceFile(from, to); !isAny(err, inUse) {
			return err
		}
		time.Sleep(pause)
	}
	return fault.Conflict.Errorf("%s is open in another program, so it cannot be replaced: close it there and try again", to)
}

func isAny(err error, kinds []error) bool {
	return slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })
}
