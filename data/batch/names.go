package batch

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"streetcut/data/export"
)

// fold returns the same text for names that macOS or Windows take for the same.
func fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// tellFolders puts the folder's name before equal names from different folders.
func tellFolders(photos []Photo) {
	uses := map[string]int{}
	for _, p := range photos {
		uses[p.Name]++
	}
	for i, p := range photos {
		if uses[p.Name] > 1 {
			given := resolve(filepath.Join(p.Path, strings.Repeat("../", 1+strings.Count(p.Name, "/"))))
			photos[i].Name = path.Join(strings.Trim(filepath.Base(given), `/\`), p.Name)
		}
	}
}

// Name gives every photo a stem that no other has, on any disk, and that suits every format. It is the
// name without its extension. Where that collides the extension stays, and where even that does, a
// number follows.
func Name(photos []Photo) {
	name(photos, func(stem, _ string) bool { return isCOCO(stem) })
}

func isCOCO(stem string) bool { return fold(stem+export.JSONSuffix) == export.COCOName }

func name(photos []Photo, forbidden func(stem, name string) bool) {
	uses := map[string]int{}
	for _, p := range photos {
		uses[fold(withoutExtension(p.Name))]++
	}
	taken := map[string]bool{}
	take := func(p *Photo, stem string) {
		if !taken[fold(stem)] && !forbidden(stem, p.Name) {
			p.Stem, taken[fold(stem)] = stem, true
		}
	}
	for i, p := range photos {
		if stem := withoutExtension(p.Name); uses[fold(stem)] == 1 {
			take(&photos[i], stem)
		}
	}
	for i := range photos {
		p := &photos[i]
		if p.Stem == "" {
			take(p, p.Name)
		}
		for n := 2; p.Stem == ""; n++ {
			take(p, fmt.Sprintf("%s-%d", p.Name, n))
		}
	}
}

func withoutExtension(name string) string {
	if extension := path.Ext(name); extension != path.Base(name) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// finalName returns the name that a temporary file of disk.Write was to get. A killed process leaves them.
func finalName(temporary string) string { return strings.TrimRight(temporary, "0123456789") }
