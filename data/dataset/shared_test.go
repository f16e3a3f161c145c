package dataset

import (
	"encoding/json"
	"slices"
	"testing"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
)

func TestRealSets(t *testing.T) {
	for _, c := range []struct {
		path       string
		layout     Layout
		train, val int
	}{
		{"kitti", KITTI, 137, 27}, {"kitti/train", KITTI, 137, 0}, {"kitti/val", KITTI, 0, 27}, {"labelme", KITTI, 401, 0},
		{"camvid", CamVid, 367, 51}, {"camvid/val", CamVid, 0, 51}, {"coco", COCO, 241, 0},
	} {
		s, err := Open(testenv.Shared(t, "data", c.path))
		if err != nil {
			t.Fatal(err)
		}
		if s.Layout != c.layout || len(s.Train) != c.train || len(s.Val) != c.val || len(s.Skipped) > 0 {
			t.Errorf("%s: %s with %d and %d photos, skipping %v", c.path, s.Layout, len(s.Train), len(s.Val), s.Skipped)
		}
		if _, err := s.Examples(s.Items, scene.Cityscapes()).Load(0); err != nil {
			t.Error(err)
		}
	}
}

func TestCOCOMasksAgreeWithPycocotools(t *testing.T) {
	const photos = 40
	s, err := Open(testenv.Shared(t, "data/coco"))
	if err != nil {
		t.Fatal(err)
	}
	var areas []int
	if err := json.Unmarshal(testenv.Python(t, `
import contextlib, sys
from pycocotools.coco import COCO
with contextlib.redirect_stdout(sys.stderr):
    coco = COCO(sys.argv[1])
images = sorted(coco.imgs.values(), key=lambda image: image["file_name"])
masks = lambda image: [coco.annToMask(a).astype(int) for a in coco.imgToAnns[image["id"]]]
print([int((sum(masks(image)) > 0).sum()) for image in images[:40]])
`, testenv.Shared(t, "data/coco/instances.json")), &areas); err != nil {
		t.Fatal(err)
	}
	examples := s.Examples(s.Items[:photos], s.Classes)
	for i, want := range areas {
		example, err := examples.Load(i)
		if err != nil {
			t.Fatal(err)
		}
		got := len(slices.DeleteFunc(example.Truth.Owners.Pix, func(owner uint16) bool { return owner == 0 }))
		if max(got-want, want-got) > want/100 {
			t.Errorf("%s: objects cover %d pixels, want %d", example.Name, got, want)
		}
	}
}
