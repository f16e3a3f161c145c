package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/synth"
)

// Examples returns some of the set's items (Items, Train, Val or any part of them), labelled in a
// model's classes. Classes are matched by name; what the model has no class for is void.
func (s *Set) Examples(items []Item, classes scene.Classes) scene.Examples {
	m := newMapping(s.vocabulary, classes)
	return &examples{items, m, m.labelled(s.vocabulary), sha256.Sum256(fmt.Append(nil, synth.Version, s.Layout, *m))}
}

type examples struct {
	items    []Item
	mapping  *mapping
	labelled []bool
	meaning  [sha256.Size]byte // a hash of how labels are read
}

func (e *examples) Len() int { return len(e.items) }

func (e *examples) Key(i int) string {
	key := fmt.Append(e.meaning[:], e.items[i].Name)
	for _, path := range e.items[i].files {
		if info, err := os.Stat(path); err == nil { // Load reports a missing file
			key = fmt.Appendln(key, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	hash := sha256.Sum256(key)
	return hex.EncodeToString(hash[:16])
}

func (e *examples) Load(i int) (*scene.Example, error) {
	example := &scene.Example{Name: e.items[i].Name}
	err := fault.Guard(func() (err error) { // a file that breaks a decoder must not end the process
		example.Photo, example.Truth, err = e.items[i].load(e.mapping)
		return err
	})
	if err != nil {
		return nil, err
	}
	example.Truth.Sets, example.Truth.Labelled = e.mapping.sets, e.labelled
	return example, nil
}
