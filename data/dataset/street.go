package dataset

import (
	"cmp"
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

// readCityscapes reads leftImg8bit/SPLIT/CITY/X_leftImg8bit.png with gtFine/SPLIT/CITY/X_gtFine_*.png.
func readCityscapes(s *Set, f *folder) error {
	// A photo may have both kinds of ids; its label ids are read.
	labels := f.filter(func(name string) bool {
		return strings.HasSuffix(name, "_gtFine_labelIds.png") ||
			isTrainIDFile(name) && f.images[strings.TrimSuffix(name, "TrainIds.png")+"Ids"] == ""
	})
	s.readStreet(f, f.picturesIn("leftImg8bit"), labels, 1000, func(photo string) (string, string) {
		prefix := strings.TrimSuffix(beside(photo, "leftImg8bit", "gtFine"), "_leftImg8bit") + "_gtFine_"
		return cmp.Or(f.images[prefix+"labelIds"], f.images[prefix+"labelTrainIds"]), f.images[prefix+"instanceIds"]
	})
	return nil
}

// readKITTI reads image_2/X.png with semantic/X.png and instance/X.png.
func readKITTI(s *Set, f *folder) error {
	s.readStreet(f, f.picturesIn("image_2"), f.picturesIn("semantic"), 256, func(photo string) (string, string) {
		return f.images[beside(photo, "image_2", "semantic")], f.images[beside(photo, "image_2", "instance")]
	})
	return nil
}

// readStreet reads a layout with Cityscapes' ids. An instance is stored as label id · base + n.
func (s *Set) readStreet(f *folder, photos, labels []string, base int, find func(photo string) (labels, instances string)) {
	s.Classes, s.vocabulary = scene.Cityscapes(), streetVocabulary()
	candidates := s.pair(photos, labels, func(photo string) candidate {
		labels, instances := find(photo)
		if labels == "" {
			return candidate{}
		}
		return candidate{masks: []string{labels, instances}}
	})
	trainIDs := holdTrainIDs(f, candidates)
	for i, c := range candidates {
		files := streetFiles{f, c.masks, base, trainIDs || isTrainIDFile(c.masks[0])}
		candidates[i].truth = files.truth
		if s.Layout == Cityscapes && f.split(c.photo) == testSplit {
			candidates[i].check = func(image.Point) error { return errors.New("the labels of Cityscapes' test split are blank") }
		}
	}
	s.admit(f, candidates)
}

func isTrainIDFile(name string) bool { return strings.HasSuffix(name, "_labelTrainIds.png") }

// holdTrainIDs reports whether files that should hold label ids were converted to train ids. Then
// no value lies in 19–33 (trees, sky, people, cars), and much lies below 7, which would all be void.
func holdTrainIDs(f *folder, candidates []candidate) bool {
	const sample = 32
	low, all := 0, 0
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
		all += len(m.Pix)
	}
	return low > all/4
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
