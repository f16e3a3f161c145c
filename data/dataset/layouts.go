package dataset

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"streetcut/data/photo"
)

// pictureLayout says where a layout keeps photos and the pictures that label them. Each pattern is matched
// against a file's folded path without its extension. Its first group is what lies before the layout's
// folder, and its other groups together name the photo.
type pictureLayout struct {
	layout                    Layout
	photos, labels, instances *regexp.Regexp
	// base is what an instance's picture multiplies its class by, or 0 if it holds plain ids.
	base int
	// read gives the candidates the layout's own meanings, unless the set names its classes.
	read func(s *Set, f *folder, candidates []candidate, base int)
}

// in matches the files in a folder with one of some names, which may have a word before or after it.
func in(names, suffix string) *regexp.Regexp {
	return regexp.MustCompile(`^(.*/)?([^/]*[-_ ])?(?:` + names + `)((?:[-_ ][^/]*)?/.*?)` + suffix + `$`)
}

// inOnly is the same without such words.
func inOnly(names, suffix string) *regexp.Regexp {
	return regexp.MustCompile(`^(.*/)?(?:` + names + `)(/.*?)` + suffix + `$`)
}

const (
	photoFolders = `images?|imgs?|jpegimages|img_dir|photos?|pictures?|frames|inputs?|originals?|rgb`
	maskFolders  = `masks?|labels?|annotations?|anns?|ann_dir|gts?|ground[-_ ]?truths?|seg|segmentations?|targets?`
)

var (
	anyPicture = regexp.MustCompile(`^(.*/)?([^/]+)$`)
	inAFolder  = regexp.MustCompile(`^(.*/)?([^/]+/[^/]+)$`)
	// These may begin or end the name of a photo's label.
	maskPrefix = regexp.MustCompile(`/(?:mask|label|gt|seg)([-_]?)`)
	maskSuffix = regexp.MustCompile(`([-_.](mask|label|gt|seg|segmentation|l)|\.(jpe?g|png))$`)
)

// pictureLayouts are tried in order.
var pictureLayouts = []pictureLayout{
	{Cityscapes, inOnly("leftimg8bit", "(?:_leftimg8bit)?"), inOnly("gtfine", "_gtfine_label(?:train)?ids"), inOnly("gtfine", "_gtfine_instanceids"), 1000, readStreet},
	{KITTI, inOnly("image_2", ""), inOnly("semantic", ""), inOnly("instance", ""), 256, readStreet},
	{CamVid, inAFolder, regexp.MustCompile(`^(.*/)?([^/]+)annot(/[^/]+)$`), nil, 0, readCamVid},
	{VOC, inOnly("jpegimages", ""), inOnly("segmentationclass", ""), inOnly("segmentationobject", ""), 0, nil},
	{Masks, inOnly(photoFolders, ""), inOnly(maskFolders, ""), inOnly("instances?", ""), 0, nil},
	{Masks, in(photoFolders, ""), in(maskFolders, ""), in("instances?", ""), 0, nil},
	{Masks, inAFolder, regexp.MustCompile(`^(.*/)?([^/]+)[-_ ](?:` + maskFolders + `)(/[^/]+)$`), nil, 0, nil},
	{Masks, anyPicture, regexp.MustCompile(`^(.*/)?([^/]+)[-_.]mask$`), nil, 0, nil},
}

// place is a file as a pattern sees it.
type place struct{ file, before, name string }

// places returns the pictures that a pattern matches.
func (f *folder) places(pattern *regexp.Regexp) (all []place) {
	for _, file := range f.files {
		if pattern == nil || !photo.IsName(file) {
			continue
		}
		if groups := pattern.FindStringSubmatch(fold(stem(file))); groups != nil {
			all = append(all, place{file, groups[1], strings.Join(groups[2:], "")})
		}
	}
	return all
}

// index finds the picture that labels a photo.
type index struct {
	byName map[string][]place
	photos map[string]int // how many have each name
}

func newIndex(photos, labels []place) index {
	x := index{map[string][]place{}, map[string]int{}}
	for _, p := range photos {
		x.photos[p.name]++
	}
	for _, p := range labels {
		names := []string{p.name, maskSuffix.ReplaceAllString(p.name, "")}
		for _, word := range []string{"", "img$1", "image$1"} {
			names = append(names, maskPrefix.ReplaceAllString(p.name, "/"+word))
		}
		p.name = names[max(0, slices.IndexFunc(names, func(name string) bool { return x.photos[name] > 0 }))]
		x.byName[p.name] = append(x.byName[p.name], p)
	}
	return x
}

// of returns the label with the photo's name and the same folders before it, or "". Where no other photo has
// that name those may differ, as when photos and labels were unpacked from two zips.
func (x index) of(photo place) string {
	labels := slices.DeleteFunc(slices.Clone(x.byName[photo.name]), func(p place) bool {
		return p.before != photo.before && (x.photos[photo.name] > 1 || splitOf(p.file) != splitOf(photo.file))
	})
	if len(labels) == 0 {
		return ""
	}
	fit := func(p place) []int {
		sameCase := strings.HasPrefix(path.Base(p.file), stem(path.Base(photo.file)))
		return []int{one(p.before == photo.before), one(!isTrainIDFile(p.file)), one(sameCase), one(hasExtension(p.file, ".png"))}
	}
	return slices.MaxFunc(labels, func(a, b place) int { return slices.Compare(fit(a), fit(b)) }).file
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// fill reads the folder if it has the layout.
func (l pictureLayout) fill(s *Set, f *folder) error {
	labels, instances := f.places(l.labels), f.places(l.instances)
	if len(labels) == 0 {
		return nil
	}
	isLabel := map[string]bool{}
	for _, p := range slices.Concat(labels, instances) {
		isLabel[p.file] = true
	}
	photos := slices.DeleteFunc(f.places(l.photos), func(p place) bool { return isLabel[p.file] })
	labelOf, instancesOf, byFile := newIndex(photos, labels), newIndex(photos, instances), map[string]place{}
	var photoFiles, labelFiles []string
	for _, p := range photos {
		byFile[p.file], photoFiles = p, append(photoFiles, p.file)
	}
	for _, p := range labels {
		if !isTrainIDFile(p.file) { // which lies beside the label ids that are read
			labelFiles = append(labelFiles, p.file)
		}
	}
	candidates := s.pair(photoFiles, labelFiles, func(file string) candidate {
		if label := labelOf.of(byFile[file]); label != "" {
			return candidate{masks: []string{label, instancesOf.of(byFile[file])}}
		}
		return candidate{}
	})
	if len(candidates) == 0 {
		return nil
	}
	named, err := f.legend()
	switch {
	case err != nil:
		return err
	case l.read == nil, named.departsFrom(l.layout) && named.covers(f, candidates):
		return readMasks(s, f, candidates, l.base, named)
	case named.departsFrom(l.layout):
		s.note("%s does not list the values of the labels, so they have the layout's usual meanings.", named.file)
	}
	s.street = true
	l.read(s, f, candidates, l.base)
	return nil
}
