package dataset

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/fault"
)

type entry struct {
	zip.FileHeader
	data []byte
}

// stored returns an uncompressed entry, whose header a test may then change.
func stored(name string, data []byte) entry {
	size := uint64(len(data))
	return entry{zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE(data), CompressedSize64: size, UncompressedSize64: size}, data}
}

func archive(t *testing.T, entries ...entry) string {
	t.Helper()
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, e := range entries {
		file, err := w.CreateRaw(&e.FileHeader)
		check(t, err)
		_, err = file.Write(e.data)
		check(t, err)
	}
	check(t, w.Close())
	return filepath.Join(files{"a.zip": b.String()}.write(t), "a.zip")
}

func TestAnUntidyZipReadsLikeACleanOne(t *testing.T) {
	entries := []entry{stored("my set/", nil)}
	for _, name := range []string{"__MACOSX/my set/images/._0.png", "my set/.DS_Store", `my set\images\Thumbs.db`} {
		entries = append(entries, stored(name, []byte("clutter")))
	}
	for name, value := range plain(1) {
		entries = append(entries, stored(`my set\`+strings.ReplaceAll(name, "/", `\`), content(t, name, value)))
	}
	dir, share := filepath.Join(t.TempDir(), "set"), 0.0
	check(t, Unpack(t.Context(), archive(t, entries...), dir, func(done, total int64) { share = float64(done) / float64(total) }))
	s := open(t, dir)
	expect(t, []any{share, itemNames(s.Items), s.Skipped}, "[1 [my set/images/0.png] []]")
	expect(t, describe(t, s, 0, s.Classes), "background, class 1")
}

func TestARefusedZipWritesNothing(t *testing.T) {
	data := []byte("data")
	changed := func(change func(*entry)) []entry {
		e := stored("b", data)
		change(&e)
		return []entry{e}
	}
	many := make([]entry, MaxZipFiles)
	for i := range many {
		many[i] = stored(fmt.Sprint(i), nil)
	}
	for _, c := range []struct {
		entries []entry
		kind    fault.Kind
		says    string
	}{
		{[]entry{stored("../b", data)}, fault.Malformed, "leaves"},
		{[]entry{stored(`x\..\..\b`, data)}, fault.Malformed, "leaves"},
		{[]entry{stored("/b", data)}, fault.Malformed, "leaves"},
		{[]entry{stored(`C:\b`, data)}, fault.Malformed, "leaves"},
		{[]entry{stored("a/b", data)}, fault.Malformed, "twice"},
		{changed(func(e *entry) { e.SetMode(fs.ModeSymlink) }), fault.Unsupported, "link"},
		{changed(func(e *entry) { e.Flags = 1 }), fault.Unsupported, "password"},
		{changed(func(e *entry) { e.UncompressedSize64 = MaxZipBytes }), fault.TooLarge, "50 GB"},
		{changed(func(e *entry) { e.UncompressedSize64 = 1 << 30 }), fault.TooLarge, "times its size"},
		{changed(func(e *entry) { e.UncompressedSize64 = 1 }), fault.Malformed, "damaged"},
		{changed(func(e *entry) { e.CRC32++ }), fault.Malformed, "damaged"},
		{many, fault.TooLarge, "200000"},
		{slices.Repeat(changed(func(e *entry) { e.Comment = strings.Repeat(" ", 1<<15) }), maxZipListBytes>>15), fault.TooLarge, "list of files"},
	} {
		parent := t.TempDir()
		err := Unpack(t.Context(), archive(t, append([]entry{stored("a", data)}, c.entries...)...), filepath.Join(parent, "set"), nil)
		if left, _ := os.ReadDir(parent); fault.KindOf(err) != c.kind || !strings.Contains(err.Error(), c.says) || len(left) > 0 {
			t.Errorf("got %v and left %v, want a fault of kind %d that says %q", err, left, c.kind, c.says)
		}
	}
}

func TestUnpackStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := Unpack(ctx, archive(t, stored("a", []byte("data"))), filepath.Join(t.TempDir(), "set"), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
