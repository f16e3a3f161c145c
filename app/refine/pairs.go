package refine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"streetcut/data/batch"
	"streetcut/data/export"
	"streetcut/pipeline/fault"
)

// Pair is a photo of a folder, with its files or the reason that it has no unaries.
type Pair struct {
	Name string
	Files
	Err error
}

// Pairs finds the unaries of each photo in a folder: NAME.npy or NAME.png, at the same place in the
// other folder. NAME is the photo's name, which needs its extension only where two would collide.
func (f Files) Pairs() ([]Pair, error) {
	photos, unaries, out := f.Photo, f.Unary, f.Out
	if info, err := os.Stat(unaries); err != nil || !info.IsDir() {
		return nil, fault.Malformed.Errorf("%s: not a folder, as the photos are", unaries)
	}
	if sameFile(out, photos) || sameFile(out, unaries) || sameFile(out, f.Tune) || sameFile(out, f.Features) {
		return nil, fault.Malformed.Errorf("%s holds the inputs; choose another folder for the results", out)
	}
	var pairs []Pair
	found, _ := batch.Find([]string{photos}, out, export.FilesFormat) // the unaries may be among the other files
	for _, photo := range found {
		if isApart(photo.Path, unaries, photos) || isApart(photo.Path, f.Tune, photos) || isApart(photo.Path, f.Features, photos) {
			continue
		}
		in := func(folder, extension string) string {
			if folder == "" {
				return ""
			}
			return filepath.Join(folder, photo.Stem+extension)
		}
		pair := Pair{Name: photo.Name, Files: Files{Photo: photo.Path, Compatibility: f.Compatibility, Out: in(out, ".png"), Marginals: in(f.Marginals, ".npy"), Trace: in(f.Trace, ".csv")}}
		masks := []string{photo.Name + ".png", photo.Stem + ".png", photo.Stem + ".PNG"}
		inputs := append([]string{photo.Name + ".npy", photo.Stem + ".npy", photo.Stem + ".unary.npy", photo.Name + ".npz", photo.Stem + ".npz"}, masks...)
		pair.Unary, pair.Features = beside(photo.Path, unaries, inputs), beside(photo.Path, f.Features, inputs)
		pair.Tune = beside(photo.Path, f.Tune, masks)
		if pair.Unary == "" {
			pair.Err = fmt.Errorf("%s: there is no %s.npy or .png", photo.Path, filepath.Join(unaries, photo.Stem))
		} else if pair.Features == "" && f.Features != "" {
			pair.Err = fmt.Errorf("%s: there is no %s.npy or .png", photo.Path, filepath.Join(f.Features, photo.Stem))
		}
		pairs = append(pairs, pair)
	}
	if pairs == nil {
		return nil, fault.Malformed.Errorf("%s: no photos there", photos)
	}
	return pairs, nil
}

// isApart reports whether a file lies in a folder of masks other than that of the photos.
func isApart(path, masks, photos string) bool {
	below, err := filepath.Rel(masks, path)
	return masks != "" && err == nil && filepath.IsLocal(below) && !sameFile(photos, masks)
}

// beside returns the path of the first of some names that a folder has, other than the photo, or else "".
func beside(photo, folder string, names []string) string {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if _, err := os.Stat(path); err == nil && folder != "" && !sameFile(path, photo) {
			return path
		}
	}
	return ""
}

// sameFile reports whether two paths name one file, which need not exist.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second)
	}
	return strings.EqualFold(filepath.Clean(a), filepath.Clean(b))
}
