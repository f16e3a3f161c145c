package dataset

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"streetcut/pipeline/fault"
)

// textSets have every kind of text file. The first name of each is the one that is varied.
var textSets = []struct {
	name, text string
	others     files
}{
	{"a.json", strings.ReplaceAll(coco(annotation("person", span(0, 2)), annotation("car", `{"counts": "514"}`)), "\r", ""), nil},
	{"labels/a.txt", "1 0 0 .5 0 .5 1 0 1\n0 .5 0 1 0 1 1 .5 1\n", files{"classes.txt": "boat\nbuoy"}},
	{"classes.txt", "boat\nbouée\n", files{"labels/a.txt": "1 0 0 .5 0 .5 1 0 1"}},
	{"data.yaml", "names:\n  0: sea\n  1: bouée\n", files{"masks/a.png": grey(0, 1, 0, 0, 0, 0, 0, 0, 0, 0)}},
	{classesFile, "[{\"name\": \"sea\"},\n{\"name\": \"bouée\", \"group\": \"a\"}]\n", files{
		"masks/a.png": grey(0, 1, 0, 0, 0, 0, 0, 0, 0, 0), "instances/a.png": grey(0, 1, 0, 0, 0, 0, 0, 0, 0, 0),
	}},
}

func writeTextSet(t testing.TB, i int, text string) string {
	f := files{"images/a.png": blank(10), textSets[i].name: text}
	maps.Copy(f, textSets[i].others)
	return f.write(t)
}

func readTextSet(t *testing.T, i int, text string) string {
	s := open(t, writeTextSet(t, i, text))
	return classList(s.Classes) + ": " + describe(t, s, 0, s.Classes)
}

func TestTextReadsTheSameHoweverItWasSaved(t *testing.T) {
	for i, set := range textSets {
		crlf := strings.ReplaceAll(set.text, "\n", "\r\n")
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		check(t, err)
		for _, saved := range []string{crlf, "\ufeff" + set.text, "\ufeff" + crlf, utf16, strings.TrimSpace(set.text), strings.ReplaceAll(set.text, "\n", "\r")} {
			expect(t, readTextSet(t, i, saved), readTextSet(t, i, set.text))
		}
	}
}

func TestNumbersAndNamesAsOtherToolsWriteThem(t *testing.T) {
	for i, spelling := range []*strings.Replacer{
		strings.NewReplacer(`"image_id": 7`, `"image_id": 7.0`, `"width": 10`, `"width": "10"`, `"name": "car"`, `"name": " car "`,
			span(0, 2), `["0", 0, "2.0", 0, 2, 1, 0, 1]`, `"514"`, `[5.0, "1", 4]`),
		strings.NewReplacer("\n0 ", "\n0.0 "),
		strings.NewReplacer("é", "e\u0301", "boat", "boat\x00"),
		strings.NewReplacer("0:", "'0':", "1:", `"1":`),
	} {
		expect(t, readTextSet(t, i, spelling.Replace(textSets[i].text)), readTextSet(t, i, textSets[i].text))
	}
}

func FuzzTextFiles(f *testing.F) {
	var dirs []string
	for i, set := range textSets {
		dirs = append(dirs, writeTextSet(f, i, ""))
		f.Add(uint8(i), set.text)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		i := int(which) % len(textSets)
		check(t, os.WriteFile(filepath.Join(dirs[i], textSets[i].name), []byte(text), 0o644))
		s, err := Open(dirs[i])
		if err == nil {
			_, err = s.Examples(s.Items, s.Classes).Load(0)
		}
		if err != nil && fault.KindOf(err) == fault.None {
			t.Errorf("%v is no fault", err)
		}
	})
}
