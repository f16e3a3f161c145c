package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"streetcut/data/disk"
	"streetcut/data/rle"
	"streetcut/pipeline/scene"
)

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
	Origin       string   `json:"origin,omitempty"`
}

type cocoMask struct {
	Size   [2]int     `json:"size"` // height, width
	Counts rle.Counts `json:"counts"`
}

// COCO writes the instances of many photos as one data set with run-length masks, and a category for
// each class that has instances. Annotations are streamed, so only the list of photos stays in memory.
func COCO(w io.Writer, classes scene.Classes, rows Rows) error {
	write := func(before string, value any) error {
		text, err := json.Marshal(value)
		if err == nil {
			_, err = fmt.Fprintf(w, "%s%s", before, text)
		}
		return err
	}
	categories, images, leftOut, annotations := []cocoCategory{}, []cocoImage{}, map[string]string{}, 0
	for i, class := range classes {
		if class.HasInstances() {
			categories = append(categories, cocoCategory{i + 1, class.Name})
		}
	}
	if _, err := io.WriteString(w, `{"annotations":[`); err != nil {
		return err
	}
	separator := "\n"
	err := rows(func(row Row) error {
		if row.Problem != "" {
			leftOut[row.Name] = row.Problem
			return nil
		}
		images = append(images, cocoImage{len(images) + 1, row.Name, row.Width, row.Height})
		for i, instance := range row.Instances {
			annotations++
			a := cocoAnnotation{
				ID: annotations, Image: len(images), Category: classes.Index(instance.Class) + 1,
				Segmentation: cocoMask{[2]int{row.Height, row.Width}, row.Masks[i]},
				Area:         instance.Area, Box: instance.Box, Score: instance.Score,
			}
			if row.Origins != nil {
				a.Origin = row.Origins[i]
			}
			if err := write(separator, a); err != nil {
				return err
			}
			separator = ",\n"
		}
		return nil
	})
	if err != nil {
		return err
	}
	info := map[string]any{"description": "streetcut results"}
	if len(leftOut) > 0 {
		info["left_out"] = leftOut
	}
	return cmp.Or(write("\n],\"images\":", images), write(`,"categories":`, categories), write(`,"info":`, info), disk.Bytes([]byte("}\n"))(w))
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
