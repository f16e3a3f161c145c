package edit

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"streetcut/pipeline/sam"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv/sure"
)

func filled(box image.Rectangle) sam.Field {
	return sam.Field{Rectangle: box, Logits: slices.Repeat([]float32{1}, box.Dx()*box.Dy())}
}

func areas(s *State) (text string) {
	for _, i := range s.Instances {
		text += fmt.Sprintf("%s#%d:%d ", s.Classes[i.Class].Name, i.ID, i.Area)
	}
	return text
}

var pets = scene.Classes{{Name: scene.Background}, {Name: "dog", Group: "dog"}, {Name: "collar", Group: "collar"}, {Name: "grass"}}

func TestAPlacedMaskReplacesTheSameObjectAndSparesOthers(t *testing.T) {
	place := func(s *State, class, left, right int) *State {
		return sure.Get(s.Place(filled(image.Rect(left, 0, right, 1)), class, nil))
	}
	s := Blank(image.Pt(100, 1), pets)
	for _, c := range []struct {
		class, left, right int
		want               string
	}{
		{2, 10, 14, "collar#1:4 "},
		{1, 0, 40, "collar#1:4 dog#2:36 "},           // the collar stays on top
		{1, 2, 42, "collar#1:4 dog#3:36 "},           // the same dog again leaves no sliver
		{1, 38, 60, "collar#1:4 dog#3:32 dog#4:22 "}, // a neighbour takes only what it covers
		{3, 0, 100, "collar#1:4 dog#3:32 dog#4:22 "},
	} {
		if s = place(s, c.class, c.left, c.right); areas(s) != c.want {
			t.Fatalf("got %s, want %s", areas(s), c.want)
		}
	}
	if s.Labels.Pix[0] != 3 || s.Marks.Pix[0] != ByClick {
		t.Errorf("the grass is %v", s.Labels.Pix)
	}
	if _, err := s.Place(sam.Field{}, 1, nil); err == nil {
		t.Error("an empty mask was placed")
	}

	if kept := place(s, 3, 37, 61); areas(kept) != areas(s) {
		t.Errorf("grass has left %s", areas(kept))
	}
	if spotted := place(place(Blank(image.Pt(100, 1), pets), 3, 5, 8), 1, 0, 40); areas(spotted) != "dog#1:37 " {
		t.Errorf("with a spot of grass on it, there is %s", areas(spotted))
	}

	unowned := s.draft()
	unowned.Labels.Pix[99] = 1
	if same := unowned.Translate(pets, []int{0, 1, 2, 3}); areas(same) != areas(s) || same.Labels.Pix[99] != 0 {
		t.Errorf("a pixel of no instance has given %s", areas(same))
	}

	erased := sure.Get(s.Erase(t.Context(), nil, Stroke{Points: []image.Point{{12, 0}}, Radius: 3}))
	if areas(erased) != "dog#3:29 dog#4:22 " || erased.Labels.Pix[12] != 0 {
		t.Errorf("the eraser has left %s", areas(erased))
	}

	// The dog goes, the collar loses its instances, and the grass gains them.
	next := s.Translate(scene.Classes{pets[0], {Name: "lawn", Group: "lawn"}, {Name: "collar"}}, []int{0, -1, 2, 1})
	if areas(next) != "lawn#5:2 lawn#6:40 " || next.Labels.Pix[11] != 2 || next.Labels.Pix[20] != 0 {
		t.Errorf("in other classes it is %s, %v", areas(next), next.Labels.Pix)
	}
}
