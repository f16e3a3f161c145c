package batches

import (
	"cmp"
	"iter"
	"maps"
	"os"
	"path"
	"slices"

	"streetcut/app/engine"
	"streetcut/data/batch"
	"streetcut/data/export"
	"streetcut/data/places"
	"streetcut/pipeline/fault"
)

// Disk says where a survey's files are.
type Disk struct {
	// Locate returns where a file's Path is now.
	Locate func(string) string
	// Origin returns a file's path among the user's folders, with forward slashes.
	Origin func(batch.Photo) string
}

// foldersAbove yields those that hold a path, the nearest first.
func foldersAbove(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for below, dir := name, path.Dir(name); dir != below && yield(dir); below, dir = dir, path.Dir(dir) {
		}
	}
}

// placesOf returns the tables and tracks that hold for a path.
func (p *planner) placesOf(origin string) *places.Places {
	for dir := range foldersAbove(origin) {
		if found := p.byFolder[dir]; found != nil {
			return found
		}
	}
	return &p.everywhere
}

// readPlaces reads the files that were given as metadata. Without any, it tries those that lie among the photos.
func (p *planner) readPlaces(files []batch.Photo) error {
	var given []os.FileInfo
	var names []string
	hasPhotos := map[string]bool{}
	for _, file := range files {
		switch {
		case file.IsMetadata:
			info, err := os.Stat(p.Locate(file.Path))
			if err := cmp.Or(err, p.everywhere.ReadFile(p.Locate(file.Path))); err != nil {
				return fault.About(file.Name, err)
			}
			given = append(given, info)
		case !places.IsName(file.Name):
			names = append(names, file.Name)
			for dir := range foldersAbove(p.Origin(file)) {
				hasPhotos[dir] = true
			}
		}
	}
	for _, file := range files {
		if file.IsMetadata || !places.IsName(file.Name) {
			continue
		}
		info, _ := os.Stat(p.Locate(file.Path)) // reading says what is wrong
		switch {
		case slices.ContainsFunc(given, func(other os.FileInfo) bool { return os.SameFile(info, other) }):
		case given != nil || path.Base(file.Name) == export.SummaryName:
			p.unread.Add(file.Name, 1)
		default:
			if err := p.placesFor(file, hasPhotos).ReadFile(p.Locate(file.Path)); err != nil {
				p.unread.Add(file.Name, 1)
				p.note("%s gives no places: %v.", file.Name, engine.Blame(err))
			}
		}
	}
	p.everywhere.Settle(names)
	for _, dir := range slices.SortedFunc(maps.Keys(p.byFolder), func(a, b string) int { return depth(a) - depth(b) }) {
		p.byFolder[dir].Settle(names)
		p.byFolder[dir].Include(p.placesOf(dir))
	}
	return nil
}

func depth(dir string) int { return len(slices.Collect(foldersAbove(dir))) }

// placesFor returns those of the nearest folder that holds both a file and some photos. The names in
// one folder's table, and the times in its track, may well be another's too.
func (p *planner) placesFor(file batch.Photo, hasPhotos map[string]bool) *places.Places {
	for dir := range foldersAbove(p.Origin(file)) {
		if hasPhotos[dir] {
			p.byFolder[dir] = cmp.Or(p.byFolder[dir], &places.Places{Offset: p.everywhere.Offset})
			return p.byFolder[dir]
		}
	}
	return &p.everywhere
}

// hasPlaces reports whether any table or track has been read.
func (p *planner) hasPlaces() bool {
	return !p.everywhere.IsEmpty() || slices.ContainsFunc(slices.Collect(maps.Values(p.byFolder)), func(each *places.Places) bool { return !each.IsEmpty() })
}
