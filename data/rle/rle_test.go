package rle

import (
	"slices"
	"testing"
)

func TestCompressedForm(t *testing.T) {
	// The text is what pycocotools.mask.frPyObjects makes of these counts.
	counts, text := Counts{0, 1000, 15, 16, 40000, 3, 8966}, "0Xo0?XQOaQW1CVfQO"
	if got := counts.String(); got != text {
		t.Errorf("got %q, want %q", got, text)
	}
	got, err := Parse(text)
	if err != nil || !slices.Equal(got, counts) || !got.Covers(50000) || got.Covers(50001) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("0Xo0?")
	f.Fuzz(func(t *testing.T, text string) {
		counts, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(counts.String()); err != nil || !slices.Equal(again, counts) {
			t.Errorf("%v came back as %v, %v", counts, again, err)
		}
	})
}
