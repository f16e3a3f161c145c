package dataset

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"streetcut/pipeline/fault"
)

type split int

const (
	trainSplit split = iota
	testSplit
	valSplit
)

const besideSplit = `(?:` + photoFolders + `|` + maskFolders + `|set|data)`

// Folders are called val, valid, val2017, val_images and the like. The name of a file of labels may have more words.
var (
	splitFolder = regexp.MustCompile(`^(?:` + besideSplit + `[-_ ])?(val(?:id|idation)?|test(?:ing)?)[-_]?\d*(?:[-_ ]` + besideSplit + `)?$`)
	splitFile   = regexp.MustCompile(`(?:^|[-_. ])(val(?:id|idation)?|test(?:ing)?)\d*(?:[-_. ]|$)`)
)

func splitIn(pattern *regexp.Regexp, name string) split {
	switch word := pattern.FindStringSubmatch(fold(name)); {
	case word == nil:
		return trainSplit
	case word[1][0] == 'v':
		return valSplit
	}
	return testSplit
}

// split tells a file's split from its folders, the set's own included. That alone may be called "test" for
// being someone's trial, so it needs a "train" beside it.
func (f *folder) split(name string) split {
	own := splitIn(splitFolder, filepath.Base(f.root))
	if own == testSplit {
		if _, err := os.Stat(filepath.Join(f.root, "..", "train")); err != nil {
			own = trainSplit
		}
	}
	return max(own, splitOf(name))
}

// splitOf goes by the folders within the set.
func splitOf(name string) (s split) {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		s = max(s, splitIn(splitFolder, folder))
	}
	return s
}

func (s *Set) assignSplits() {
	for _, item := range s.Items {
		items := [...]*[]Item{trainSplit: &s.Train, valSplit: &s.Val, testSplit: &s.Test}[item.split]
		*items = append(*items, item)
	}
}

// Trainable returns a fault if the set has nothing to train on, as when it is a validation folder.
func (s *Set) Trainable() error {
	if err := s.HasMasks(); err != nil {
		return err
	}
	if len(s.Train) == 0 {
		return fault.Malformed.Errorf("%s holds only validation or test photos, which are never trained on", s.Path)
	}
	return nil
}

// HoldOut gives a set that has no validation photos some: the tenth of its training photos that the hashes
// of their names choose, and those with the given fingerprints. If that is none, it takes one, and returns its
// fingerprint. Given that again, every photo stays on its side as the set grows.
func (s *Set) HoldOut(earlier []string) (added string) {
	if len(s.Val) > 0 || len(s.Train) < 2 {
		return ""
	}
	draw := func(item Item) int {
		hash := sha256.Sum256([]byte(stem(path.Base(item.Name))))
		return int(hash[0])<<8 | int(hash[1])
	}
	isHeld := func(item Item) bool {
		return draw(item) < 1<<16/10 || len(earlier) > 0 && slices.Contains(earlier, item.Fingerprint())
	}
	byDraw := func(a, b Item) int { return draw(a) - draw(b) }
	all, highest := s.Train, slices.MaxFunc(s.Train, byDraw)
	if !slices.ContainsFunc(all, isHeld) {
		added = slices.MinFunc(all, byDraw).Fingerprint()
		earlier = []string{added}
	}
	everyOne := !slices.ContainsFunc(all, func(item Item) bool { return !isHeld(item) })
	s.Train, s.HeldOut = nil, true
	for _, item := range all {
		if isHeld(item) && (!everyOne || item.Name != highest.Name) {
			s.Val = append(s.Val, item)
		} else {
			s.Train = append(s.Train, item)
		}
	}
	return added
}

// Fingerprint tells a photo by its file's name and length, wherever its data set is.
func (item Item) Fingerprint() string {
	var length int64
	if len(item.files) > 0 {
		if info, err := os.Stat(item.files[0]); err == nil {
			length = info.Size()
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, path.Base(item.Name), " ", length)))
}
