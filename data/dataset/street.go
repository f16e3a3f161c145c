package dataset

import (
	"errors"
	"image"
	"slices"
	"strings"

	"streetcut/data/cityscapes"
	"streetcut/data/mask"
	"streetcut/pipeline/scene"
)

// streetVocabulary has a term for each train id.
func streetVocabulary() []term {
	var vocabulary []term
	for _, class := range scene.Street() {
		vocabulary = append(vocabulary, is(class.Name))
	}
	return vocabulary
}

// readStreet reads a layout with Cityscapes' ids. An instance is stored as label id · base + n.
func readStreet(s *Set, f *folder, candidates []candidate, base int) {
	s.Classes, s.vocabulary = scene.Cityscapes(), streetVocabulary()
	trainIDs := holdTrainIDs(f, candidates)
	if trainIDs {
		s.note("The labels are read as train ids, in which 0 is road, as none is a label id of trees, sky, people or cars.")
	}
	for i, c := range candidates {
		files := streetFiles{f, c.masks, base, trainIDs || isTrainIDFile(c.masks[0])}
		candidates[i].truth = files.truth
		if s.Layout == Cityscapes && f.split(c.photo) == testSplit {
			candidates[i].check = func(image.Point) error { return errors.New("the labels of Cityscapes' test split are blank") }
		}
	}
	s.admit(f, candidates)
}

func isTrainIDFile(name string) bool { return strings.HasSuffix(fold(name), "_labeltrainids.png") }

// holdTrainIDs reports whether files that should hold label ids were converted to train ids. Then
// no value lies in 19–33 (trees, sky, people, cars), and much lies below 7, which would all be void.
func holdTrainIDs(f *folder, candidates []candidate) bool {
	const sample = 32
	low, all, blank := 0, 0, true
	for i := 0; i < len(candidates); i += len(candidates)/sample + 1 {
		m, err := mask.Read(f.path(candidates[i].masks[0]))
		if err != nil || isTrainIDFile(candidates[i].masks[0]) {
			continue
		}
		if slices.ContainsFunc(m.Values, func(v mask.Value) bool { return int(v) >= len(scene.Cityscapes()) && v <= cityscapes.LastID }) {
			return false
		}
		for _, position := range m.Pix {
			if int(m.Values[position]) < cityscapes.LabelIDs[0] {
				low++
			}
		}
		all, blank = all+len(m.Pix), blank && slices.Max(m.Values) == 0
	}
	return low > all/4 && !blank
}

// streetFiles is one photo's label picture and, if it has one, its instance picture.
type streetFiles struct {
	folder   *folder
	masks    []string
	base     int
	trainIDs bool
}

func (s streetFiles) truth(m *mapping, size image.Point) (truth scene.Truth, err error) {
	truth.Labels, err = s.folder.readLabels(s.masks[0], size, m, func(v mask.Value) (int, bool) {
		if s.trainIDs {
			return int(v), int(v) < len(scene.Cityscapes())
		}
		return slices.Index(cityscapes.LabelIDs, int(v)), v <= cityscapes.LastID
	})
	if err != nil || len(s.masks) == 1 {
		return truth, err
	}
	ids, err := s.folder.readMask(s.masks[1], size)
	if err != nil {
		return truth, err
	}
	truth.Owners = mask.Translate(ids, func(v mask.Value) uint16 {
		id, crowd := int(v)/s.base, int(v) < s.base
		if crowd { // Cityscapes stores a bare label id
			id = int(v)
		} else if s.base == 256 { // KITTI stores n = 0
			crowd = v%256 == 0
		}
		if id < cityscapes.FirstObjectID || id > cityscapes.LastID {
			return 0
		}
		object := scene.Object{Class: -1, Crowd: crowd}
		if term := slices.Index(cityscapes.LabelIDs, id); term >= 0 {
			object.Class = m.first[term]
		} else if crowd { // of caravans or trailers: plain void
			return 0
		}
		truth.Objects = append(truth.Objects, object)
		return uint16(len(truth.Objects))
	})
	return truth, nil
}
