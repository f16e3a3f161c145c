package dataset

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

func coloured(colours ...color.NRGBA) image.Image {
	picture := image.NewNRGBA(image.Rect(0, 0, len(colours), 1))
	for x, c := range colours {
		picture.SetNRGBA(x, 0, c)
	}
	return picture
}

var black, pink, cyan = color.NRGBA{A: 255}, color.NRGBA{250, 50, 83, 255}, color.NRGBA{51, 221, 255, 255}

func TestTheUsualExports(t *testing.T) {
	const three, numbered = "background, car, person", "background, class 1, class 2"
	const colourList = "0 0 0 background\n250 50 83 car\n51 221 255 person\n"
	photo, ids, colours := blank(3), grey(0, 1, 2), coloured(black, pink, cyan)
	shape := func(label string, from int, more string) string {
		return fmt.Sprintf(`{"label": %q, "points": [[%d, 0], [%d, 0], [%[3]d, 1], [%[2]d, 1]]%[4]s}`, label, from, from+1, more)
	}
	for name, c := range map[string]struct {
		files        files
		pixels, note string
	}{
		"CVAT's KITTI": {files{
			"default/image_2/a.png": photo, "default/semantic/a.png": ids, "default/semantic_rgb/a.png": colours,
			"default/instance/a.png": grey16(0, 257, 512), "label_colors.txt": colourList,
		}, "background, car#1, person", ""},
		"CVAT's Cityscapes": {files{
			"imgsFine/leftImg8bit/default/a_leftImg8bit.png": photo, "gtFine/default/a_gtFine_labelIds.png": ids,
			"gtFine/default/a_gtFine_instanceIds.png": grey16(0, 1001, 2), "label_colors.txt": colourList,
		}, "background, car#1, person", ""},
		"CVAT's CamVid": {files{"default/a.jpg": photo, "defaultannot/a.png": colours, "label_colors.txt": colourList}, three, ""},
		"CVAT's masks": {files{
			"JPEGImages/a.jpg": photo, "SegmentationClass/a.png": colours, "SegmentationObject/a.png": coloured(black, cyan, pink),
			"labelmap.txt": "# label:color_rgb:parts:actions\nperson:51,221,255::\nbackground:0,0,0::\ncar:250,50,83::\n",
		}, "background, car#1, person#2", ""},
		"Pascal VOC":            {files{"JPEGImages/a.jpg": photo, "SegmentationClass/a.png": paletted(0, 7, 255)}, "background, car, void", "those of Pascal VOC"},
		"Roboflow":              {files{"train/a.rf.1.jpg": photo, "train/a.rf.1_mask.png": ids, "train/_classes.csv": "Pixel Value, Class\n0, background\n1, car\n2, person"}, three, ""},
		"mmsegmentation":        {files{"img_dir/train/a.jpg": photo, "ann_dir/train/a.png": ids}, numbered, ""},
		"folders with a prefix": {files{"Train_Images/A.JPG": photo, "train_masks/a_mask.png": ids}, numbered, ""},
		"Carvana":               {files{"train/a.jpg": photo, "train_masks/a_mask.png": ids}, numbered, ""},
		"accents":               {files{"photos/cafe\u0301.jpg": photo, "GT/caf\u00e9.png": ids}, numbered, ""},
		"spread greys":          {files{"images/a.jpg": photo, "masks/a.png": grey(0, 128, 255), "classes.txt": "background\ncar\nperson"}, three, "in order"},
		"an unlisted colour":    {files{"images/a.jpg": photo, "masks/a.png": colours, "label_colors.txt": "0 0 0 background\n250 50 83 car"}, "background, car, void", "#33ddff"},
		"only alpha":            {files{"images/a.jpg": photo, "masks/a.png": coloured(color.NRGBA{}, black, black), "classes.txt": "background\ncar"}, "background, car, car", ""},
		"two Cityscapes zips": {files{
			"leftImg8bit_trainvaltest/leftImg8bit/train/ulm/a_leftImg8bit.png": photo, "gtFine_trainvaltest/gtFine/train/ulm/a_gtFine_labelIds.png": grey(7, 26, 24),
		}, "road, car, person", ""},
		"a stray list":        {files{"image_2/a.png": photo, "semantic/a.png": grey(7, 26, 24), "devkit/classes.txt": "Car\nVan"}, "road, car, person", "does not list"},
		"white of three":      {files{"images/a.jpg": photo, "masks/a.png": grey(0, 255, 0), "classes.txt": "__ignore__\n_background_\ncar\nperson"}, "_background_, car, _background_", "in order"},
		"a prefix":            {files{"images/img_1.jpg": photo, "masks/mask_1.png": ids}, numbered, ""},
		"YOLO with a preview": {files{"images/a.png": blank(1), "images/b.png": blank(1), "labels/a.txt": "", "labels/b.txt": "", "annotations/a.png": blank(1)}, "background", ""},
		"a palette in another order": {files{
			"JPEGImages/a.jpg": photo, "labelmap.txt": "background:0,0,0::\nperson:51,221,255::\ncar:250,50,83::",
			"SegmentationClass/a.png": &image.Paletted{Pix: []uint8{0, 1, 2}, Stride: 3, Rect: ids.Rect, Palette: color.Palette{black, pink, cyan}},
		}, three, ""},
		"blank label ids": {files{"image_2/a.png": photo, "semantic/a.png": grey(0, 0, 0)}, "void, void, void", ""},
		"labelme": {files{"a.jpg": blank(4), "a.json": `{"shapes": [` + strings.Join([]string{
			shape("car", 0, `, "group_id": 1`), shape("car", 1, `, "group_id": null`), shape("car", 2, `, "group_id": 1`), shape("__ignore__", 3, ""), shape("kerb", 0, `, "shape_type": "line"`),
		}, ",") + `]}`}, "car#1, car#2, car#1, void", "1 shape is ignored"},
		"CVAT's brush": {files{"images/a.png": blank(10), "a.json": coco(
			annotation("car", `{"counts": [0, 9, 1]}, "iscrowd": 1, "attributes": {}`), annotation("person", span(9, 10)),
		)}, strings.Repeat("car#1, ", 9) + "person#2", "1 mask as a crowd"},
		"COCO in another case": {files{"A.PNG": blank(10), "a.json": coco(annotation("car", span(0, 10)))}, strings.Repeat("car#1, ", 9) + "car#1", ""},
		"YOLO without a file":  {files{"images/a.png": blank(1), "images/b.png": blank(1), "labels/b.txt": "0 0 0 1 0 1 1"}, "background", "1 photo has no file"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, c.files.write(t))
			expect(t, describe(t, s, 0, s.Classes), c.pixels)
			expectSkipped(t, s.Skipped, nil)
			if notes := strings.Join(s.Notes, " "); !strings.Contains(notes, c.note) || (notes == "") != (c.note == "") {
				t.Errorf("the notes are %q", s.Notes)
			}
			if i := s.Classes.Index("car"); c.files["label_colors.txt"] != nil && s.Classes[i].Color != [3]uint8{250, 50, 83} {
				t.Errorf("a car is %v", s.Classes[i].Color)
			}
		})
	}
}

func TestPosesAreBoxes(t *testing.T) {
	for _, f := range []files{
		{"labels/a.txt": "0 .5 .5 1 1 .2 .2 2.000000 .9 .9 0"},
		{"labels/a.txt": "0 .5 .5 1 1 .2 .2 .9 .9", "data.yaml": "names: [person]\nkpt_shape: [2, 2]"},
	} {
		f["images/a.png"] = blank(2)
		s := open(t, f.write(t))
		expect(t, []int{len(s.Items), len(s.Boxed), len(s.Notes)}, "[0 1 1]")
	}
}

func TestASetsOwnSplits(t *testing.T) {
	const all = "[[images/x/0.png] [images/y/1.png] [images/z/2.png]]"
	for name, c := range map[string]struct {
		more files
		want string
	}{
		"folders":       {files{"data.yaml": "names: [a]\ntrain: /content/set/images/x\nval: ../images/y\ntest: [images\\z]"}, all},
		"lists":         {files{"data.yaml": "names: [a]\ntrain: a.txt\nval: b.txt\ntest: c.txt", "a.txt": "./images/x/0.png", "b.txt": "C:\\set\\images\\y\\1.png\r\n", "c.txt": "2"}, all},
		"without YAML":  {files{"ImageSets/Segmentation/val.txt": "1\n", "test.txt": "images/z/2.png labels/z/2.png"}, all},
		"without names": {files{"data.yaml": "train: /a/x\nval: /a/y\ntest: /a/z"}, all},
		"one for both":  {files{"data.yaml": "names: [a]\ntrain: images\nval: images"}, "[[images/x/0.png images/y/1.png images/z/2.png] [] []]"},
	} {
		for i, folder := range "xyz" {
			c.more[fmt.Sprintf("images/%c/%d.png", folder, i)], c.more[fmt.Sprintf("labels/%c/%d.txt", folder, i)] = blank(1), "0 0 0 1 0 1 1"
		}
		s := open(t, c.more.write(t))
		t.Run(name, func(t *testing.T) {
			expect(t, [][]string{itemNames(s.Train), itemNames(s.Val), itemNames(s.Test)}, c.want)
		})
	}
	for file, want := range map[string]string{"annotations_valid.json": "[0 1 0]", "test-set.json": "[0 0 1]", "trainval.json": "[1 0 0]", "interval.json": "[1 0 0]"} {
		s := open(t, files{"a.png": blank(10), file: coco()}.write(t))
		expect(t, []int{len(s.Train), len(s.Val), len(s.Test)}, want)
	}
	for _, f := range []files{
		{"images/a.png": blank(1), "masks/a.png": grey(1), "val_images/b.png": blank(1), "val_masks/b.png": grey(1)},
		{"a.png": blank(10), "b.png": blank(10), "all.json": coco(), "train.json": strings.ReplaceAll(coco(), "a.png", "b.png"), "val.json": coco()},
		{
			"JPEGImages/a.png": blank(1), "SegmentationClass/a.png": grey(1), "JPEGImages/b.png": blank(1), "SegmentationClass/b.png": grey(1),
			"ImageSets/Main/val.txt": "a", "ImageSets/Segmentation/val.txt": "b",
		},
	} {
		s := open(t, f.write(t))
		expect(t, []int{len(s.Train), len(s.Val)}, "[1 1]")
	}
	sure.Refused(t, open(t, files{"test/images/a.png": blank(1), "test/masks/a.png": grey(1)}.write(t)).Trainable(), "never trained on")
}

// ramps returns a mask whose rows go from one level to another, over and over.
func ramps(levels ...uint8) image.Image {
	return grey(bytes.Repeat(levels, 12)...)
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for says, f := range map[string]files{
		"classes.txt is not UTF-8":  {"images/a.png": blank(1), "labels/a.txt": "", "classes.txt": "\xc6\xfb\xb3\xb5\n\xd0\xd0\xc8\xcb"},
		"a.json: it is not UTF-8":   {"a.png": blank(10), "a.json": strings.ReplaceAll(coco(), "tie", "\xc6\xfb")},
		"a.json: the file is empty": {"a.png": blank(10), "a.json": ""},
		"EXIF rotation":             {"a.png": image.NewGray(image.Rect(0, 0, 1, 10)), "a.json": coco()},
		"no label":                  {"train/images/a.png": blank(1), "val/masks/a.png": grey(1)},
		"anti-aliased":              {"images/a.png": blank(144), "masks/a.png": ramps(0, 0, 0, 0, 30, 60, 90, 90, 90, 90, 90, 90)},
		"black and transparent":     {"images/a.png": blank(3), "masks/a.png": coloured(color.NRGBA{}, black, pink)},
	} {
		_, err := Open(f.write(t))
		sure.Refused(t, err, says)
	}
}

func TestASoftMaskHasTwoClasses(t *testing.T) {
	levels := append(make([]uint8, 30), 20, 100, 160, 240)
	levels = append(levels, bytes.Repeat([]uint8{255}, 30)...)
	s := open(t, files{"images/a.png": blank(12 * 64), "masks/a.png": ramps(levels...)}.write(t))
	report := sure.Get(s.Report(t.Context(), 1, nil))
	expect(t, []any{len(report.Classes), report.Classes[1].Pixels, len(report.Notes)}, "[2 384 1]")
}

func TestAZipsOldCodePage(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, value := range (files{"caf\x82.png": blank(10), "a.json": strings.ReplaceAll(coco(), "a.png", "café.png")}) {
		sure.Get(sure.Get(archive.CreateHeader(&zip.FileHeader{Name: name, NonUTF8: true})).Write(content(t, name, value)))
	}
	check(t, archive.Close())
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "a.zip"), data.Bytes(), 0o644))
	check(t, Unpack(t.Context(), filepath.Join(dir, "a.zip"), filepath.Join(dir, "set"), nil))
	expect(t, itemNames(open(t, dir, "set").Items), "[café.png]")
}

func TestOnlyWhatASetLabelsIsScored(t *testing.T) {
	s := open(t, files{"a.png": blank(10), "a.json": coco(annotation("car", span(0, 4)))}.write(t))
	example := sure.Get(s.Examples(s.Items, street).Load(0))
	const road, wall, sky, car = 0, 3, 10, 13
	scores := metrics.New(street)
	scores.Add(&scene.Segmentation{Labels: scene.LabelMap{W: 10, H: 1, Pix: []uint8{car, car, sky, sky, sky, sky, wall, wall, road, road}}}, &example.Truth)
	expect(t, []any{scores.Scores().MIoU, scores.Scores().IoU}, "[0.5 map[car:0.5]]")
}
