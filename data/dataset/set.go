// Package dataset reads labelled photos in the layouts that people have, and gives their labels in
// terms of any model's classes.
package dataset

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Layout is a way of arranging photos and labels.
type Layout string

// The layouts. Synthetic is also the name that opens the generated scenes.
const (
	Cityscapes Layout = "cityscapes"
	KITTI      Layout = "kitti"
	CamVid     Layout = "camvid"
	YOLO       Layout = "yolo"
	Masks      Layout = "masks"
	COCO       Layout = "coco"
	VOC        Layout = "voc"
	LabelMe    Layout = "labelme"
	Labelling  Layout = "labelling" // in the app, which keeps the photos
	Synthetic  Layout = "synthetic"
)

// reader fills the set if the folder has its layout, and else leaves it empty.
type reader struct {
	layout Layout
	read   func(*Set, *folder) error
}

// readers returns them in the order that they are tried: street layouts, COCO, masks, and the other outlines.
func readers() (all []reader) {
	for _, l := range pictureLayouts {
		all = append(all, reader{l.layout, l.fill})
	}
	afterStreets := slices.IndexFunc(pictureLayouts, func(l pictureLayout) bool { return l.read == nil })
	return append(slices.Insert(all, afterStreets, reader{COCO, readCOCO}), reader{LabelMe, readLabelMe}, reader{VOC, readVOC}, reader{YOLO, readYOLO})
}

// Set is a data set. Opening one lists and checks its files; Examples decodes them on demand.
type Set struct {
	Path    string // as given to Open
	Layout  Layout
	Classes scene.Classes // its own: the layout's, or else the ones that its labels use
	Items   []Item        // all of them, by name
	Train   []Item        // those that are neither for validation nor for tests
	Val     []Item        // those for validation, or held out
	Test    []Item        // those that are only ever scored
	Boxed   []Item        // those that cannot be trained on until their boxes have become masks; they are not among Items
	Skipped []Skip
	Notes   []string // what was assumed or ignored, in sentences
	HeldOut bool     // Val was chosen by HoldOut

	street     bool // it has the street classes by its layout
	vocabulary []term
	origins    map[Origin]int
}

// Item is one labelled photo.
type Item struct {
	Name string // the photo's path in the set, with forward slashes
	Size image.Point

	split    split
	files    []string // what it is read from
	load     func(*mapping) (*image.RGBA, scene.Truth, error)
	outlines []outline // in a set of objects
}

// Skip is a file that is not used.
type Skip struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Open recognises the data set in a folder, which may be its root, a folder around that, or one of
// its splits. The path "synthetic" gives the generated scenes.
func Open(path string) (*Set, error) {
	s := &Set{Path: path}
	if path == string(Synthetic) {
		generate(s)
	} else if err := s.read(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	slices.SortFunc(s.Items, func(a, b Item) int { return strings.Compare(a.Name, b.Name) })
	s.sortSkipped()
	s.assignSplits()
	return s, nil
}

func (s *Set) read() error {
	info, err := os.Stat(s.Path)
	if err != nil {
		return fault.Malformed.Errorf("cannot open the data set: %w", err)
	}
	if !info.IsDir() {
		return fault.Unsupported.Errorf("a data set is a folder: unpack an archive first, or name the folder around this file")
	}
	root, err := filepath.Abs(s.Path)
	if err != nil {
		return err
	}
	f, err := scan(root)
	if err != nil {
		return err
	}
	found, err := recognise(s.Path, f)
	if err != nil {
		return err
	}
	*s = *found
	s.origins = f.countOrigins()
	return s.followLists(f)
}

// recognise returns the set of the first layout that fits. Plain masks can fit by chance, or only in part,
// so a later layout that labels more photos replaces them.
func recognise(path string, f *folder) (best *Set, _ error) {
	var problem error // the first layout's that seemed to fit
	pictures := len(f.filter(photo.IsName))
	for _, reader := range readers() {
		s := &Set{Path: path, Layout: reader.layout}
		err := reader.read(s, f)
		if err == nil && len(s.Items)+len(s.Boxed) > 0 && (best == nil || len(s.Items) > len(best.Items)) {
			best = s
		}
		if best != nil && (best.Layout != Masks || len(best.Items)*len(best.Items[0].files) == pictures) {
			return best, nil
		}
		if err == nil && len(s.Skipped) > 0 {
			err = fault.Malformed.Errorf("no photo of this %s data set can be used (%s skipped; %s: %s)",
				s.Layout, english.Plural(len(s.Skipped), "file", ""), s.Skipped[0].Name, s.Skipped[0].Reason)
		}
		problem = cmp.Or(problem, err)
	}
	if best != nil {
		return best, nil
	}
	return nil, cmp.Or(problem, fault.Unsupported.Errorf(
		"no data set found: expected Cityscapes, KITTI, CamVid, COCO JSON, YOLO, Pascal VOC, labelme, or a folder of photos beside one of masks. "+
			"Photos without labels can be labelled on the Data sets page"))
}

// Largest returns the size of the photo with most pixels.
func (s *Set) Largest() (size image.Point) {
	for _, item := range slices.Concat(s.Items, s.Boxed) {
		if item.Size.X*item.Size.Y > size.X*size.Y {
			size = item.Size
		}
	}
	return size
}

func (s *Set) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *Set) skip(name, reason string) { s.Skipped = append(s.Skipped, Skip{name, reason}) }

func (s *Set) sortSkipped() {
	slices.SortStableFunc(s.Skipped, func(a, b Skip) int { return strings.Compare(a.Name, b.Name) })
}
