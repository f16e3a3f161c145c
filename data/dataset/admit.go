package dataset

import (
	"fmt"
	"image"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

const noLabel = "it has no label"

// candidate is a photo and the files that should label it.
type candidate struct {
	photo string
	masks []string    // pictures, which must have the photo's size
	size  image.Point // of the photo, once it has been inspected
	text  string      // a JSON or text file
	split split       // that the name of a COCO file gives it
	// check, if not nil, returns what else rules the photo out.
	check func(size image.Point) error
	truth func(m *mapping, size image.Point) (scene.Truth, error)
}

// admit makes an item of each candidate whose headers are in order, and skips the others.
// It returns those that it admitted.
func (s *Set) admit(f *folder, candidates []candidate) []candidate {
	problems := make([]error, len(candidates))
	forEach(len(candidates), runtime.GOMAXPROCS(0), func(i int) { problems[i] = candidates[i].inspect(f) })
	var admitted []candidate
	for i, c := range candidates {
		if problems[i] != nil {
			s.skip(c.photo, problems[i].Error())
		} else {
			admitted, s.Items = append(admitted, c), append(s.Items, c.item(f))
		}
	}
	return admitted
}

func (c *candidate) inspect(f *folder) error {
	header, err := photo.InspectFile(f.path(c.photo))
	if err != nil {
		return err
	}
	c.size = header.Size()
	for _, name := range c.masks {
		label, err := photo.InspectFile(f.path(name))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if label.Format == "jpeg" {
			return fmt.Errorf("%s is a JPEG, which blurs labels into each other: save it as PNG", name)
		}
		if err := sameSize(c.size, name, label.Width, label.Height); err != nil {
			return err
		}
	}
	if c.check == nil {
		return nil
	}
	return c.check(c.size)
}

func sameSize(photo image.Point, label string, w, h int) error {
	if photo == image.Pt(w, h) {
		return nil
	}
	cause := ""
	if photo == image.Pt(h, w) {
		cause = ": one of them ignores the photo's EXIF rotation"
	}
	return fault.Malformed.Errorf("the photo is %d×%d, but its label in %s is %d×%d%s", photo.X, photo.Y, label, w, h, cause)
}

func (c candidate) item(f *folder) Item {
	item := Item{Name: c.photo, Size: c.size, split: max(f.split(c.photo), f.split(c.text), c.split)}
	for _, name := range append([]string{c.photo, c.text}, c.masks...) {
		if name != "" {
			item.files = append(item.files, f.path(name))
		}
	}
	item.load = func(m *mapping) (*image.RGBA, scene.Truth, error) {
		picture, err := photo.Read(f.path(c.photo))
		if err != nil {
			return nil, scene.Truth{}, err
		}
		truth, err := c.truth(m, picture.Rect.Size())
		if err != nil {
			return nil, truth, fmt.Errorf("%s: %w", f.path(c.photo), err)
		}
		return picture, truth, nil
	}
	return item
}

// pair returns the candidate that find makes of each photo, and skips the photos for which it finds
// no label and the labels that no photo claims.
func (s *Set) pair(photos, labels []string, find func(photo string) candidate) []candidate {
	if len(photos) == 0 {
		return nil
	}
	var candidates []candidate
	claimed := map[string]bool{}
	for _, name := range photos {
		c := find(name)
		c.photo, c.masks = name, slices.DeleteFunc(c.masks, func(mask string) bool { return mask == "" })
		if len(c.masks) == 0 && c.truth == nil {
			s.skip(name, noLabel)
			continue
		}
		candidates, claimed[c.text] = append(candidates, c), true
		for _, mask := range c.masks {
			claimed[mask] = true
		}
	}
	for _, name := range labels {
		if !claimed[name] {
			s.skip(name, "it has no photo")
		}
	}
	return candidates
}

// forEach calls do(0) … do(n−1), so many at once.
func forEach(n, atOnce int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range n {
		group.Go(func() error { return fault.Guard(func() error { do(i); return nil }) })
	}
	if err := group.Wait(); err != nil {
		panic(err) // on the caller's goroutine, where it can be recovered
	}
}
