package batch

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func stems(photos []Photo) (list []string) {
	for _, p := range photos {
		list = append(list, p.Stem)
	}
	return list
}

func TestTheExtensionStaysOnlyOnACollision(t *testing.T) {
	for names, want := range map[string]string{
		"a.jpg b.png sub/a.png":  "a b sub/a",
		"a.jpg a.png":            "a.jpg a.png",
		"A.jpg a.png a.JPG":      "A.jpg a.png a.JPG-2",
		"a.jpg a.png a.jpg.png":  "a.jpg-2 a.png a.jpg",
		"\u00e9.jpg e\u0301.png": "\u00e9.jpg e\u0301.png",
		".jpg plain coco.jpg":    ".jpg plain coco.jpg",
	} {
		var photos []Photo
		for name := range strings.FieldsSeq(names) {
			photos = append(photos, Photo{Name: name})
		}
		Name(photos)
		if strings.Join(stems(photos), " ") != want {
			t.Errorf("%s: got %q, want %s", names, stems(photos), want)
		}
	}
}

func TestNoTwoStemsAreAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var photos []Photo
		for _, name := range rapid.SliceOf(rapid.StringMatching(`([dD]/)?[aA](\.jpg|\.JPG|\.png|-2){0,3}`)).Draw(t, "names") {
			photos = append(photos, Photo{Name: name})
		}
		Name(photos)
		seen := map[string]bool{"": true}
		for _, stem := range stems(photos) {
			if seen[strings.ToLower(stem)] {
				t.Fatalf("%q twice in %q", stem, stems(photos))
			}
			seen[strings.ToLower(stem)] = true
		}
	})
}
