package dataset

import (
	"context"
	"slices"
	"strings"
	"sync"

	"streetcut/pipeline/scene"
)

// Report says what a data set holds.
type Report struct {
	Layout     Layout         `json:"layout"`
	Photos     int            `json:"photos"` // that can be read
	Training   int            `json:"training"`
	Validation int            `json:"validation"`
	Test       int            `json:"test"`
	Notes      []string       `json:"notes,omitempty"` // what was assumed or ignored
	Classes    []ClassCount   `json:"classes"`
	Boxed      int            `json:"boxed,omitempty"`   // photos that have boxes, and are counted nowhere else
	Origins    map[Origin]int `json:"origins,omitempty"` // how many labels have each, if the set says
	VoidPixels int64          `json:"voidPixels"`
	Skipped    []Skip         `json:"skipped"`
}

// ClassCount is how much of one of its own classes a data set has. Crowds are not instances.
type ClassCount struct {
	scene.Class
	Photos    int   `json:"photos"`
	Pixels    int64 `json:"pixels"`
	Instances int   `json:"instances"`
}

// Report decodes every item, so many at once, and counts its labels. An item that turns out to be damaged moves to
// the set's skipped files, so nothing else may use the set meanwhile. If progress is not nil, it is
// called after each item, one call at a time.
func (s *Set) Report(ctx context.Context, atOnce int, progress func(done, total int)) (*Report, error) {
	report := &Report{Layout: s.Layout, Notes: s.Notes, Boxed: len(s.Boxed), Origins: s.origins, Classes: make([]ClassCount, len(s.Classes))}
	for i, class := range s.Classes {
		report.Classes[i].Class = class
	}
	examples := s.Examples(s.Items, s.Classes)
	var mu sync.Mutex
	var damaged []Skip
	done := 0
	forEach(examples.Len(), atOnce, func(i int) {
		if ctx.Err() != nil {
			return
		}
		example, err := examples.Load(i)
		mu.Lock()
		defer mu.Unlock()
		item := s.Items[i]
		if err != nil {
			damaged = append(damaged, Skip{item.Name, withoutFolders(err, item)})
		} else {
			report.count(&example.Truth)
		}
		done++
		if progress != nil {
			progress(done, examples.Len())
		}
	})
	s.Drop(damaged)
	s.Skipped = append(s.Skipped, damaged...)
	s.sortSkipped()
	report.Photos, report.Training, report.Validation, report.Test = len(s.Items), len(s.Train), len(s.Val), len(s.Test)
	report.Skipped = append([]Skip{}, s.Skipped...)
	return report, ctx.Err()
}

// Drop takes the named items out of the set, as when an earlier report found them damaged.
func (s *Set) Drop(skipped []Skip) {
	names := map[string]bool{}
	for _, skip := range skipped {
		names[skip.Name] = true
	}
	for _, items := range []*[]Item{&s.Items, &s.Train, &s.Val, &s.Test} {
		*items = slices.DeleteFunc(slices.Clone(*items), func(item Item) bool { return names[item.Name] })
	}
}

// withoutFolders returns an error's text with the item's files named as they are within the set.
func withoutFolders(err error, item Item) string {
	root := item.files[0][:len(item.files[0])-len(item.Name)]
	return strings.ReplaceAll(strings.TrimPrefix(err.Error(), item.files[0]+": "), root, "")
}

func (r *Report) count(truth *scene.Truth) {
	var pixels [256]int64
	for _, label := range truth.Labels.Pix {
		pixels[label]++
	}
	r.VoidPixels += pixels[scene.Void]
	for class := range r.Classes {
		if pixels[class] > 0 {
			r.Classes[class].Photos++
			r.Classes[class].Pixels += pixels[class]
		}
	}
	for _, object := range truth.Objects {
		if object.Class >= 0 && !object.Crowd {
			r.Classes[object.Class].Instances++
		}
	}
}
