package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Validation is how the averaged weights do on the validation photos, without the CRF.
type Validation struct {
	Step   int
	Losses model.Losses
	Scores metrics.Scores
	// Best is set if mIoU + mAP is the highest so far. State.Result is then the model to keep.
	Best     bool
	Previews []Preview // of the same few photos every time
}

// Preview is a validation photo, shrunk, with its result.
type Preview struct {
	Example *scene.Example
	Result  *scene.Segmentation
}

const previews = 4

// eachValidation runs a model on every validation photo. The analysis lasts for the call.
func (r *run) eachValidation(ctx context.Context, m *model.Model,
	visit func(i int, e *scene.Example, v *view, p model.Prediction, a *pipeline.Analysis) error,
) error {
	var buffer []uint8
	for i, t := range r.validation {
		if err := cmp.Or(r.observe(Tick{}), ctx.Err()); err != nil {
			return err
		}
		var e *scene.Example
		var v *view
		var p model.Prediction
		var errs [2]error
		simd.Parallel(2, func(task int) {
			if task == 0 {
				e, errs[0] = loadSmall(t, model.ReferencePixels)
			} else if v, errs[1] = r.fetch(ctx, t, &buffer); errs[1] == nil {
				features := simd.Borrow[float32](v.Rows * v.Cols * v.Channels)
				defer simd.Return(features)
				v.widen(features, nil)
				p = m.Predict(r.format(), features, v.Rows, v.Cols, v.photo)
			}
		})
		if err := cmp.Or(errs[:]...); err != nil {
			return err
		}
		a := pipeline.NewAnalysis(e.Photo, m.Card, p)
		err := visit(i, e, v, p, a)
		a.Release()
		if err != nil {
			return err
		}
	}
	return nil
}

// loadSmall loads an example at no more than so many pixels.
func loadSmall(t recipe, pixels float64) (*scene.Example, error) {
	e, err := t.examples.Load(t.index)
	if err != nil {
		return nil, err
	}
	small := *e
	small.Photo = pipeline.Shrink(e.Photo, pixels)
	w, h := small.Photo.Rect.Dx(), small.Photo.Rect.Dy()
	small.Truth.Labels = e.Truth.Labels.Resize(w, h)
	if e.Truth.Owners.Pix != nil {
		small.Truth.Owners = e.Truth.Owners.Resize(w, h)
	}
	return &small, nil
}

// newScores gives an AP only to the classes that a model cuts into instances.
func newScores(card model.Card) *metrics.Accumulator {
	classes := slices.Clone(card.Classes)
	for label := range classes {
		if !card.Architecture().Cuts(card.Classes, label) {
			classes[label].Group = ""
		}
	}
	return metrics.New(classes)
}

func (r *run) validate(ctx context.Context) error {
	if len(r.validation) == 0 {
		return nil
	}
	event, scores := Validation{Step: r.Step}, newScores(r.Model.Card)
	losses := newObjective(r.State)
	err := r.eachValidation(ctx, r.averaged(), func(i int, e *scene.Example, v *view, p model.Prediction, a *pipeline.Analysis) error {
		var err error
		simd.Parallel(2, func(task int) {
			if task == 0 {
				losses.setView(v, rand.New(rand.NewPCG(0, 0)))
				gradient := simd.Borrow[float32](max(p.Energies.Len(), p.Similarity.Len()))
				defer simd.Return(gradient)
				losses.classLoss(p.Energies.Shape)(gradient, p.Energies.Data)
				losses.similarityLoss(p.Similarity.Shape)(gradient, p.Similarity.Data)
				return
			}
			var cut *pipeline.Cut
			if cut, err = a.Cut(a.Unary.ArgMin()); err != nil {
				err = fmt.Errorf("%w: %w", nn.ErrNotFinite, err)
				return
			}
			result := cut.Segmentation(0)
			scores.Add(result, &e.Truth)
			if i*previews >= len(event.Previews)*len(r.validation) {
				event.Previews = append(event.Previews, Preview{e, result})
			}
		})
		return err
	})
	if err != nil {
		return err
	}
	event.Losses, event.Scores = losses.mean(), scores.Scores()
	score := event.Scores.MIoU + event.Scores.MAP
	event.Best = score > r.BestScore
	r.Validated, r.BestScore = r.Step, max(score, r.BestScore)
	return r.report(event, event.Losses)
}
