// Package pipeline turns a photo into its classes and instances:
//
//	photo ─ backbone ─┬─ context module ── class scores ── dense CRF ─────── classes
//	                  │                                       │ object pixels
//	                  └─ ncuts module ──── similarity ──── normalized cut ── instances
//
// It and the packages below it only compute: they know no HTTP, SQL or file name.
package pipeline

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// WorkingPixels is the most pixels that a photo is solved at. A larger one gets its masks by
// edge-aware upsampling.
const WorkingPixels = 2048 * 1024

// Segmenter is a model on a backbone that has its tuning. It is safe for concurrent use.
type Segmenter struct {
	Backbone *backbone.Backbone
	Model    *model.Model
}

// Segment runs the whole pipeline: the non-convex QP with the model's kernels, and the cut.
// It looks for the given number of instances, or for as many as the spectrum shows if that is 0.
func (s Segmenter) Segment(ctx context.Context, photo *image.RGBA, instances int) (*scene.Segmentation, error) {
	a, err := s.Analyse(ctx, photo)
	if err != nil {
		return nil, err
	}
	defer a.Release()
	cut, err := a.Solve(ctx, a.Kernels())
	if err != nil {
		return nil, err
	}
	return Enlarge(cut.Segmentation(instances), a.Photo, photo), nil
}

// Analysis is what the networks make of a photo: all that the CRF and the cut need.
// It is safe for concurrent use.
type Analysis struct {
	Photo      *image.RGBA   // at the working size
	Unary      *scene.Scores // negated logits, at the working size
	Card       model.Card
	Projection scene.Projection

	prediction model.Prediction
}

// Analyse runs the backbone and the two modules.
func (s Segmenter) Analyse(ctx context.Context, photo *image.RGBA) (*Analysis, error) {
	if err := s.Model.RunsOn(s.Backbone.Spec); err != nil {
		return nil, err
	}
	photo = Working(photo)
	rows, cols := s.Model.Grid(photo.Rect.Size())
	p, err := s.predict(ctx, photo, rows, cols)
	if err == nil && s.Model.SecondLook > 0 && s.Model.Architecture().Stacks {
		p, err = s.lookCloser(ctx, photo, p)
	}
	if err != nil {
		return nil, err
	}
	return NewAnalysis(photo, s.Model.Card, p), nil
}

// predict resizes a photo to a grid of patches, and runs the networks on it.
func (s Segmenter) predict(ctx context.Context, photo *image.RGBA, rows, cols int) (model.Prediction, error) {
	features, err := s.Backbone.Features(ctx, photo, rows, cols)
	defer features.Release()
	if err != nil {
		return model.Prediction{}, err
	}
	wide := simd.Borrow[float32](len(features.Data))
	defer simd.Return(wide)
	simd.Ranges(len(wide), 1<<18, func(from, to int) { simd.Widen(wide[from:to], features.Data[from:]) })
	return s.Model.Predict(s.Backbone.Precision.Reduced(), wide, rows, cols, photo), nil
}

// Working returns the photo at no more than WorkingPixels.
func Working(photo *image.RGBA) *image.RGBA { return Shrink(photo, WorkingPixels) }

// WorkingSize returns the size that Working gives a photo.
func WorkingSize(photo image.Point) image.Point {
	return image.Pt(Fit(photo.X, photo.Y, WorkingPixels))
}

// Shrink returns the photo at no more than the given pixels.
func Shrink(photo *image.RGBA, pixels float64) *image.RGBA {
	w, h := Fit(photo.Rect.Dx(), photo.Rect.Dy(), pixels)
	return resample.Photo(photo, w, h)
}

// Fit returns a width and a height of the same aspect with no more than the given pixels.
func Fit(w, h int, pixels float64) (int, int) {
	scale := min(1, math.Sqrt(pixels/float64(w*h)))
	return max(1, int(float64(w)*scale)), max(1, int(float64(h)*scale))
}

// NewAnalysis takes over a prediction for a photo at its working size.
func NewAnalysis(photo *image.RGBA, card model.Card, p model.Prediction) *Analysis {
	e := p.Energies
	unary := resample.Scores(e.Data, e.W, e.H, e.C, len(card.Classes), photo.Rect.Dx(), photo.Rect.Dy())
	return &Analysis{Photo: photo, Unary: unary, Card: card, prediction: p}
}

// Bytes returns the memory that the analysis holds.
func (a *Analysis) Bytes() int {
	return len(a.Photo.Pix) + 4*(len(a.Unary.Data)+len(a.prediction.Energies.Data)+len(a.prediction.Similarity.Data))
}

// Release lets the analysis's memory be used again. Calling it is optional.
func (a *Analysis) Release() {
	a.Unary.Release()
	a.prediction.Release()
}

// Kernels returns the model's CRF settings, scaled to the working size.
func (a *Analysis) Kernels() filter.Kernels {
	return KernelsFor(a.Card, a.Photo.Rect.Size(), a.Projection)
}

// Solve labels the pixels by the non-convex QP, and prepares the cut of that labelling.
func (a *Analysis) Solve(ctx context.Context, kernels filter.Kernels) (*Cut, error) {
	k := filter.New(a.Photo, kernels)
	defer k.Release()
	result, err := crf.Solve(ctx, crf.Problem{Unary: a.Unary, Filter: k}, crf.Method{}, nil)
	if err != nil {
		return nil, err
	}
	return a.Cut(result.Labels)
}
