package synth

import (
	"reflect"
	"testing"
)

func TestASeedGivesOneScene(t *testing.T) {
	a := Scene(1)
	if !reflect.DeepEqual(a, Scene(1)) || reflect.DeepEqual(a.Photo, Scene(2).Photo) {
		t.Error("scenes do not follow their seeds")
	}
}

func TestTruthIsConsistent(t *testing.T) {
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, ExampleSeed} {
		example := Scene(seed)
		truth, pixels := example.Truth, map[string]int{}
		areas := make([]int, len(truth.Objects)+1)
		for i, label := range truth.Labels.Pix {
			owner := truth.Owners.Pix[i]
			if classes[label].HasInstances() != (owner != 0) || owner != 0 && truth.Objects[owner-1].Class != int(label) {
				t.Fatalf("seed %d: pixel %d has label %d and owner %d", seed, i, label, owner)
			}
			pixels[classes[label].Name]++
			areas[owner]++
		}
		for id, area := range areas {
			if area == 0 {
				t.Errorf("seed %d: object %d has no pixel", seed, id)
			}
		}
		for _, name := range []string{"road", "sidewalk", "building", "vegetation", "sky", "pole", "car", "person"} {
			if pixels[name] < 100 {
				t.Errorf("seed %d: %d pixels of %s", seed, pixels[name], name)
			}
		}
		if !example.Photo.Opaque() {
			t.Errorf("seed %d: the photo is not opaque", seed)
		}
	}
}

func BenchmarkScene(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Scene(seed)
	}
}
