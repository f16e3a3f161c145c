// Package disk writes files so that nobody ever reads half of one.
package disk

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"github.com/natefinch/atomic"
)

// ErrFull says what to do about a full disk.
var ErrFull = errors.New("the disk is full: free some space and try again")

// Explain puts ErrFull before an error that a full disk caused, and returns any other as it is.
func Explain(err error) error {
	if (errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)) && !errors.Is(err, ErrFull) {
		return fmt.Errorf("%w (%w)", ErrFull, err)
	}
	return err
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
	return atomic.ReplaceFile(file.Name(), path)
}
