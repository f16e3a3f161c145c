package dataset

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"regexp"
	"slices"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// classesFile lists the classes of the masks layout as a model's card does. A mask's value is a
// position in it.
const classesFile = "streetcut-classes.json"

func (f *folder) readClasses(name string) (classes scene.Classes, err error) {
	text, err := f.text(name)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &classes); err != nil || len(classes) == 0 {
		return nil, fault.Malformed.Errorf("%s is not a list of classes", name)
	}
	return classes, checkClassCount(len(classes))
}

var notInStems = regexp.MustCompile(`[^\pL\pN_-]+`)

// Append adds a labelled photo to a folder in the masks layout, which it makes if need be. The same
// photo under the same name replaces its labels. All photos of a folder have the same classes.
func Append(dir, name string, photo *image.RGBA, s *scene.Segmentation) error {
	if size := photo.Rect.Size(); size != s.Labels.Size() || size != s.Owners.Size() {
		return fault.Malformed.Errorf("the photo is %d×%d, but its labels have another size", size.X, size.Y)
	}
	f := &folder{root: dir}
	switch classes, err := f.readClasses(classesFile); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !slices.Equal(classes, s.Classes):
		return fault.Malformed.Errorf("the data set has the classes of another model; add the photo to a new one")
	}
	hash := sha256.Sum256(photo.Pix)
	name = fmt.Sprintf("%.40s-%x", notInStems.ReplaceAllString(stem(name), "_"), hash[:4])
	// The photo comes last, because it makes the others count.
	return WriteFiles(dir, append(Labelled{Segmentation: s}.MaskFiles(name), ClassesFile(s.Classes), PhotoFile(name, photo))...)
}
