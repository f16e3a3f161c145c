package dataset

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

func voc(objects ...string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><annotation><size><width>10</width><height>0</height></size>` + strings.Join(objects, "\r\n") + "</annotation>"
}

func vocObject(name, left, right string) string {
	return fmt.Sprintf("<object><name> %s </name><part><name>wheel</name></part><bndbox><xmin>%s</xmin><ymin>0</ymin><xmax>%s</xmax><ymax>1</ymax></bndbox></object>", name, left, right)
}

// middles stands in for Segment Anything: an object is its box without the first column.
func middles(photo *image.RGBA, boxes []image.Rectangle) (scene.InstanceMap, error) {
	owners := scene.NewMap[uint16](photo.Rect.Dx(), photo.Rect.Dy())
	for i, box := range boxes {
		box.Min.X++
		fill(owners, box, uint16(i+1))
	}
	return owners, nil
}

func TestBoxesBecomeMasks(t *testing.T) {
	box := func(category, bbox string) string { return annotation(category, `[], "bbox": `+bbox) }
	yolo, xml := "\ufeff0 0.2 0.5 0.4 1\r\n1 0.75 0.5 0.3 1\r\n", "\ufeff"+voc(vocObject("car", "0", "4.0"), vocObject("truck", "6", "9,0"))
	for name, f := range map[string]files{
		"yolo":        {"images/a.png": blank(10), "labels/a.txt": yolo, "classes.txt": "car\ntruck"},
		"darknet":     {"obj/a.png": blank(10), "obj/a.txt": yolo, "obj/classes.txt": "car\ntruck"},
		"coco":        {"images/a.png": blank(10), "a.json": coco(box("car", "[0, 0, 4, 1]"), box("truck", `["6", 0, 3, 1]`))},
		"voc":         {"JPEGImages/a.png": blank(10), "Annotations/a.xml": xml},
		"voc, beside": {"a.png": blank(10), "a.xml": xml},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, f.write(t))
			if err := s.Trainable(); err == nil || !strings.Contains(err.Error(), "streetcut label") || len(s.Skipped) > 0 {
				t.Errorf("got %v, and skipped %v", err, s.Skipped)
			}
			l, dir := sure.Get(s.Outlined(s.Boxed[0], middles)), t.TempDir()
			check(t, WriteFiles(dir, append(l.MaskFiles("a"), PhotoFile("a", blank(10).(*image.RGBA)), ClassesFile(s.Classes), OriginsFile(l.OriginRows("=a")))...))
			again := open(t, dir)
			expect(t, describe(t, again, 0, again.Classes), "background, car#1, car#1, car#1, background, background, background, truck#2, truck#2, background")
			expect(t, DescribeOrigins(sure.Get(again.Report(t.Context(), 1, nil)).Origins), "Model-labelled: 2 drawn by Segment Anything from boxes.")
		})
	}
}

func TestMasksBesideBoxesAreKeptAndSplitsToo(t *testing.T) {
	s := open(t, files{"images/a.png": blank(10), "a.json": coco(
		annotation("car", span(0, 2)), annotation("car", `null, "bbox": [2, 0, 3, 1]`), annotation("person", `null, "iscrowd": 1, "bbox": [7, 0, 2, 1]`),
	)}.write(t))
	l := sure.Get(s.Outlined(s.Boxed[0], middles))
	expect(t, []any{l.Labels.Pix, l.Owners.Pix, l.Origins}, "[[2 2 0 2 2 0 0 255 255 0] [1 1 0 2 2 0 0 0 0 0] [{2 2 model-from-box}]]")

	xml := voc(vocObject("car", "0", "4"))
	s = open(t, files{
		"JPEGImages/a.png": blank(10), "JPEGImages/b.png": blank(10), "JPEGImages/c.png": blank(10), "JPEGImages/d.png": blank(9), "ImageSets/Main/val.txt": "b\r\n",
		"Annotations/a.xml": xml, "Annotations/b.xml": voc(), "Annotations/c.xml": voc(vocObject("car", "", "4")), "Annotations/d.xml": xml,
	}.write(t))
	expect(t, []any{len(s.Items), s.Boxed[0].Split(), s.Boxed[1].Split()}, "[0 train val]")
	expectSkipped(t, s.Skipped, map[string]string{"JPEGImages/c.png": "a number of its bndbox", "JPEGImages/d.png": "the photo is 9×1"})
}

func TestATracedPolygonHasTheMasksPixels(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		s := scene.Segmentation{Owners: scene.NewMap[uint16](1+r.IntN(9), 1+r.IntN(9)), Instances: []scene.Instance{{ID: 1}}}
		for i := range s.Owners.Pix {
			s.Owners.Pix[i] = uint16(min(r.IntN(3), 1))
		}
		s.Measure()
		var corners []float32
		for _, corner := range trace(s.Owners, s.Instances[0]) {
			corners = append(corners, float32(corner[0]), float32(corner[1]))
		}
		drawn := scene.NewMap[uint16](s.Owners.W, s.Owners.H)
		for _, row := range (outline{polygons: [][]float32{corners}}).rectangles(drawn.Size()) {
			fill(drawn, row, 1)
		}
		if !slices.Equal(drawn.Pix, s.Owners.Pix) {
			t.Fatalf("%v gave %v", s.Owners, drawn)
		}
	}
}
