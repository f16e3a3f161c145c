package dataset

import (
	"fmt"
	"image"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/synth"
)

// The generated scenes take the first seeds, training before validation.
const syntheticTrain, syntheticVal = 200, 20

func generate(s *Set) {
	s.Layout, s.Classes, s.vocabulary = Synthetic, scene.Cityscapes(), streetVocabulary()
	for seed := range uint64(syntheticTrain + syntheticVal) {
		name := fmt.Sprintf("train/street-%03d", seed)
		if seed >= syntheticTrain {
			name = fmt.Sprintf("val/street-%03d", seed)
		}
		s.Items = append(s.Items, Item{Name: name, Size: image.Pt(synth.Width, synth.Height), split: splitOf(name), load: func(m *mapping) (*image.RGBA, scene.Truth, error) {
			example := synth.Scene(seed)
			truth := example.Truth
			for i, label := range truth.Labels.Pix {
				truth.Labels.Pix[i] = m.labels[label]
			}
			for i, object := range truth.Objects {
				truth.Objects[i].Class = m.first[object.Class]
			}
			return example.Photo, truth, nil
		}})
	}
}

// Streets returns the generated training scenes for classes on a background, to which all others then belong.
func Streets(classes scene.Classes) scene.Examples {
	s := &Set{}
	generate(s)
	s.assignSplits()
	for i, t := range s.vocabulary {
		if indexOf(classes, t.names[0]) < 0 {
			s.vocabulary[i] = is(scene.Background)
		}
	}
	return s.Examples(s.Train, classes)
}
