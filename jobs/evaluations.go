package jobs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"streetcut/data/experiment"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Evaluation is the scoring of a model on a data set.
type Evaluation = Record[EvaluationSpec, EvaluationSummary]

// EvaluationSpec is what to score.
type EvaluationSpec struct {
	Dataset string `json:"dataset"` // an id; a request may also give a name
	Model   string `json:"model"`   // an id; the embedded model by default
	// All scores every photo, and not just those that runs validate on.
	All bool `json:"all"`
}

// EvaluationSummary holds the means, and names the file of the Findings.
type EvaluationSummary struct {
	Photos   int      `json:"photos"`
	MIoU     float64  `json:"miou"`
	MAP      *float64 `json:"map"` // nil if the photos have no instances
	MAP50    *float64 `json:"map50"`
	Findings string   `json:"findings"`
}

// Findings are the whole result of an evaluation.
type Findings struct {
	Classes scene.Classes              `json:"classes"`
	Scores  metrics.Scores             `json:"scores"`
	Curves  map[string][]metrics.Curve `json:"curves"` // by class, thinned for drawing
	Photos  []ScoredPhoto              `json:"photos"` // worst first
}

// ScoredPhoto is one photo of an evaluation.
type ScoredPhoto struct {
	Pictures
	metrics.PhotoScore
}

// Evaluation returns one evaluation.
func (q *Queue) Evaluation(ctx context.Context, id string) (Evaluation, error) {
	return get[EvaluationSpec, EvaluationSummary](ctx, q, KindEvaluation, id)
}

// Evaluations returns all of them, newest first.
func (q *Queue) Evaluations(ctx context.Context) ([]Evaluation, error) {
	return list[EvaluationSpec, EvaluationSummary](ctx, q, KindEvaluation)
}

// Findings returns an evaluation's result, or nil if it is not ready.
func (q *Queue) Findings(e Evaluation) (findings *Findings, err error) {
	if e.State == store.Done {
		err = q.readJSON(e.ID, e.Summary.Findings, &findings)
	}
	return findings, err
}

// StartEvaluation checks a spec and queues its evaluation.
func (q *Queue) StartEvaluation(ctx context.Context, spec EvaluationSpec) (t store.Task, err error) {
	m, err := q.Model(ctx, cmp.Or(spec.Model, model.StreetName))
	if err != nil {
		return t, asInput(err)
	}
	d, err := q.findDataset(ctx, spec.Dataset)
	if err != nil {
		return t, err
	}
	name, err := nameOr("", m.Name+" on "+d.Name)
	if err != nil {
		return t, err
	}
	return q.create(ctx, store.NewID(), KindEvaluation, name, EvaluationSpec{d.ID, m.ID, spec.All})
}

func evaluate(ctx context.Context, t *turn) error {
	e, err := decode[EvaluationSpec, EvaluationSummary](t.task)
	if err != nil {
		return err
	}
	t.discardEarlier("*")
	set, _, err := t.openDataset(ctx, e.Spec.Dataset)
	if err != nil {
		return err
	}
	if set.HoldOut(); e.Spec.All {
		set.Val = set.Items
	}
	var s pipeline.Segmenter
	if s.Model, err = t.Weights(ctx, e.Spec.Model); err != nil {
		return err
	}
	examples, err := experiment.ToScore(set, s.Model.Classes)
	if err != nil {
		return err
	}
	if s.Backbone, err = t.backbone(ctx); err != nil {
		return err
	}
	findings, err := t.score(ctx, s, examples)
	if err != nil {
		return err
	}
	summary := EvaluationSummary{Photos: examples.Len(), MIoU: findings.Scores.MIoU}
	summary.MAP, summary.MAP50 = meanAPs(findings.Scores)
	if summary.Findings, err = t.writeJSON("findings.json", findings); err != nil {
		return err
	}
	return t.summarise(ctx, summary)
}

func (t *turn) score(ctx context.Context, s pipeline.Segmenter, examples scene.Examples) (*Findings, error) {
	f := &Findings{Classes: s.Model.Classes, Photos: make([]ScoredPhoto, examples.Len())}
	var done atomic.Int64
	t.report(ctx, Stage{Stage: "Scoring", Total: int64(examples.Len())})
	scores, err := experiment.Evaluate(ctx, s, examples, func(scored experiment.Scored) (err error) {
		photo, name := &f.Photos[scored.Index], fmt.Sprint("photo-", scored.Index)
		photo.PhotoScore = scored.Score
		if photo.Pictures, err = t.drawExample(name, scored.Example, f.Classes); err == nil {
			photo.Prediction, err = t.draw(name+"-prediction", render.Overlay(scored.Example.Photo, scored.Result))
		}
		t.report(ctx, Stage{Stage: "Scoring", Completed: done.Add(1), Total: int64(examples.Len())})
		t.Yield(ctx)
		return err
	})
	slices.SortStableFunc(f.Photos, func(a, b ScoredPhoto) int { return cmp.Compare(a.Score, b.Score) })
	f.Scores, f.Curves = scores.Scores(), scores.Curves()
	for _, curves := range f.Curves {
		for i := range curves {
			curves[i].Points = thin(curves[i].Points)
		}
	}
	return f, err
}

// thin keeps a few hundred of a curve's points, with both ends.
func thin(points []metrics.Point) (kept []metrics.Point) {
	for i, point := range points {
		if i%(len(points)/300+1) == 0 || i == len(points)-1 {
			kept = append(kept, point)
		}
	}
	return kept
}

// meanAPs returns AP and AP50, or nils if there was no instance to find.
func meanAPs(s metrics.Scores) (ap, ap50 *float64) {
	if len(s.AP) == 0 {
		return nil, nil
	}
	return &s.MAP, &s.MAP50
}
