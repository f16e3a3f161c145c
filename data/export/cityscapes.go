package export

import (
	"fmt"
	"image"
	"io"
	"net/url"
	"path"
	"strings"

	"streetcut/data/cityscapes"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

const listingSuffix = ".txt"

// Cityscapes returns one photo's files for the Cityscapes benchmark: NAME.png with label ids,
// NAME.txt with a line per instance, hidden or not, and the masks that it lists. Every class must be one of Cityscapes'.
func Cityscapes(name string, s *scene.Segmentation) ([]File, error) {
	ids, err := labelIDs(s.Classes)
	if err != nil {
		return nil, err
	}
	files := []File{{name + ".png", func(w io.Writer) error {
		picture := image.NewGray(image.Rect(0, 0, s.Labels.W, s.Labels.H))
		for i, label := range s.Labels.Pix {
			picture.Pix[i] = ids[label]
		}
		return PNG(w, picture)
	}}}

	var listing strings.Builder
	dir, base := path.Split(name)
	for _, instance := range s.Instances {
		// The listing's fields are split at spaces, so a mask's name may have none.
		mask := fmt.Sprintf("%s.masks/%d.png", url.PathEscape(base), instance.ID)
		fmt.Fprintln(&listing, mask, ids[instance.Class], instance.Score)
		files = append(files, File{dir + mask, func(w io.Writer) error { return PNG(w, binaryMask(s.Owners, instance.ID)) }})
	}
	return append(files, File{name + listingSuffix, func(w io.Writer) error {
		_, err := io.WriteString(w, listing.String())
		return err
	}}), nil
}

func labelIDs(classes scene.Classes) ([]uint8, error) {
	ids, street := make([]uint8, len(classes)), scene.Street()
	for i, class := range classes {
		trainID := street.Index(class.Name)
		if trainID < 0 {
			return nil, fault.Unsupported.Errorf("the Cityscapes format has no id for the class %q: use the COCO format", class.Name)
		}
		ids[i] = uint8(cityscapes.LabelIDs[trainID])
	}
	return ids, nil
}

// binaryMask is white on an instance and black elsewhere, by palette index as well as by colour.
func binaryMask(owners scene.InstanceMap, id int) image.Image {
	mask := scene.NewMap[uint8](owners.W, owners.H)
	for i, owner := range owners.Pix {
		if int(owner) == id {
			mask.Pix[i] = 1
		}
	}
	return render.Labels(mask, [][3]uint8{1: {255, 255, 255}})
}
