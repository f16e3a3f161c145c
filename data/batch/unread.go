package batch

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/video"
)

// Unread counts the files that are no photos, by their kind.
type Unread map[string]int

var (
	// Only the camera's own program can stitch these.
	unstitchedName = regexp.MustCompile(`^\.(360|insv)$`)
	rawName        = regexp.MustCompile(`^\.(dng|cr[23]|nef|arw|raf|orf|rw2|pef)$`)
	plainName      = regexp.MustCompile(`^\.[a-z0-9]{1,8}$`)
)

// Add counts n files of a name. What an operating system leaves behind is not counted.
func (u Unread) Add(name string, n int) {
	switch base, extension := strings.ToLower(path.Base(name)), strings.ToLower(path.Ext(name)); {
	case base == "thumbs.db" || base == "desktop.ini":
	case video.IsName(name) || unstitchedName.MatchString(extension):
		u["video"] += n
	case rawName.MatchString(extension):
		u["raw file"] += n
	case plainName.MatchString(extension):
		u[extension+" file"] += n
	default:
		u["other file"] += n
	}
}

// String returns a sentence, or "" if all were read.
func (u Unread) String() string {
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(u)) {
		kinds = append(kinds, english.Plural(u[kind], kind, kind+"s"))
	}
	if kinds == nil {
		return ""
	}
	return fmt.Sprintf("Not read: %s.", english.WordSeries(kinds, "and"))
}
