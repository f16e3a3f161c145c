package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"streetcut/data/disk"
)

// Progress is told how many bytes have arrived, of how many; total is -1 if nobody knows.
// It may be nil, and is not called for a file that is already there.
type Progress func(done, total int64)

// File is something to download.
type File struct {
	URL    string
	Size   int64  // in bytes; 0 if unknown
	SHA256 string // in hexadecimal; empty if unknown
}

// patience is how long a server may stay silent.
var patience = time.Minute

// Fetch makes sure that path holds the file, downloading it if it is missing or fails the check of
// its size and hash. Nothing appears at path before it has passed that check.
func (f File) Fetch(ctx context.Context, path string, progress Progress) error {
	if f.isAt(path) {
		return nil
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	defer watchdog.Stop()

	err := f.download(ctx, path, func(done, total int64) {
		watchdog.Reset(patience)
		if progress != nil {
			progress(done, total)
		}
	})
	if err != nil {
		return fmt.Errorf("%s: %w", f.URL, cmp.Or(context.Cause(ctx), err))
	}
	return nil
}

func (f File) isAt(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return f.copyChecked(io.Discard, file) == nil
}

func (f File) download(ctx context.Context, path string, progress Progress) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // a *url.Error, which repeats the address
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	counter := &counter{total: cmp.Or(f.Size, response.ContentLength), progress: progress}
	return disk.Write(path, func(w io.Writer) error { return f.copyChecked(io.MultiWriter(w, counter), response.Body) })
}

func (f File) copyChecked(dst io.Writer, src io.Reader) error {
	if f.Size > 0 {
		src = io.LimitReader(src, f.Size+1)
	}
	hash := sha256.New()
	n, err := io.Copy(io.MultiWriter(dst, hash), src)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), err == nil && n < f.Size:
		return fmt.Errorf("it was cut off after %d bytes", n)
	case err != nil:
		return err
	case f.Size > 0 && n > f.Size, f.SHA256 != "" && hex.EncodeToString(hash.Sum(nil)) != f.SHA256:
		return errors.New("it is corrupt: its size or SHA-256 is not the expected one")
	}
	return nil
}

type counter struct {
	done, total int64
	progress    Progress
}

func (c *counter) Write(p []byte) (int, error) {
	c.done += int64(len(p))
	c.progress(c.done, c.total)
	return len(p), nil
}
