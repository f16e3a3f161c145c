package batch

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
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

// Name gives every photo a name and a stem that no other has. The stem suits every disk and format. It is the
// name without its extension. Where that collides the extension stays, and where even that does, a
// number follows.
func Name(photos []Photo) {
	taken, portables := map[string]bool{}, make([]Photo, len(photos))
	for _, p := range photos {
		taken[p.Name] = false
	}
	for i, p := range photos {
		for n := 2; taken[photos[i].Name]; n++ {
			other := fmt.Sprintf("%s (%d)%s", withoutExtension(p.Name), n, path.Ext(p.Name))
			if _, exists := taken[other]; !exists {
				photos[i].Name = other
			}
		}
		taken[photos[i].Name], portables[i].Name = true, portable(photos[i].Name)
	}
	name(portables, func(stem, _ string) bool { return isCOCO(stem) })
	for i := range photos {
		photos[i].Stem = portables[i].Stem
	}
}

var (
	notOnWindows = regexp.MustCompile(`(?i)[<>"|?*]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|[. ]$`)
	likeAResult  = regexp.MustCompile(`(?i)\.(csv|json|geojson|png|jpg|txt)$`)
)

// portable returns a path that any disk takes with a result's suffix, and none of whose folders is named like a result.
func portable(name string) string {
	const longest = 200 // bytes
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if len(part) > longest {
			part = strings.ToValidUTF8(part[:longest], "")
		}
		parts[i] = notOnWindows.ReplaceAllString(part, "${1}_$2")
		if i < len(parts)-1 && likeAResult.MatchString(part) {
			parts[i] += "_"
		}
	}
	return strings.Join(parts, "/")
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
