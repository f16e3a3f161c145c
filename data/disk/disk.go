// Package disk writes files so that nobody ever reads half of one.
package disk

import (
	"bufio"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write makes the file at path, and its folder, from what write produces. The bytes go to a
// temporary file that is synced and then renamed; if anything fails, path is left as it was.
// The writer is buffered.
func Write(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	r, w := io.Pipe()
	defer w.CloseWithError(io.ErrClosedPipe) // discards the temporary file if write panics
	stored := make(chan error, 1)
	go func() {
		err := atomic.WriteFile(path, r)
		r.CloseWithError(err)
		stored <- err
	}()

	buffer := bufio.NewWriterSize(w, 64<<10)
	err := write(buffer)
	if err == nil {
		err = buffer.Flush()
	}
	w.CloseWithError(err)
	if storeErr := <-stored; err == nil {
		err = storeErr
	}
	if err != nil {
		return err
	}
	return os.Chmod(path, 0o644) // temporary files are private
}
