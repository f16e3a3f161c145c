package dataset

import (
	"image"
	"path"
	"strings"

	"streetcut/data/mask"
	"streetcut/data/photo"
	"streetcut/pipeline/scene"
)

const camVidSuffix = "annot"

// camVidVocabulary is SegNet's 11 classes and void, by value.
var camVidVocabulary = []term{
	is("sky"), is("building", "wall"), is("pole"), is("road"), is("sidewalk"), is("vegetation", "terrain"),
	is("traffic sign", "traffic light"), is("fence"), is("car", "truck", "bus"), is("person"),
	is("rider", "bicycle"), is(),
}

// readCamVid reads SPLIT/X.png with SPLITannot/X.png.
func readCamVid(s *Set, f *folder) error {
	s.vocabulary = camVidVocabulary
	for _, t := range s.vocabulary {
		if len(t.names) > 0 {
			s.Classes = append(s.Classes, ownClass(t.names[0], false))
		}
	}
	annotated := map[string]bool{}
	labels := f.filter(func(name string) bool {
		dir, ok := strings.CutSuffix(path.Dir(name), camVidSuffix)
		annotated[dir] = annotated[dir] || ok
		return ok && photo.IsName(name)
	})
	photos := f.filter(func(name string) bool { return annotated[path.Dir(name)] && photo.IsName(name) })
	s.admit(f, s.pair(photos, labels, func(photo string) candidate {
		name := f.images[path.Dir(photo)+camVidSuffix+"/"+stem(path.Base(photo))]
		return candidate{masks: []string{name}, truth: func(m *mapping, size image.Point) (scene.Truth, error) {
			labels, err := f.readLabels(name, size, m, func(v mask.Value) (int, bool) { return int(v), int(v) < len(camVidVocabulary) })
			return scene.Truth{Labels: labels}, err
		}}
	}))
	return nil
}
