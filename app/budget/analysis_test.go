package budget

import (
	"image"
	"testing"

	"streetcut/data/home"
	"streetcut/pipeline"
	"streetcut/pipeline/model"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/synth"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

func TestTheEstimateOfAnAnalysisHoldsWithASecondLook(t *testing.T) {
	const rounding = 128 << 20 // buffers come in sizes, and on huge pages
	street := sure.Get(model.Street())
	backbone, err := (&home.Home{Dir: t.TempDir(), BackboneFile: testenv.Backbone(t)}).Backbone(t.Context(), street.Tuning, nil)
	sure.OK(t, err)
	for _, size := range []image.Point{{640, 480}, {2000, 1000}} {
		photo := resample.Photo(synth.Scene(1).Photo, size.X, size.Y)
		got := allocated(func() {
			_, err = pipeline.Segmenter{Backbone: backbone, Model: street}.Analyse(t.Context(), photo)
		})
		sure.OK(t, err)
		if want := Analysis(size, len(street.Classes)); got > want+rounding || 4*got < want {
			t.Errorf("%v took %d MB in all; the estimate of its peak is %d MB", size, got>>20, want>>20)
		}
	}
}
