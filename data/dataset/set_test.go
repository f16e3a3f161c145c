package dataset

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

func plain(n int) files {
	f := files{}
	for i := range n {
		f[fmt.Sprintf("images/%d.png", i)], f[fmt.Sprintf("masks/%d.png", i)] = blank(2), grey(0, 1)
	}
	return f
}

func TestReportCountsAndListsWhatIsSkipped(t *testing.T) {
	photo := string(content(t, "a.png", blank(3)))
	s := open(t, files{
		"image_2/a.png": blank(3), "semantic/a.png": grey(26, 26, 0), "instance/a.png": grey16(26<<8|1, 26<<8|2, 0),
		"image_2/b.png": blank(3), "semantic/b.png": grey(26, 7, 7),
		"image_2/unlabelled.png": blank(3), "semantic/alone.png": grey(7),
		"image_2/small.png": blank(2), "semantic/small.png": grey(7, 7, 7),
		"image_2/pdf.jpg": "%PDF-1.4", "semantic/pdf.png": grey(7),
		"image_2/cut.png": photo[:len(photo)-20], "semantic/cut.png": grey(7, 7, 7),
		"image_2/odd.png": blank(1), "semantic/odd.png": grey(99),
	}.write(t))
	report, err := s.Report(t.Context(), 2, nil)
	check(t, err)
	cars := report.Classes[street.Index("car")]
	expect(t, []any{report.Photos, report.Training, report.VoidPixels, cars.Photos, cars.Pixels, cars.Instances}, "[2 2 1 2 3 2]")
	expectSkipped(t, report.Skipped, map[string]string{
		"image_2/unlabelled.png": "no label", "semantic/alone.png": "no photo",
		"image_2/small.png": "the photo is 2×1, but its label in semantic/small.png is 3×1",
		"image_2/pdf.jpg":   "PDF", "image_2/cut.png": "truncated", "image_2/odd.png": "the value 99",
	})
}

func TestValidationFoldersAreNeverTrainedOn(t *testing.T) {
	f := files{}
	for name, value := range plain(2) {
		f["train/"+name], f["val/"+name], f["test/"+name] = value, value, value
	}
	dir := f.write(t)
	for path, want := range map[string]string{".": "[6 2 2]", "train": "[2 2 0]", "val": "[2 0 2]", "test": "[2 0 0]"} {
		s := open(t, dir, path)
		expect(t, []int{len(s.Items), len(s.Train), len(s.Val)}, want)
		if refused := fault.KindOf(s.Trainable()) != fault.None; refused != (path == "val" || path == "test") {
			t.Errorf("%s: refused %v", path, refused)
		}
	}
}

func TestHoldOutIsStable(t *testing.T) {
	var earlier, last []string
	held := func(n int) []string {
		s := open(t, plain(n).write(t))
		earlier = append(earlier, s.HoldOut(earlier))
		if len(s.Train)+len(s.Val) != n || len(s.Train) == 0 || len(s.Val) == 0 {
			t.Errorf("%d photos are split into %d and %d", n, len(s.Train), len(s.Val))
		}
		if slices.ContainsFunc(last, func(name string) bool { return !slices.Contains(itemNames(s.Val), name) }) {
			t.Errorf("held out %v, and of %d photos %v", last, n, itemNames(s.Val))
		}
		last = itemNames(s.Val)
		return last
	}
	for _, n := range []int{2, 3, 5, 12, 17} {
		held(n)
	}
	few, many := held(50), held(100)
	if len(many) < 4 || len(many) > 20 || slices.ContainsFunc(few, func(name string) bool { return !slices.Contains(many, name) }) {
		t.Errorf("held out %v of 50 and %v of 100", few, many)
	}
}

func TestSetsTrainOnlyWhatTheyKnow(t *testing.T) {
	boats := open(t, files{"classes.txt": "boat", "images/a.png": blank(2), "labels/a.txt": "0 0 0 .5 0 .5 1 0 1"}.write(t))
	f := plain(1)
	f["classes.txt"] = "sea\nBoat"
	classes := Classes(nil, open(t, f.write(t)), boats)
	expect(t, classList(classes), "sea, Boat*, background")
	expect(t, describe(t, boats, 0, classes), "Boat#1, background|sea")
	check(t, boats.Compatible(classes))
	if err := boats.Compatible(street); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("boats against street classes: %v", err)
	}
}

func TestClassesAreTheUnionOfTheSets(t *testing.T) {
	own := open(t, files{"classes.txt": "boat\nMotorbike\nCar", "images/a.png": blank(4), "labels/a.txt": "0 0 0 .25 0 .25 1 0 1\n1 .25 0 .5 0 .5 1 .25 1\n2 .5 0 .75 0 .75 1 .5 1"}.write(t))
	classes := Classes(nil, own, open(t, "synthetic"))
	if !slices.Equal(classes[:19], street) || classList(classes[19:]) != "boat*" {
		t.Errorf("with a street set: %v", classList(classes))
	}
	expect(t, describe(t, own, 0, classes), "boat#1, motorcycle#2, car#3, "+
		"road|sidewalk|building|wall|fence|pole|traffic light|traffic sign|vegetation|terrain|sky|person|rider|truck|bus|train|bicycle")

	added := Classes(street, own)
	expect(t, classList(added), "background, boat*, motorcycle*, car*")
	expect(t, describe(t, own, 0, added), "boat#1, motorcycle#2, car#3, background")
	if added[3] != street[13] || slices.ContainsFunc(street, func(c scene.Class) bool { return c.Color == added[1].Color }) {
		t.Errorf("the classes do not fit the street's: %v", added)
	}
}

func TestSynthetic(t *testing.T) {
	s := open(t, "synthetic")
	expect(t, []int{len(s.Train), len(s.Val)}, "[200 20]")
	example, err := s.Examples(s.Val, scene.Classes{{Name: "sky"}, {Name: "car", Group: "car"}}).Load(0)
	check(t, err)
	expect(t, slices.Compact(slices.Sorted(slices.Values(example.Truth.Labels.Pix))), "[0 1 255]")
}

func TestKeysFollowFilesAndClasses(t *testing.T) {
	dir := plain(2).write(t)
	key := func(i int, classes scene.Classes) string {
		s := open(t, dir)
		return s.Examples(s.Items, classes).Key(i)
	}
	first, second := key(0, street), key(1, street)
	if first == second || first == key(0, street[:5]) {
		t.Error("different examples share a key")
	}
	check(t, os.WriteFile(filepath.Join(dir, "masks/0.png"), content(t, "0.png", paletted(1, 0)), 0o644))
	if key(0, street) == first || key(1, street) != second {
		t.Error("keys do not follow the files")
	}
}

func TestLinkedFoldersAreFollowedOnce(t *testing.T) {
	source, dir := plain(1).write(t), t.TempDir()
	for name, target := range map[string]string{"images": source + "/images", "masks": source + "/masks", "loop": dir} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skip(err)
		}
	}
	expect(t, itemNames(open(t, dir).Items), "[images/0.png]")
}
