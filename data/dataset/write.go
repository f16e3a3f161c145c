package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"path"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/scene"
)

// Labelled is one photo's labels, for a data set that is being written. They may be scene.Void.
type Labelled struct {
	*scene.Segmentation
	Origins []Label
}

// WriteFiles puts files in a folder, in order.
func WriteFiles(dir string, files ...export.File) error {
	for _, file := range files {
		if err := disk.Write(filepath.Join(dir, filepath.FromSlash(file.Name)), file.Write); err != nil {
			return err
		}
	}
	return nil
}

// ClassesFile keeps the order, the colours and the groups of a set's classes, in any layout.
func ClassesFile(classes scene.Classes) export.File {
	return export.File{Name: classesFile, Write: disk.JSON(classes)}
}

// PhotoFile is a photo in any layout, upright and without its EXIF data.
func PhotoFile(stem string, picture *image.RGBA) export.File {
	const longestJPEG = 1<<16 - 1
	if max(picture.Rect.Dx(), picture.Rect.Dy()) > longestJPEG {
		return export.File{Name: "images/" + stem + ".png", Write: func(w io.Writer) error { return export.PNG(w, picture) }}
	}
	return export.File{Name: "images/" + stem + ".jpg", Write: func(w io.Writer) error { return jpeg.Encode(w, picture, &jpeg.Options{Quality: 95}) }}
}

// MaskFiles are the labels in the masks layout.
func (l Labelled) MaskFiles(stem string) []export.File {
	return []export.File{
		{Name: "masks/" + stem + ".png", Write: func(w io.Writer) error { return export.Classes(w, l.Segmentation) }},
		{Name: "instances/" + stem + ".png", Write: func(w io.Writer) error { return export.Instances(w, l.Segmentation) }},
	}
}

// asObjects returns the labels for a layout that has only objects: what is left of each class but the
// background becomes one.
func (l Labelled) asObjects() (*scene.Segmentation, []string) {
	s := &scene.Segmentation{Classes: l.Classes, Labels: l.Labels, Owners: l.Owners.Clone()}
	var origins []string
	ids := map[Label]uint16{}
	for _, label := range l.Origins {
		s.Instances, origins = append(s.Instances, scene.Instance{ID: len(ids) + 1, Class: label.Class, Score: 1}), append(origins, string(label.Origin))
		ids[Label{Class: label.Class, ID: label.ID}] = uint16(len(s.Instances))
	}
	var last Label
	id := ids[last]
	for i, owner := range s.Owners.Pix {
		if label := (Label{Class: int(l.Labels.Pix[i]), ID: int(owner)}); label != last {
			last, id = label, ids[label]
		}
		s.Owners.Pix[i] = id
	}
	s.Measure()
	return s, origins
}

// COCORow is for COCOFile. Every label must have an origin.
func (l Labelled) COCORow(photoFile string) export.Row {
	objects, origins := l.asObjects()
	row := export.NewRow(path.Base(photoFile), photo.Meta{}, objects, export.COCOFormat)
	row.Origins = origins
	return row
}

// COCOFile has a category for every class but the background.
func COCOFile(classes scene.Classes, rows []export.Row) export.File {
	classes = slices.Clone(classes)
	for i, class := range classes {
		if class.Name != scene.Background {
			classes[i].Group = class.Name
		}
	}
	return export.File{Name: "instances.json", Write: func(w io.Writer) error {
		return export.COCO(w, classes, func(add func(export.Row) error) (err error) {
			for _, row := range rows {
				err = cmp.Or(err, add(row))
			}
			return err
		})
	}}
}

// YOLOFile has a polygon for each label, all of which must have an origin. The first class is the background.
func (l Labelled) YOLOFile(stem string) export.File {
	var text bytes.Buffer
	objects, _ := l.asObjects()
	for _, instance := range objects.Instances {
		if instance.Area == 0 {
			continue
		}
		fmt.Fprint(&text, instance.Class-1)
		for _, corner := range trace(objects.Owners, instance) {
			fmt.Fprintf(&text, " %.6f %.6f", corner[0]/float64(l.Labels.W), corner[1]/float64(l.Labels.H))
		}
		text.WriteByte('\n')
	}
	return export.File{Name: "labels/" + stem + ".txt", Write: disk.Bytes(text.Bytes())}
}

// YOLOSettings is the data.yaml for YOLOFile, with the folders of photos to train and to validate on.
func YOLOSettings(classes scene.Classes, train, val string) export.File {
	var names []string
	for _, class := range classes[1:] {
		names = append(names, class.Name)
	}
	return export.File{Name: "data.yaml", Write: func(w io.Writer) error {
		return yaml.NewEncoder(w).Encode(map[string]any{"train": train, "val": val, "names": names})
	}}
}
