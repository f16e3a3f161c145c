package export

import (
	"encoding/json"
	"fmt"
	"io"

	"streetcut/data/photo"
	"streetcut/data/rle"
	"streetcut/pipeline/scene"
)

// COCO writes the instances of many photos as one COCO data set with run-length masks. Annotations
// are streamed, so only the list of photos stays in memory. It is not safe for concurrent use.
type COCO struct {
	w           io.Writer
	classes     scene.Classes
	images      []cocoImage
	annotations int
}

type cocoCategory struct {
	ID   int    `json:"id"` // the class, plus 1
	Name string `json:"name"`
}

type cocoImage struct {
	ID       int    `json:"id"`
	FileName string `json:"file_name"`
	Width    int    `json:"width"`
	Height   int    `json:"height"`
}

type cocoAnnotation struct {
	ID           int      `json:"id"`
	Image        int      `json:"image_id"`
	Category     int      `json:"category_id"`
	Segmentation cocoMask `json:"segmentation"`
	Area         int      `json:"area"`
	Box          [4]int   `json:"bbox"`
	IsCrowd      int      `json:"iscrowd"`
	Score        float64  `json:"score"`
}

type cocoMask struct {
	Size   [2]int     `json:"size"` // height, width
	Counts rle.Counts `json:"counts"`
}

// NewCOCO starts the file, with a category for each class that has instances.
func NewCOCO(w io.Writer, classes scene.Classes) (*COCO, error) {
	categories := []cocoCategory{}
	for i, class := range classes {
		if class.HasInstances() {
			categories = append(categories, cocoCategory{i + 1, class.Name})
		}
	}
	c := &COCO{w: w, classes: classes, images: []cocoImage{}}
	return c, c.write(`{"info":{"description":"streetcut results"},"categories":`, categories, `,"annotations":[`)
}

// Add writes the instances of the photo with this file name.
func (c *COCO) Add(fileName string, s *scene.Segmentation) error {
	return c.addRow(NewRow(fileName, photo.Meta{}, s, COCOFormat))
}

func (c *COCO) addRow(row Row) error {
	c.images = append(c.images, cocoImage{len(c.images) + 1, row.Name, row.Width, row.Height})
	for i, instance := range row.Instances {
		separator := ",\n"
		if c.annotations++; c.annotations == 1 {
			separator = "\n"
		}
		if err := c.write(separator, cocoAnnotation{
			ID: c.annotations, Image: len(c.images), Category: c.classes.Index(instance.Class) + 1,
			Segmentation: cocoMask{[2]int{row.Height, row.Width}, row.Masks[i]},
			Area:         instance.Area, Box: instance.Box, Score: instance.Score,
		}, ""); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the file. It does not close the writer.
func (c *COCO) Close() error { return c.write("\n],\"images\":", c.images, "}\n") }

func (c *COCO) write(before string, value any, after string) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, err = fmt.Fprintf(c.w, "%s%s%s", before, text, after)
	}
	return err
}

// runs codes an instance's mask, looking only inside its box.
func runs(owners scene.InstanceMap, instance scene.Instance) rle.Counts {
	var counts rle.Counts
	end := 0 // of the last run inside, as a column-major position
	for x := instance.Box.Min.X; x < instance.Box.Max.X; x++ {
		for y := instance.Box.Min.Y; y < instance.Box.Max.Y; y++ {
			if int(owners.Pix[y*owners.W+x]) != instance.ID {
				continue
			}
			at := x*owners.H + y
			if at > end || counts == nil {
				counts = append(counts, at-end, 0)
			}
			counts[len(counts)-1]++
			end = at + 1
		}
	}
	if rest := len(owners.Pix) - end; rest > 0 {
		counts = append(counts, rest)
	}
	return counts
}
