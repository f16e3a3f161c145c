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
	Labelling  Layout = "labelling" // in the app, which keeps the photos
	Synthetic  Layout = "synthetic"
)

// readers are tried in order. Each fills the set if the folder has its layout, and else leaves it empty.
var readers = []struct {
	layout Layout
	read   func(*Set, *folder) error
}{
	{Cityscapes, readCityscapes}, {KITTI, readKITTI}, {CamVid, readCamVid},
	{COCO, readCOCO}, {Masks, readMasks}, {VOC, readVOC}, {YOLO, readYOLO},
}

// Set is a data set. Opening one lists and checks its files; Examples decodes them on demand.
type Set struct {
	Path    string // as given to Open
	Layout  Layout
	Classes scene.Classes // its own: the layout's, or else the ones that its labels use
	Items   []Item        // all of them, by name
	Train   []Item        // those in no validation or test folder
	Val     []Item        // those in a validation folder, or held out
	Boxed   []Item        // those that cannot be trained on until their boxes have become masks; they are not among Items
	Skipped []Skip
	HeldOut bool // Val was chosen by HoldOut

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
	var problem error // the first layout's that seemed to fit
	for _, reader := range readers {
		*s = Set{Path: s.Path, Layout: reader.layout}
		err := reader.read(s, f)
		if err == nil && len(s.Items)+len(s.Boxed) > 0 {
			s.origins = f.countOrigins()
			return nil
		}
		if err == nil && len(s.Skipped) > 0 {
			err = fault.Malformed.Errorf("no photo of this %s data set can be used (%d files skipped; %s: %s)",
				s.Layout, len(s.Skipped), s.Skipped[0].Name, s.Skipped[0].Reason)
		}
		problem = cmp.Or(problem, err)
	}
	return cmp.Or(problem, fault.Unsupported.Errorf(
		"no data set found: expected Cityscapes, KITTI, CamVid, COCO JSON, YOLO, Pascal VOC, or images/ beside masks/. "+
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

func (s *Set) skip(name, reason string) { s.Skipped = append(s.Skipped, Skip{name, reason}) }

func (s *Set) sortSkipped() {
	slices.SortStableFunc(s.Skipped, func(a, b Skip) int { return strings.Compare(a.Name, b.Name) })
}
