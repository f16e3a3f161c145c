package dataset

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"streetcut/pipeline/scene"
)

// files is a data set's content by name: text, or a picture in the format that the name says.
type files map[string]any

func content(t testing.TB, name string, value any) []byte {
	t.Helper()
	picture, ok := value.(image.Image)
	if !ok {
		return []byte(value.(string))
	}
	var b bytes.Buffer
	var err error
	if hasExtension(name, ".jpg") {
		err = jpeg.Encode(&b, picture, nil)
	} else {
		err = png.Encode(&b, picture)
	}
	check(t, err)
	return b.Bytes()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for name, value := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, content(t, name, value), 0o644))
	}
	return dir
}

func open(t *testing.T, path ...string) *Set {
	t.Helper()
	s, err := Open(filepath.Join(path...))
	check(t, err)
	return s
}

// The pictures of the tests are one row high.

func blank(width int) image.Image { return image.NewRGBA(image.Rect(0, 0, width, 1)) }

func grey(values ...uint8) *image.Gray {
	return &image.Gray{Pix: values, Stride: len(values), Rect: image.Rect(0, 0, len(values), 1)}
}

func grey16(values ...uint16) image.Image {
	picture := image.NewGray16(image.Rect(0, 0, len(values), 1))
	for x, value := range values {
		picture.SetGray16(x, 0, color.Gray16{Y: value})
	}
	return picture
}

func paletted(indices ...uint8) image.Image {
	palette := make(color.Palette, 256)
	for i := range palette {
		palette[i] = color.RGBA{uint8(255 - i), 9, uint8(i), 255}
	}
	return &image.Paletted{Pix: indices, Stride: len(indices), Rect: grey(indices...).Rect, Palette: palette}
}

// describe spells out item i's pixels: the classes that each may be, "#n" for its object, "*" for a crowd.
func describe(t *testing.T, s *Set, i int, classes scene.Classes) string {
	t.Helper()
	example, err := s.Examples(s.Items, classes).Load(i)
	check(t, err)
	truth := example.Truth
	var pixels []string
	for p, label := range truth.Labels.Pix {
		text, allowed := "void", []uint8{label}
		if label != scene.Void {
			if int(label) >= len(classes) {
				allowed = truth.Sets[int(label)-len(classes)]
			}
			var names []string
			for _, class := range allowed {
				names = append(names, classes[class].Name)
			}
			text = strings.Join(names, "|")
		}
		if truth.Owners.Pix != nil && truth.Owners.Pix[p] != 0 {
			object := truth.Objects[truth.Owners.Pix[p]-1]
			if uint8(object.Class) != allowed[0] { // −1 is Void
				t.Errorf("pixel %d is %s, but its object has class %d", p, text, object.Class)
			}
			text += fmt.Sprint("#", truth.Owners.Pix[p], map[bool]string{true: "*"}[object.Crowd])
		}
		pixels = append(pixels, text)
	}
	return strings.Join(pixels, ", ")
}

func expect(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func itemNames(items []Item) (names []string) {
	for _, item := range items {
		names = append(names, item.Name)
	}
	return names
}

// classList spells out classes, with "*" for those that have instances.
func classList(classes scene.Classes) string {
	var names []string
	for _, class := range classes {
		names = append(names, class.Name+map[bool]string{true: "*"}[class.HasInstances()])
	}
	return strings.Join(names, ", ")
}

// expectSkipped checks the skipped files, and a part of each one's reason.
func expectSkipped(t *testing.T, got []Skip, want map[string]string) {
	t.Helper()
	for _, skip := range got {
		if reason, ok := want[skip.Name]; !ok || !strings.Contains(skip.Reason, reason) {
			t.Errorf("%s is skipped as %q, want %q", skip.Name, skip.Reason, reason)
		}
	}
	if len(got) != len(want) {
		t.Errorf("skipped %v, want %v", got, want)
	}
}
