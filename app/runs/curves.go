package runs

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"slices"

	"streetcut/app/evaluations"
	"streetcut/data/store"
	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// The types of a run's events, besides "state" and "stage".
const (
	TypeProgress   = "progress"
	TypeValidation = "validation"
)

// Progress gives the means over the steps since the last one.
type Progress struct {
	Step            int          `json:"step"`
	Seconds         float64      `json:"seconds"` // spent on steps so far
	Loss            float64      `json:"loss"`
	Losses          model.Losses `json:"losses"` // its terms
	Rate            float64      `json:"rate"`
	ImagesPerSecond float64      `json:"imagesPerSecond"`
	SecondsLeft     float64      `json:"secondsLeft"`
}

func newProgress(e train.Progress, steps int) Progress {
	left := float64(steps-e.Step) * e.Seconds / float64(e.Step)
	return Progress{e.Step, e.Seconds, e.Losses.Total(), e.Losses, e.Rate, e.StepsPerSecond, left}
}

// Validation is how the model does on the validation photos, without the CRF.
type Validation struct {
	Step     int      `json:"step"`
	Seconds  float64  `json:"seconds"`
	Loss     float64  `json:"validationLoss"`
	MIoU     float64  `json:"miou"`
	MAP      *float64 `json:"map"` // nil if the photos have no instances
	MAP50    *float64 `json:"map50"`
	Best     bool     `json:"best"`
	Previews []string `json:"previews"` // the predictions for the summary's samples
}

func newValidation(e train.Validation, seconds float64) Validation {
	v := Validation{Step: e.Step, Seconds: seconds, Loss: e.Losses.Total(), MIoU: e.Scores.MIoU, Best: e.Best}
	v.MAP, v.MAP50 = evaluations.MeanAPs(e.Scores)
	return v
}

// CurvePoints is about the most events of one type that Curves returns.
const CurvePoints = 2000

// Curves returns a run's progress and validation events between two steps, thinned evenly so that a
// long run opens as quickly as a short one. It leaves out those after run.Seq.
func (s *Runs) Curves(ctx context.Context, run store.Task, from, to int) (progress, validation []store.Event, err error) {
	if progress, err = s.store.Sample(ctx, run, TypeProgress, from, to, CurvePoints); err == nil {
		validation, err = s.store.Sample(ctx, run, TypeValidation, from, to, CurvePoints)
	}
	return progress, validation, err
}

// lossTerms returns the names of those that a run has had in any of its stages.
func (s *Runs) lossTerms(ctx context.Context, run Run) ([]string, error) {
	var all struct{ Losses map[string]json.RawMessage } // which each event adds to
	_, err := s.store.Replay(ctx, run.ID, 0, func(e store.Event) error { return json.Unmarshal(e.Body, &all) })
	return slices.Sorted(maps.Keys(all.Losses)), err
}

// WriteCSV writes every point of a run's curves, a row for each event.
func (s *Runs) WriteCSV(ctx context.Context, w io.Writer, run Run) error {
	terms, err := s.lossTerms(ctx, run)
	if err != nil {
		return err
	}
	header := []string{"step", "seconds", "loss", "learning_rate", "images_per_second", "seconds_left", "validation_loss", "miou", "ap", "ap50"}
	for _, term := range terms {
		header = append(header, "loss_"+term)
	}
	table := csv.NewWriter(w)
	if err := table.Write(header); err != nil {
		return err
	}
	_, err = s.store.Replay(ctx, run.ID, 0, func(e store.Event) error {
		if e.Type != TypeProgress && e.Type != TypeValidation {
			return nil
		}
		var p struct {
			Step, Seconds, Loss, Rate, ImagesPerSecond, SecondsLeft, ValidationLoss, MIoU, MAP, MAP50 json.Number
			Losses                                                                                    map[string]json.Number
		}
		if err := json.Unmarshal(e.Body, &p); err != nil {
			return err
		}
		var row []string
		for _, cell := range []json.Number{p.Step, p.Seconds, p.Loss, p.Rate, p.ImagesPerSecond, p.SecondsLeft, p.ValidationLoss, p.MIoU, p.MAP, p.MAP50} {
			row = append(row, cell.String())
		}
		for _, term := range terms {
			row = append(row, p.Losses[term].String())
		}
		return table.Write(row)
	})
	table.Flush()
	if err != nil {
		return err
	}
	return table.Error()
}
