// Package evaluations scores a model on labelled photos: as a task, or on the spot.
package evaluations

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/models"
	"streetcut/app/queue"
	"streetcut/data/disk"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Evaluations is safe for concurrent use.
type Evaluations struct {
	queue.Tasks[Spec, Summary]
	engine   *engine.Engine
	models   *models.Models
	datasets *datasets.Datasets
}

// New registers evaluations with a queue.
func New(q *queue.Queue, e *engine.Engine, m *models.Models, d *datasets.Datasets) *Evaluations {
	s := &Evaluations{queue.Tasks[Spec, Summary]{Queue: q, Kind: store.Evaluation}, e, m, d}
	q.Register(queue.Kind{Name: s.Kind, AtOnce: 1, Work: s.work})
	return s
}

// Evaluation is the scoring of a model on a data set.
type Evaluation = queue.Record[Spec, Summary]

// Spec is what to score.
type Spec struct {
	Dataset string `json:"dataset"` // an id; a request may also give a name
	Model   string `json:"model"`   // an id; the embedded model by default
	// All scores every photo, and not just those that Choose would.
	All  bool `json:"all"`
	Test bool `json:"test,omitempty"` // scores the test photos
}

// Summary holds the means, and names the file of the Findings.
type Summary struct {
	Photos   int      `json:"photos"`
	Choice   Choice   `json:"choice,omitempty"`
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
	datasets.Pictures
	metrics.PhotoScore
}

// Findings returns an evaluation's result, or nil if it is not ready.
func (s *Evaluations) Findings(e Evaluation) (findings *Findings, err error) {
	if e.State == store.Done {
		err = disk.ReadJSON(s.Queue.Store.TaskPath(e.ID, e.Summary.Findings), &findings)
	}
	return findings, err
}

// Start checks a spec and queues its evaluation.
func (s *Evaluations) Start(ctx context.Context, spec Spec) (store.Task, error) {
	m, modelErr := s.models.Choose(ctx, spec.Model)
	d, err := s.datasets.Find(ctx, spec.Dataset)
	if err := cmp.Or(modelErr, err); err != nil {
		return store.Task{}, err
	}
	return s.Create(ctx, "", m.Name+" on "+d.Name, Spec{d.ID, m.ID, spec.All, spec.Test}, nil)
}

func (s *Evaluations) work(ctx context.Context, a *queue.Attempt) error {
	e, err := s.Decode(a.Task)
	if err != nil {
		return err
	}
	a.DiscardEarlier("*")
	set, _, setErr := s.datasets.Open(ctx, a, e.Spec.Dataset)
	m, err := s.models.Weights(ctx, e.Spec.Model)
	if err := cmp.Or(setErr, err); err != nil {
		return err
	}
	scoring, err := NewScoring(ctx, s.engine, m, set, Wanted(e.Spec.All, e.Spec.Test), a.Downloading(ctx, hub.Backbone))
	if err != nil {
		return queue.FinalIfInput(err)
	}
	findings, err := score(ctx, a, scoring)
	if err != nil {
		return err
	}
	s.datasets.Release(a)
	summary := Summary{Photos: len(scoring.Items), Choice: scoring.Choice, MIoU: findings.Scores.MIoU}
	summary.MAP, summary.MAP50 = MeanAPs(findings.Scores)
	if summary.Findings, err = a.Write("findings.json", disk.JSON(findings)); err != nil {
		return err
	}
	return a.Summarise(ctx, summary)
}

func score(ctx context.Context, a *queue.Attempt, s Scoring) (*Findings, error) {
	f := &Findings{Classes: s.model.Classes, Photos: make([]ScoredPhoto, len(s.Items))}
	var done atomic.Int64
	a.Count(ctx, "Scoring", 0, len(s.Items))
	scores, err := s.Evaluate(ctx, func(scored Scored) (err error) {
		photo, name := &f.Photos[scored.Index], fmt.Sprint("photo-", scored.Index)
		photo.PhotoScore = scored.Score
		if photo.Pictures, err = datasets.DrawExample(a, name, scored.Example, f.Classes); err == nil {
			photo.Prediction, err = datasets.Draw(a, name+"-prediction", render.Overlay(scored.Example.Photo, scored.Result))
		}
		a.Count(ctx, "Scoring", int(done.Add(1)), len(s.Items))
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

// MeanAPs returns AP and AP50, or nils if there was no instance to find.
func MeanAPs(s metrics.Scores) (ap, ap50 *float64) {
	if len(s.AP) == 0 {
		return nil, nil
	}
	return &s.MAP, &s.MAP50
}
