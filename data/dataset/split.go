package dataset

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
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

// Folders and annotation files are called val, valid, val2017, instances_val2017 and the like.
var (
	validationName = regexp.MustCompile(`(?i)(^|/|/instances_)val(id|idation)?[-_]?\d*(/|\.json$)`)
	testName       = regexp.MustCompile(`(?i)(^|/|/instances_)test(ing)?[-_]?\d*(/|\.json$)`)
)

// splitOf tells a file's split from its path, which starts with the name of the set's folder.
func splitOf(name string) split {
	switch _, inside, _ := strings.Cut(name, "/"); {
	case validationName.MatchString(name):
		return valSplit
	case testName.MatchString("/" + inside):
		return testSplit
	default:
		return trainSplit
	}
}

func (s *Set) assignSplits() {
	// A folder called "test" around everything is someone's trial, not a split.
	trial := !slices.ContainsFunc(s.Items, func(item Item) bool { return item.split != testSplit })
	for _, item := range s.Items {
		switch {
		case item.split == valSplit:
			s.Val = append(s.Val, item)
		case item.split == trainSplit, trial:
			s.Train = append(s.Train, item)
		}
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

// HoldOut gives a set that has no validation photos some: about a tenth of its training photos, and
// at least one of two. The hash of a file's name decides, so a photo stays on its side as the set grows.
func (s *Set) HoldOut() {
	if len(s.Val) > 0 || len(s.Train) < 2 {
		return
	}
	draw := func(item Item) int {
		hash := sha256.Sum256([]byte(stem(path.Base(item.Name))))
		return int(hash[0])<<8 | int(hash[1])
	}
	byDraw := func(a, b Item) int { return draw(a) - draw(b) }
	lowest, highest := draw(slices.MinFunc(s.Train, byDraw)), draw(slices.MaxFunc(s.Train, byDraw))
	limit := min(max(1<<16/10, lowest+1), highest)
	all := s.Train
	s.Train, s.HeldOut = nil, true
	for _, item := range all {
		if draw(item) < limit {
			s.Val = append(s.Val, item)
		} else {
			s.Train = append(s.Train, item)
		}
	}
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
