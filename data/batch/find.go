package batch

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/maruel/natural"

	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/places"
	"streetcut/data/video"
	"streetcut/pipeline/scene"
)

// Photo is one photo of a batch.
type Photo struct {
	Path    string // where it is read from
	Name    string // its path below the folder that was given, with forward slashes
	Stem    string // what the names of its results start with
	Problem string // why it is bound to fail, if it is

	Frame      *video.Frame // set if Path is a video
	Meta       *photo.Meta  // in place of the file's own, if it is set
	IsMetadata bool         // it is no photo, and was given as a table or a track
}

// Projection returns the one that its Meta has, if any.
func (p Photo) Projection() scene.Projection { return cmp.Or(p.Meta, &photo.Meta{}).Projection }

// Find lists the photos among files and in folders, in order, and names them. It leaves out hidden
// files, earlier results, and the folder out. What cannot be listed is kept as a photo that will fail.
func Find(inputs []string, out string, format export.Format) ([]Photo, Unread) {
	photos, unread, _ := FindSurvey(inputs, out, format, nil) // only expand can fail
	return photos, unread
}

// Expand returns the photos that a survey's files come to, and counts those that it leaves out.
type Expand func(files []Photo, unread Unread) ([]Photo, error)

// FindSurvey is Find that also lists videos, tables and tracks for expand, unless that is nil.
func FindSurvey(inputs []string, out string, format export.Format, expand Expand) (_ []Photo, _ Unread, err error) {
	f := finder{
		unread: Unread{}, out: resolve(out), format: format, survey: expand != nil,
		seen: map[string]bool{}, results: map[string]bool{}, inputs: map[string]bool{}, owners: map[string]string{},
	}
	f.learnResults(f.out)
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && info.IsDir() {
			f.walk(input, "")
			continue
		}
		// A shell's *.jpg takes in the overlays of the last run.
		if place := locate(input); len(inputs) == 1 || !f.isResult(place) {
			f.add(input, place, filepath.Base(input))
		}
	}
	tellFolders(f.photos)
	if f.survey {
		f.photos, err = expand(f.photos, f.unread)
	}
	name(f.photos, f.overwrites)
	return f.photos, f.unread, err
}

// A place is an absolute path whose folders are not links, so that a file has only one.
type finder struct {
	out     string
	format  export.Format
	survey  bool
	photos  []Photo
	unread  Unread
	seen    map[string]bool   // places of photos and folders
	results map[string]bool   // places of files that a journal lists
	inputs  map[string]bool   // folded places of the photos, and of what they link to
	owners  map[string]string // names of the photos that out has results of, by folded stem
}

func resolve(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

func locate(file string) string {
	return filepath.Join(resolve(filepath.Dir(file)), filepath.Base(file))
}

func (f *finder) add(file, place, name string) {
	if f.seen[place] {
		return
	}
	f.seen[place] = true
	f.photos = append(f.photos, Photo{Path: file, Name: strings.ToValidUTF8(name, "\uFFFD")})
	f.inputs[fold(place)] = true
	if _, err := os.Readlink(place); err == nil {
		f.inputs[fold(resolve(place))] = true
	}
}

func (f *finder) walk(dir, prefix string) {
	place := resolve(dir)
	if f.seen[place] || place == f.out && prefix != "" {
		return
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.add(dir, place, path.Join(prefix, "."))
		return
	}
	f.seen[place] = true
	f.learnResults(place)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return natural.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		file, name := filepath.Join(dir, entry.Name()), path.Join(prefix, entry.Name())
		kind := entry.Type()
		if kind == fs.ModeSymlink {
			kind = 0 // a broken link fails like a damaged file
			if info, err := os.Stat(file); err == nil {
				kind = info.Mode().Type()
			}
		}
		switch at := filepath.Join(place, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case kind.IsDir():
			f.walk(file, name)
		case !kind.IsRegular() || f.isResult(at) || place == f.out && entry.Name() == export.SummaryName:
		case f.survey && (video.IsName(file) || places.IsName(file)), isPhoto(file):
			f.add(file, at, name)
		case place != f.out:
			f.unread.Add(name, 1)
		}
	}
}

// isPhoto goes by the content where the extension says nothing. Cameras' raw files start like a TIFF.
func isPhoto(file string) bool {
	if photo.IsName(file) {
		return true
	}
	header, err := photo.InspectFile(file)
	return err == nil && header.Format != "tiff"
}

func (f *finder) learnResults(dir string) {
	file, err := os.Open(filepath.Join(dir, journalName))
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }()
	_, _ = scan(file, func(e *entry, _ span) {
		if dir == f.out && e.Row != nil {
			f.owners[fold(e.Stem)] = e.Row.Name
		}
		for name := range e.Files {
			f.results[filepath.Join(dir, name)] = true
		}
	})
}

var pictureSuffixes = []string{export.ClassesSuffix, export.InstancesSuffix, export.OverlaySuffix}

// isResult knows a result by a journal, or else by the other two pictures beside it.
func (f *finder) isResult(place string) bool {
	if f.results[finalName(place)] {
		return true
	}
	for _, suffix := range pictureSuffixes {
		if stem, ok := strings.CutSuffix(place, suffix); ok {
			var missing error
			for _, other := range pictureSuffixes {
				_, err := os.Stat(stem + other)
				missing = errors.Join(missing, err)
			}
			return missing == nil
		}
	}
	return false
}

// overwrites reports whether the results with this stem would replace one of the photos, the COCO file,
// or what an earlier run wrote for a photo of another name.
func (f *finder) overwrites(stem, name string) bool {
	if owner, ok := f.owners[fold(stem)]; ok && owner != name {
		if _, err := os.Stat(filepath.Join(f.out, stem+f.format.Suffix())); err == nil {
			return true
		}
	}
	if f.format == export.COCOFormat && isCOCO(stem) {
		return true
	}
	for _, suffix := range append([]string{export.JSONSuffix}, pictureSuffixes...) {
		if f.inputs[fold(filepath.Join(f.out, stem+suffix))] {
			return true
		}
	}
	return false
}
