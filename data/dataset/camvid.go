package dataset

import (
	"image"

	"streetcut/data/mask"
	"streetcut/pipeline/scene"
)

// camVidVocabulary is SegNet's 11 classes and void, by value.
var camVidVocabulary = []term{
	is("sky"), is("building", "wall"), is("pole"), is("road"), is("sidewalk"), is("vegetation", "terrain"),
	is("traffic sign", "traffic light"), is("fence"), is("car", "truck", "bus"), is("person"),
	is("rider", "bicycle"), is(),
}

// readCamVid reads SegNet's values.
func readCamVid(s *Set, f *folder, candidates []candidate, _ int) {
	s.vocabulary = camVidVocabulary
	for _, t := range s.vocabulary {
		if len(t.names) > 0 {
			s.Classes = append(s.Classes, ownClass(t.names[0], false))
		}
	}
	for i, c := range candidates {
		candidates[i].truth = func(m *mapping, size image.Point) (scene.Truth, error) {
			labels, err := f.readLabels(c.masks[0], size, m, func(v mask.Value) (int, bool) { return int(v), int(v) < len(camVidVocabulary) })
			return scene.Truth{Labels: labels}, err
		}
	}
	s.admit(f, candidates)
}
