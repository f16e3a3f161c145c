package dataset

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"streetcut/pipeline/fault"
)

// The most that a zip may unpack to.
const (
	MaxZipBytes = 50 << 30
	MaxZipFiles = 200_000
	// MaxZipRatio bounds the unpacked size over the zip's own, once it passes ratioAllowance.
	MaxZipRatio    = 200
	ratioAllowance = 256 << 20
	// maxZipListBytes bounds the list of entries, which package zip reads whole before they can be counted.
	maxZipListBytes = 128 << 20
)

// ListZip checks a zip's whole list of entries, and returns the names of the files that Unpack would write.
func ListZip(zipPath string) (names []string, err error) {
	err = withEntries(zipPath, func(entries []*zip.File, _ int64) error {
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
		return nil
	})
	return names, err
}

// Unpack streams a zip's files into dir, which must not exist yet, leaving out what operating
// systems add. The whole list of entries is checked first, and dir appears only when it is complete.
// If progress is not nil, it is called with the bytes unpacked so far.
func Unpack(ctx context.Context, zipPath, dir string, progress func(done, total int64)) error {
	return withEntries(zipPath, func(entries []*zip.File, total int64) error {
		return extractAll(entries, dir, &meter{ctx: ctx, total: total, progress: progress})
	})
}

func withEntries(zipPath string, use func(entries []*zip.File, total int64) error) error {
	file, err := os.Open(zipPath)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	source := &rationed{file, maxZipListBytes}
	archive, err := zip.NewReader(source, info.Size())
	if source.left < 0 {
		return fault.TooLarge.Errorf("the zip's list of files is longer than the limit of %d MB", maxZipListBytes>>20)
	}
	source.left = math.MaxInt64
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // listEntries checks the paths
		return fault.Malformed.Errorf("the file is not a zip, or is truncated")
	}
	entries, total, err := listEntries(archive, info.Size())
	if err != nil {
		return err
	}
	return use(entries, total)
}

func extractAll(entries []*zip.File, dir string, meter *meter) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".unpacking-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	unpacked := filepath.Join(staging, "files")
	for _, entry := range entries {
		if err := extract(entry, filepath.Join(unpacked, filepath.FromSlash(entry.Name)), meter); err != nil {
			return err
		}
	}
	return os.Rename(unpacked, dir)
}

// rationed is a file that fails once too many of its bytes have been read.
type rationed struct {
	file io.ReaderAt
	left int64
}

func (r *rationed) ReadAt(p []byte, offset int64) (int, error) {
	r.left -= int64(len(p))
	if r.left < 0 {
		return 0, io.ErrShortBuffer
	}
	return r.file.ReadAt(p, offset)
}

// listEntries returns the files to unpack, with clean names, and their size. Package zip refuses an
// entry that is longer than it says, so the sizes can be trusted.
func listEntries(archive *zip.Reader, zipSize int64) (entries []*zip.File, total int64, err error) {
	isFile := map[string]bool{} // false for a folder
	for _, entry := range archive.File {
		if !utf8.ValidString(entry.Name) {
			entry.Name, _ = charmap.CodePage437.NewDecoder().String(entry.Name) // the format's own, in which every byte is valid
		}
		name := strings.ReplaceAll(entry.Name, `\`, "/")
		isDir := entry.Mode().IsDir() || strings.HasSuffix(name, "/")
		name = path.Clean(name)
		const encrypted = 1
		switch {
		case !fs.ValidPath(strings.ToValidUTF8(name, "_")) || !filepath.IsLocal(name) || strings.HasPrefix(name[1:], ":/"):
			return nil, 0, fault.Malformed.Errorf("the entry %q leaves the zip's folder", entry.Name)
		case !isDir && !entry.Mode().IsRegular():
			return nil, 0, fault.Unsupported.Errorf("the entry %q is a link or a device: zip the files themselves", entry.Name)
		case isDir || isClutter(name):
			continue
		case entry.Flags&encrypted != 0:
			return nil, 0, fault.Unsupported.Errorf("the zip is encrypted: make one without a password")
		case len(entries) == MaxZipFiles:
			return nil, 0, fault.TooLarge.Errorf("the zip holds more files than the limit of %d", MaxZipFiles)
		case entry.UncompressedSize64 > uint64(MaxZipBytes-total):
			return nil, 0, fault.TooLarge.Errorf("the zip unpacks to more than the limit of %d GB", MaxZipBytes>>30)
		}
		for part := name; part != "."; part = path.Dir(part) {
			if was, seen := isFile[part]; seen && (was || part == name) {
				return nil, 0, fault.Malformed.Errorf("the zip holds %q twice", part)
			}
			isFile[part] = part == name
		}
		entry.Name = name
		entries, total = append(entries, entry), total+int64(entry.UncompressedSize64)
	}
	if total > ratioAllowance && total/MaxZipRatio > zipSize {
		return nil, 0, fault.TooLarge.Errorf("the zip unpacks to more than the limit of %d times its size", MaxZipRatio)
	}
	if len(entries) == 0 {
		return nil, 0, fault.Malformed.Errorf("the zip holds no files")
	}
	return entries, total, nil
}

func extract(entry *zip.File, to string, meter *meter) error {
	src, err := entry.Open()
	if err != nil {
		return fault.Unsupported.Errorf("the entry %q cannot be unpacked: %w", entry.Name, err)
	}
	defer func() { _ = src.Close() }()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	dst, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.MultiWriter(meter, dst), src)
	if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && !onDisk && meter.ctx.Err() == nil {
		err = fault.Malformed.Errorf("the entry %q is damaged: %w", entry.Name, err)
	}
	return errors.Join(err, dst.Close())
}

// meter counts the bytes that pass, and stops them when the context ends.
type meter struct {
	ctx         context.Context
	done, total int64
	progress    func(done, total int64)
}

func (m *meter) Write(p []byte) (int, error) {
	m.done += int64(len(p))
	if m.progress != nil {
		m.progress(m.done, m.total)
	}
	return len(p), m.ctx.Err()
}
