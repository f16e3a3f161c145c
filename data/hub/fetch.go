package hub

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/hashicorp/go-retryablehttp"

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
	Token  string // is sent to the host of the URL, and to none that it redirects to
}

// patience is how long a server may stay silent.
var patience = time.Minute

// Fetch makes sure that path holds the file, downloading it if it is missing or fails the check of
// its size and hash. Nothing appears at path before it has passed that check. A download that breaks
// off goes on from where it was, now or in a later call.
func (f File) Fetch(ctx context.Context, path string, progress Progress) error {
	if f.isAt(path) {
		return nil
	}
	if err := disk.CheckHome(filepath.Dir(path)); err != nil {
		return err
	}
	lock := flock.New(path + ".lock") // against another process
	defer func() { _ = lock.Close() }()
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil || f.isAt(path) {
		return err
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
	return f.check(file) == nil
}

var errCutOff = errors.New("it was cut off")

func (f File) download(ctx context.Context, path string, progress Progress) error {
	part, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer func() { _ = part.Close() }()
	for farthest := int64(0); ; {
		err = f.extend(ctx, part, progress)
		length, _ := part.Seek(0, io.SeekEnd)
		if !errors.Is(err, errCutOff) || length <= farthest {
			break
		}
		farthest = length
	}
	if err != nil {
		return disk.Explain(err)
	}
	if err := errors.Join(f.check(io.NewSectionReader(part, 0, math.MaxInt64)), part.Sync(), part.Close()); err != nil {
		return errors.Join(err, os.Remove(part.Name()))
	}
	return disk.Replace(part.Name(), path)
}

// extend asks for what a partial file lacks. A server that knows no ranges sends it all again.
func (f File) extend(ctx context.Context, part *os.File, progress Progress) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	response, err := f.get(ctx, have)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable: // it has them all
		return nil
	case http.StatusOK:
		have = 0
	case http.StatusPartialContent:
	default:
		return fmt.Errorf("the server answered %s", response.Status)
	}
	if err := part.Truncate(have); err != nil {
		return err
	}
	c, body := &counter{have, f.Size, progress}, io.Reader(response.Body)
	if f.Size > 0 {
		body = io.LimitReader(body, f.Size+1-have)
	} else if c.total = response.ContentLength; c.total >= 0 {
		c.total += have
	}
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(part, have), c), body)
	if errors.As(err, new(*fs.PathError)) || ctx.Err() != nil || err == nil && c.done >= f.Size {
		return err
	}
	return fmt.Errorf("%w after %d bytes", errCutOff, c.done)
}

// get asks for the file from a byte on, and waits for a server that says it is busy.
func (f File) get(ctx context.Context, from int64) (*http.Response, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	if f.Token != "" {
		request.Header.Set("Authorization", "Bearer "+f.Token)
	}
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.CheckRetry = func(_ context.Context, r *http.Response, err error) (bool, error) {
		return err == nil && (r.StatusCode == http.StatusTooManyRequests || r.StatusCode == http.StatusServiceUnavailable), nil
	}
	client.HTTPClient.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		const most = 10
		if next.URL.Host != request.URL.Host || next.URL.Scheme != request.URL.Scheme { // net/http would trust a subdomain, or another port
			next.Header.Del("Authorization")
		}
		if len(earlier) > most {
			return errors.New("the server redirects in a circle")
		}
		return nil
	}
	response, err := client.Do(request)
	return response, cmp.Or(errors.Unwrap(err), err) // a *url.Error repeats the address
}

func (f File) check(content io.Reader) error {
	hash := sha256.New()
	n, err := io.Copy(hash, content)
	if err == nil && (f.Size > 0 && n != f.Size || f.SHA256 != "" && hex.EncodeToString(hash.Sum(nil)) != f.SHA256) {
		err = errors.New("it is corrupt: its size or SHA-256 is not the expected one")
	}
	return err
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
