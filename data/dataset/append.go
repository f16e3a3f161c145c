package dataset

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"streetcut/data/disk"
	"streetcut/data/export"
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
	for _, file := range []export.File{
		{Name: classesFile, Write: disk.JSON(s.Classes)},
		{Name: "masks/" + name + ".png", Write: func(w io.Writer) error { return export.Classes(w, s) }},
		{Name: "instances/" + name + ".png", Write: func(w io.Writer) error { return export.Instances(w, s) }},
		// The photo comes last, because it makes the others count.
		{Name: "images/" + name + ".jpg", Write: func(w io.Writer) error { return jpeg.Encode(w, photo, &jpeg.Options{Quality: 95}) }},
	} {
		if err := disk.Write(filepath.Join(dir, filepath.FromSlash(file.Name)), file.Write); err != nil {
			return err
		}
	}
	return nil
}
