package dataset

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// lists finds the photos that a set's own lists of splits name.
type lists struct {
	folder *folder
	byName map[string][]*Item // by the folded stem of the base name
	items  []*Item
}

// followLists gives the photos the splits that the set states: in its YAML file, or else in train.txt,
// val.txt and test.txt. A photo that is in several is kept from training.
func (s *Set) followLists(f *folder) error {
	l := lists{folder: f, byName: map[string][]*Item{}}
	for _, items := range [][]Item{s.Items, s.Boxed} {
		for i := range items {
			name := fold(stem(path.Base(items[i].Name)))
			l.items, l.byName[name] = append(l.items, &items[i]), append(l.byName[name], &items[i])
		}
	}
	settings, _ := f.settings() // a layout that needs it has said what is wrong
	stated := map[split]paths{trainSplit: settings.Train, valSplit: settings.Val, testSplit: settings.Test}
	if len(settings.Train)+len(settings.Val) == 0 {
		stated = map[split]paths{
			trainSplit: s.ownLists(f, "train.txt"), testSplit: s.ownLists(f, "test.txt"),
			valSplit: s.ownLists(f, "val.txt", "valid.txt", "validation.txt"),
		}
	}
	var training map[*Item]bool
	for _, part := range []split{trainSplit, testSplit, valSplit} {
		named, err := l.named(stated[part])
		if err != nil {
			return err
		}
		if part == trainSplit {
			training = named
		} else if len(training) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(training)), func(item *Item) bool { return !named[item] }) {
			s.note("%s also has all the training photos, so it is no split of its own.", stated[part][0])
			continue
		} else if len(named) == 0 && len(stated[part]) > 0 && settings.file != "" {
			s.note("%s names %s, where there is no labelled photo.", settings.file, stated[part][0])
		}
		for item := range named {
			item.split = cmp.Or(part, f.split("")) // a set that is itself called val is never trained on
		}
	}
	return nil
}

// ownLists returns the files of some names. Of Pascal VOC's lists for several tasks, it keeps those for the labels that are read.
func (s *Set) ownLists(f *folder, names ...string) paths {
	task := "imagesets/main/"
	if len(s.Items) > 0 && slices.ContainsFunc(f.files, func(name string) bool { return strings.Contains(fold(name), "imagesets/segmentation/") }) {
		task = "imagesets/segmentation/"
	}
	otherTask := regexp.MustCompile(`imagesets/(main|segmentation|layout|action)/`)
	return slices.DeleteFunc(f.named(names...), func(name string) bool { return cmp.Or(otherTask.FindString(fold(name)), task) != task })
}

// named returns the photos in some folders, and in some files that list one a line.
func (l lists) named(sources paths) (map[*Item]bool, error) {
	named := map[*Item]bool{}
	for _, source := range sources {
		parts := partsOf(source)
		found := l.inFolder(parts)
		if hasExtension(source, ".txt") {
			var err error
			if found, err = l.inFile(parts); err != nil {
				return nil, err
			}
		}
		for _, item := range found {
			named[item] = true
		}
	}
	return named, nil
}

// partsOf splits a path as any system writes it.
func partsOf(name string) []string {
	parts := strings.FieldsFunc(fold(name), func(r rune) bool { return r == '/' || r == '\\' })
	return slices.DeleteFunc(parts, func(part string) bool { return part == "." || part == ".." })
}

// inFolder goes by the end of the path, as its start is often that of another machine.
func (l lists) inFolder(parts []string) []*Item {
	for whole := len(parts); len(parts) > 0; parts = parts[1:] {
		if whole > 1 && slices.Equal(parts, []string{"images"}) { // which would be every split
			break
		}
		folder := "/" + path.Join(parts...) + "/"
		found := slices.DeleteFunc(slices.Clone(l.items), func(item *Item) bool { return !strings.Contains("/"+fold(item.Name), folder) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (l lists) inFile(parts []string) (found []*Item, _ error) {
	files := endingLike(l.folder.named(parts[len(parts)-1]), parts, partsOf)
	if len(files) == 0 {
		return nil, nil
	}
	text, err := l.folder.text(files[0])
	for _, line := range lines(string(text)) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ") // CamVid's lists have the label after the photo
		for _, entry := range []string{strings.TrimSpace(line), stem(strings.TrimSpace(line)), stem(first)} {
			if wanted := partsOf(entry); len(wanted) > 0 && l.byName[wanted[len(wanted)-1]] != nil {
				items := endingLike(l.byName[wanted[len(wanted)-1]], wanted, func(item *Item) []string { return partsOf(stem(item.Name)) })
				if len(items) == 1 { // or else the line does not say which is meant
					found = append(found, items[0])
				}
				break
			}
		}
	}
	return found, err
}

// endingLike returns those whose paths end most like the wanted one.
func endingLike[T any](all []T, wanted []string, parts func(T) []string) (best []T) {
	most := 0
	for _, each := range all {
		n := commonSuffix(parts(each), wanted)
		if n > most {
			most, best = n, nil
		}
		if n == most {
			best = append(best, each)
		}
	}
	return best
}

func commonSuffix(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
