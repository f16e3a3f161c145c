package dataset

import (
	"image"
	"os"
	"slices"
	"time"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// setBoxedApart moves the items that have a box to Boxed. If no other has a mask, the photos without
// objects go with them.
func (s *Set) setBoxedApart() {
	hasBox := func(item Item) bool {
		return slices.ContainsFunc(item.outlines, func(o outline) bool { return o.boxed })
	}
	if !slices.ContainsFunc(s.Items, hasBox) {
		return
	}
	all := s.Items
	anyMasks := slices.ContainsFunc(all, func(item Item) bool { return len(item.outlines) > 0 && !hasBox(item) })
	s.Items = nil
	for _, item := range all {
		if anyMasks && !hasBox(item) {
			s.Items = append(s.Items, item)
		} else {
			s.Boxed = append(s.Boxed, item)
		}
	}
}

// HasMasks refuses a set that has nothing but boxes.
func (s *Set) HasMasks() error {
	if len(s.Items) == 0 && len(s.Boxed) > 0 {
		return fault.Unsupported.Errorf("%s has boxes and no masks; make masks of them first, with 'streetcut label' or on the data set's page", s.Path)
	}
	return nil
}

// File returns the path of the item's photo.
func (item Item) File() string { return item.files[0] }

// Modified returns when the photo or its labels were last changed.
func (item Item) Modified() (latest time.Time) {
	for _, name := range item.files {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// Split returns the name of the folder that keeps the item in its split.
func (item Item) Split() string {
	return [...]string{trainSplit: "train", testSplit: "test", valSplit: "val"}[item.split]
}

// Outlined returns the labels of an item of a set of objects, with masks in place of its boxes. outline
// must give the object in boxes[i] the number i+1. A crowd that has only a box is void.
func (s *Set) Outlined(item Item, outline func(*image.RGBA, []image.Rectangle) (scene.InstanceMap, error)) (Labelled, error) {
	picture, err := photo.DecodeFile(item.File())
	if err != nil {
		return Labelled{}, err
	}
	size, outlines := picture.Rect.Size(), slices.Clone(item.outlines)
	if size != item.Size {
		return Labelled{}, fault.Conflict.Errorf("the photo has changed since its labels were read")
	}
	var boxes []image.Rectangle
	var boxed []int
	for i, r := range regionsOf(outlines, size) {
		if r.boxed && !r.crowd && r.area > 0 {
			boxes, boxed = append(boxes, r.box), append(boxed, i)
			outlines[i].boxed, outlines[i].polygons = false, nil
		}
	}
	owners, err := outline(picture, boxes)
	if err != nil {
		return Labelled{}, err
	}
	owners.EachRun(func(run image.Rectangle, owner uint16) {
		if owner > 0 {
			o := &outlines[boxed[owner-1]]
			o.drawn = append(o.drawn, run)
		}
	})
	truth, objects := paintRegions(regionsOf(outlines, size), newMapping(s.plainVocabulary(), s.Classes), size)
	l := Labelled{Segmentation: &scene.Segmentation{Classes: s.Classes, Labels: truth.Labels, Owners: truth.Owners, Instances: truth.Instances()}}
	for i, owner := range l.Owners.Pix {
		if owner > 0 && objects[owner-1].crowd {
			l.Owners.Pix[i] = 0
		}
	}
	l.Measure()
	l.Instances = slices.DeleteFunc(l.Instances, func(instance scene.Instance) bool { return instance.Area == 0 })
	for _, instance := range l.Instances {
		if objects[instance.ID-1].drawn != nil {
			l.Origins = append(l.Origins, Label{instance.Class, instance.ID, FromBox})
		}
	}
	return l, nil
}

// plainVocabulary has each term mean its own class and no other, whatever classes the set has.
func (s *Set) plainVocabulary() []term {
	plain := make([]term, len(s.vocabulary))
	for i, t := range s.vocabulary {
		plain[i] = is(t.names...)
	}
	return plain
}
