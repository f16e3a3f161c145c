package dataset

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"streetcut/pipeline/fault"
)

// The most that a data set's folder may hold.
const (
	MaxFolderFiles = 1_000_000
	MaxTextBytes   = 1 << 30 // of one JSON or text file
)

// folder is the list of a data set's files. Names have forward slashes and are relative to root.
type folder struct {
	root  string
	files []string
}

// scan lists a folder. A split whose labels lie outside it, such as CamVid's val or Cityscapes'
// leftImg8bit/val, is listed from the root that has both.
func scan(dir string) (*folder, error) {
	f := &folder{root: dir}
	parent, name := filepath.Dir(dir), filepath.Base(dir)
	var parts []string
	for _, around := range []struct{ root, photos, labels string }{
		{parent, name, name + "annot"},
		{filepath.Dir(parent), "leftImg8bit/" + name, "gtFine/" + name},
		{filepath.Dir(parent), "images/" + name, "masks/" + name},
		{filepath.Dir(parent), "images/" + name, "labels/" + name},
		{filepath.Dir(parent), "images/" + name, "annotations/" + name},
		{filepath.Dir(parent), "img_dir/" + name, "ann_dir/" + name},
	} {
		if _, err := os.Stat(filepath.Join(around.root, around.labels)); err == nil && filepath.Join(around.root, around.photos) == dir {
			f.root = around.root
			parts = append(parts, around.photos, around.labels)
		}
	}
	return f, f.enter(".", nil, parts)
}

// walk follows links, which people use to assemble data sets, but not in circles. If parts is not
// nil, it enters only those folders and the ones that lead to them.
func (f *folder) walk(dir string, above []fs.FileInfo, parts []string) error {
	entries, err := os.ReadDir(f.path(dir))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if isClutter(name) {
			continue
		}
		if entry.Type().IsRegular() {
			err = f.add(name)
		} else {
			err = f.enter(name, above, parts)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) enter(name string, above []fs.FileInfo, parts []string) error {
	info, err := os.Stat(f.path(name))
	if err != nil || info.Mode().IsRegular() { // a broken link is reported when it is read
		return f.add(name)
	}
	wanted := parts == nil || name == "." || slices.ContainsFunc(parts, func(part string) bool {
		return strings.HasPrefix(name+"/", part+"/") || strings.HasPrefix(part, name+"/")
	})
	if !info.IsDir() || !wanted || slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil
	}
	return f.walk(name, append(above, info), parts)
}

func (f *folder) add(name string) error {
	if len(f.files) == MaxFolderFiles {
		return fault.TooLarge.Errorf("the folder holds more files than the limit of %d", MaxFolderFiles)
	}
	f.files = append(f.files, name)
	return nil
}

// isClutter reports whether a file is hidden, or something that an operating system left behind.
func isClutter(name string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || part == "__macosx" || part == "thumbs.db" || part == "desktop.ini"
	})
}

func (f *folder) path(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

// named returns the files with one of these base names, whatever their letter case.
func (f *folder) named(bases ...string) []string {
	return f.filter(func(name string) bool { return slices.Contains(bases, strings.ToLower(path.Base(name))) })
}

func (f *folder) filter(keep func(name string) bool) []string {
	return slices.DeleteFunc(slices.Clone(f.files), func(name string) bool { return !keep(name) })
}

// beside returns the folded stem that a file would have if the last folder called from on its path were
// called to, or "" if there is no such folder.
func beside(name, from, to string) string {
	name = "/" + fold(stem(name))
	i := strings.LastIndex(name, "/"+from+"/")
	if i < 0 {
		return ""
	}
	return (name[:i+1] + to + name[i+1+len(from):])[1:]
}

// byStem indexes files by their folded stems.
func byStem(files []string) map[string]string {
	all := map[string]string{}
	for _, name := range files {
		all[fold(stem(name))] = name
	}
	return all
}

// fold gives one text for names that differ in letter case or in Unicode form.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

// text returns a file as UTF-8 without a byte order mark. It refuses an older encoding, and returns the bytes too.
func (f *folder) text(name string) ([]byte, error) {
	if info, err := os.Stat(f.path(name)); err == nil && info.Size() > MaxTextBytes {
		return nil, fault.TooLarge.Errorf("%s is larger than the limit of %d GB", name, MaxTextBytes>>30)
	}
	data, err := os.ReadFile(f.path(name))
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff")) && !utf8.Valid(data) {
		return data, fault.Unsupported.Errorf("%s is not UTF-8, so its names cannot be read: save it again as UTF-8", name)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func lines(text string) []string { return strings.Split(lineEnds.Replace(text), "\n") }
