package dataset

import (
	"archive/zip"
	"io/fs"
	"strings"
	"testing"

	"streetcut/pipeline/fault"
)

func FuzzEntryNames(f *testing.F) {
	f.Add("images/a.png", `masks\a.png`, uint64(7))
	f.Add("a/../../b", "C:/a", uint64(1<<63))
	f.Fuzz(func(t *testing.T, first, second string, size uint64) {
		var archive zip.Reader
		for _, name := range []string{first, second} {
			archive.File = append(archive.File, &zip.File{FileHeader: zip.FileHeader{Name: name, UncompressedSize64: size}})
		}
		entries, total, err := listEntries(&archive, 1<<30)
		if err != nil && fault.KindOf(err) == fault.None || total < 0 || total > MaxZipBytes {
			t.Errorf("got %d bytes and %v", total, err)
		}
		for _, entry := range entries {
			if name := strings.ToValidUTF8(entry.Name, "_"); !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`) {
				t.Errorf("%q would be written", entry.Name)
			}
		}
	})
}
