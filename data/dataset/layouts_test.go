package dataset

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

var street = scene.Cityscapes()

func TestCityscapes(t *testing.T) {
	f := files{}
	for _, split := range []string{"train", "val", "test"} {
		f["leftImg8bit/"+split+"/ulm/a_leftImg8bit.png"] = blank(8)
		label := "gtFine/" + split + "/ulm/a_gtFine_"
		f[label+"labelIds.png"] = grey(7, 26, 26, 26, 29, 29, 4, 255)
		f[label+"labelTrainIds.png"] = grey(0, 13, 13, 13, 255, 255, 255, 255)
		f[label+"instanceIds.png"] = grey16(7, 26000, 26917, 26, 29001, 29, 4, 0)
		f[label+"color.png"], f[label+"polygons.json"] = blank(8), "{}"
	}
	const want = "road, car#1, car#2, car#3*, void#4, void, void, void"
	dir := f.write(t)
	s := open(t, dir)
	expect(t, []any{s.Layout, itemNames(s.Train), itemNames(s.Val)},
		"[cityscapes [leftImg8bit/train/ulm/a_leftImg8bit.png] [leftImg8bit/val/ulm/a_leftImg8bit.png]]")
	expect(t, describe(t, s, 0, street), want)
	expectSkipped(t, s.Skipped, map[string]string{"leftImg8bit/test/ulm/a_leftImg8bit.png": "blank"})
	expect(t, itemNames(open(t, dir, "leftImg8bit/val").Items), "[leftImg8bit/val/ulm/a_leftImg8bit.png]")

	delete(f, "gtFine/train/ulm/a_gtFine_labelIds.png")
	expect(t, describe(t, open(t, f.write(t)), 0, street), want)
}

func TestKITTI(t *testing.T) {
	s := open(t, files{
		"training/image_2/a.JPG":      blank(6),
		"training/semantic/a.png":     paletted(7, 24, 26, 26, 30, 0),
		"training/instance/a.png":     grey16(7<<8, 24<<8|1, 26<<8|200, 26<<8, 30<<8|1, 0),
		"training/semantic_rgb/a.png": blank(6),
	}.write(t))
	expect(t, s.Layout, "kitti")
	expect(t, describe(t, s, 0, street), "road, person#1, car#2, car#3*, void#4, void")
	expect(t, describe(t, s, 0, scene.Classes{{Name: "Car", Group: "car"}}), "void, void#1, Car#2, Car#3*, void#4, void")
}

func TestLabelIDsAndTrainIDsAreToldApart(t *testing.T) {
	for want, labels := range map[string]image.Image{
		"road, sidewalk, car, void":     grey(0, 1, 13, 255),
		"void, void, fence, vegetation": grey(0, 1, 13, 21),
		"road, sidewalk, fence, void":   grey(7, 8, 13, 255),
	} {
		expect(t, describe(t, open(t, files{"image_2/a.png": blank(4), "semantic/a.png": labels}.write(t)), 0, street), want)
	}
}

func TestCamVidMergesClasses(t *testing.T) {
	dir := files{
		"train/a.jpg": blank(5), "trainannot/a.png": grey(0, 1, 8, 10, 11),
		"val/b.png": blank(1), "valannot/b.png": grey(3),
		"test/c.png": blank(1), "testannot/c.png": grey(3),
	}.write(t)
	s := open(t, dir)
	expect(t, []any{s.Layout, len(s.Classes), len(s.Items), itemNames(s.Train), itemNames(s.Val)}, "[camvid 11 3 [train/a.jpg] [val/b.png]]")
	expect(t, describe(t, s, 1, street), "sky, building|wall, car|truck|bus, rider|bicycle, void")
	expect(t, describe(t, s, 1, s.Classes), "sky, building, car, rider, void")
	expect(t, itemNames(open(t, dir, "train").Items), "[train/a.jpg]")
}

// coco returns a COCO file for images/a.png, which is 10×1.
func coco(annotations ...string) string {
	var categories []string
	for _, name := range []string{"person", "bicycle", "car", "truck", "stop sign", "tie", "traffic light"} {
		categories = append(categories, fmt.Sprintf(`{"id": %q, "name": %q}`, name, name))
	}
	return fmt.Sprintf(`{"images": [{"id": 7, "file_name": "C:\\photos\\a.png", "width": 10, "height": 1}], "categories": [%s], "annotations": [%s]}`,
		strings.Join(categories, ","), strings.Join(annotations, ",\r\n"))
}

func annotation(category, segmentation string) string {
	return fmt.Sprintf(`{"image_id": 7, "category_id": %q, "segmentation": %s}`, category, segmentation)
}

func span(from, to int) string { return fmt.Sprintf("[[%d, 0, %d, 0, %[2]d, 1, %[1]d, 1]]", from, to) }

func TestCOCO(t *testing.T) {
	s := open(t, files{"images/a.png": blank(10), "annotations/labels.json": "\ufeff" + coco(
		annotation("person", span(0, 2)), annotation("bicycle", span(1, 2)),
		annotation("person", span(2, 4)), annotation("tie", span(3, 5)),
		annotation("truck", `{"size": [1, 10], "counts": "514"}`),
		annotation("stop sign", span(6, 7)),
		annotation("person", `{"size": [1, 10], "counts": [7, 2, 1]}, "iscrowd": 1`),
	)}.write(t))
	expect(t, s.Layout, "coco")
	expect(t, classList(s.Classes), "background, person*, bicycle*, truck*, stop sign*, tie*")
	expect(t, describe(t, s, 0, street), "person|rider#2, bicycle#4, person#3, person#3, void, truck|car#5, traffic sign, person#1*, person#1*, "+
		"road|sidewalk|building|wall|fence|pole|traffic sign|vegetation|terrain|sky|bus|train|motorcycle")
	expect(t, describe(t, s, 0, s.Classes), "person#2, bicycle#5, person#3, tie#4, tie#4, truck#6, stop sign#7, person#1*, person#1*, background")
}

func TestAnObjectThatTheModelLacksIsNoneOfTheLabelledClasses(t *testing.T) {
	labels := coco(annotation("person", span(0, 8)), annotation("bicycle", span(8, 9)))
	s := open(t, files{"images/a.png": blank(10), "annotations/labels.json": labels}.write(t))
	classes := scene.Classes{{Name: "sand"}, {Name: "person", Group: "person"}}
	expect(t, describe(t, s, 0, classes), strings.Repeat("person#1, ", 8)+"sand, sand")
}

func TestCOCOSplitsWithEqualFileNames(t *testing.T) {
	s := open(t, files{
		"train/a.png": blank(10), "train/_annotations.coco.json": coco(annotation("car", span(0, 10))),
		"valid/a.png": blank(10), "valid/_annotations.coco.json": coco(),
		"valid/b.png": blank(10), "notes.json": "[1]",
	}.write(t))
	expect(t, []any{itemNames(s.Train), itemNames(s.Val)}, "[[train/a.png] [valid/a.png]]")
	expect(t, describe(t, s, 1, s.Classes), "background"+strings.Repeat(", background", 9))
	expectSkipped(t, s.Skipped, map[string]string{"valid/b.png": "no label"})
}

func TestYOLO(t *testing.T) {
	for name, text := range map[string]string{
		"data.yaml":   "\ufeffnames:\r\n  0: boat\r\n  1: buoy\r\n  2: whale\r\n",
		"data.yml":    "nc: 3\nnames: ['boat', 'buoy', 'whale']",
		"classes.txt": "\xff\xfeb\x00o\x00a\x00t\x00\r\x00\n\x00b\x00u\x00o\x00y\x00",
	} {
		s := open(t, files{
			name: text, "conda.yaml": "- another tool's",
			"images/train/a.jpg": blank(4), "labels/train/a.txt": "\ufeff1 .25 0 .5 0 .5 1 .25 1\r\n\r\n0 0 0 0.75 0 0.75 1 0 1\r\n",
			"images/val/b.jpg": blank(1), "labels/val/b.txt": "",
			"images/val/c.jpg": blank(1), "labels/val/c.txt": "0 .5 .5 .2 .2",
			"images/val/d.jpg": blank(1), "labels/val/d.txt": "0 0 0 30 0 30 10",
		}.write(t))
		expect(t, []any{s.Layout, len(s.Train), len(s.Val), classList(s.Classes)}, "[yolo 1 1 background, boat*, buoy*]")
		expect(t, itemNames(s.Boxed), "[images/val/c.jpg]")
		expect(t, describe(t, s, 0, s.Classes), "boat#1, buoy#2, boat#1, background")
		expectSkipped(t, s.Skipped, map[string]string{"images/val/d.jpg": `"30"`})
	}
}

func TestPlainMasks(t *testing.T) {
	colours := &image.NRGBA{Pix: []uint8{0, 0, 0, 255, 255, 0, 0, 255, 255, 255, 255, 255}, Stride: 12, Rect: image.Rect(0, 0, 3, 1)}
	for _, c := range []struct {
		extra           files
		classes, pixels string
	}{
		{files{"masks/a.png": grey(0, 4, 255)}, "background, class 4", "background, class 4, void"},
		{files{"masks/a_mask.png": grey(0, 255, 255), "classes.txt": "wall\r\ncrack\r\n"}, "wall, crack", "wall, crack, crack"},
		{files{"masks/a.png": paletted(2, 1, 255), "classes.txt": "sea\nboat\nbuoy"}, "boat, buoy", "buoy, boat, void"},
		{files{"masks/a.png": colours}, "background, 255, #ff0000", "background, #ff0000, 255"},
		{files{"masks/a.png": grey(0, 1, 1), "instances/a.png": grey16(0, 40000, 257)}, "background, class 1*", "background, class 1#1, class 1#2"},
	} {
		c.extra["images/a.jpg"] = blank(3)
		s := open(t, c.extra.write(t))
		expect(t, classList(s.Classes), c.classes)
		expect(t, describe(t, s, 0, s.Classes), c.pixels)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	withCOCO := func(text string) files { return files{"images/a.png": blank(10), "a.json": text} }
	smooth := make([]uint16, 300)
	for i := range smooth {
		smooth[i] = uint16(i)
	}
	for says, f := range map[string]files{
		"no data set found":   {"a.jpg": blank(1)},
		"a.json: it is not":   withCOCO(coco()[:90]),
		"nor a bbox":          withCOCO(coco(annotation("car", "[]"))),
		"not listed":          withCOCO(coco(annotation("boat", span(0, 1)))),
		"odd number":          withCOCO(coco(annotation("car", "[[1, 2, 3]]"))),
		"is null":             withCOCO(coco(annotation("car", "[[null, 0, 2, 0, 2, 1]]"))),
		"line 2: invalid":     withCOCO(coco(annotation("car", span(0, 1)), annotation("car", "[[NaN]]"))),
		"names lacks":         {"images/a.png": blank(1), "labels/a.txt": "1 0 0 1 0 1 1", "classes.txt": "boat"},
		"does not fit":        withCOCO(coco(annotation("car", `{"counts": [5, 50]}`))),
		"photo is missing":    {"a.json": coco()},
		"the photo is 9×1":    {"a.png": blank(9), "a.json": coco()},
		"save it as PNG":      {"images/a.png": blank(1), "masks/a.jpg": grey(1)},
		"limit is 255":        {"images/a.png": blank(300), "masks/a.png": grey16(smooth...)},
		"data.yaml":           {"images/a.png": blank(1), "labels/a.txt": "", "data.yaml": "names: ["},
		"only the value 255,": {"images/a.png": blank(1), "masks/a.png": grey(255)},
	} {
		if _, err := Open(f.write(t)); fault.KindOf(err) == fault.None || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a fault that says %q", err, says)
		}
	}
}

func FuzzOutlines(f *testing.F) {
	f.Add("0 0 0 1 0 1 1")
	f.Add(span(-3, 40))
	f.Add("[1, 0, 9, 1]")
	f.Add(voc(vocObject("boat", "-1", "7")))
	f.Add(`{"counts": "514"}`)
	f.Add(`{"shapes": [{"label": "a", "shape_type": "circle", "points": [[1, 1], [9, 0]]}]}`)
	f.Add("1 2 3 car\n0 .5 .5 1 1 .2 .2 2")
	f.Fuzz(func(t *testing.T, text string) {
		size := image.Pt(5, 2)
		outlines, _ := parseYOLO(text, nil, func(string) int { return 0 })
		if o, err := parseSegmentation([]byte(text)); err == nil && (o.runs == nil || o.runs.Covers(10)) {
			outlines = append(outlines, o)
		}
		if o, err := parseBox([]byte(text)); err == nil {
			outlines = append(outlines, o)
		}
		boxes, _, _ := parseVOC([]byte(text), func(string) int { return 0 })
		shapes, _ := new(labelMeFile).parse([]byte(text), func(string) int { return 0 }, new(int))
		withoutKeypoints(text, false)
		for _, kind := range legendFiles {
			parseLegend("", text, kind.line)
		}
		for _, o := range slices.Concat(outlines, boxes, shapes) {
			for _, r := range o.rectangles(size) {
				if !r.In(image.Rectangle{Max: size}) {
					t.Errorf("%v leaves the photo", r)
				}
			}
		}
	})
}

func TestCOCOFollowsARelativePathToOneOfTwoEqualNames(t *testing.T) {
	labels := strings.Replace(coco(annotation("car", span(0, 10))), `C:\\photos\\a.png`, "../night/a.png", 1)
	s := open(t, files{"day/a.png": blank(10), "night/a.png": blank(10), "annotations/labels.json": labels}.write(t))
	expect(t, itemNames(s.Items), "[night/a.png]")
}
