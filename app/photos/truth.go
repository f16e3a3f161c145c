package photos

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

// SetTruth gives a photo the ground truth of an upload.
func (s *Photos) SetTruth(ctx context.Context, p store.Photo, u Upload) error {
	in, err := s.inputs(ctx, p)
	if err != nil {
		return err
	}
	return s.takeTruth(ctx, p, in, u, s.store.PhotoPath(p.ID, ""))
}

// takeTruth writes it in a folder, at the size that the photo is solved at.
func (s *Photos) takeTruth(ctx context.Context, p store.Photo, in refine.Inputs, u Upload, dir string) error {
	return fault.About(u.Names[Truth], s.budget.Run(ctx, budget.Photo(p.Size()), func(*budget.Lease) error {
		data, err := os.ReadFile(u.Path(Truth))
		if err != nil {
			return err
		}
		truth, err := in.ReadTruth(bytes.NewReader(data), p.Size())
		if err != nil {
			return err
		}
		if p.Unary == nil && slices.ContainsFunc(truth.Pix, func(l uint8) bool { return int(l) >= len(p.Classes) && l != scene.Void }) {
			return fault.Malformed.Errorf("the truth must hold the model's classes, 0 to %d, or 255 to ignore a pixel", len(p.Classes)-1)
		}
		return result.WriteTruth(dir, u.Names[Truth], truth.Resize(in.Energies.W, in.Energies.H))
	}))
}

// Outcome is a solve's report, and its scores if the photo has a ground truth.
type Outcome struct {
	refine.Report
	Converged bool               `json:"converged"`
	MIoU      *float64           `json:"miou,omitempty"`
	IoU       map[string]float64 `json:"iou,omitempty"`
}

// Outcome scores a solve of a photo.
func (s *Photos) Outcome(p store.Photo, solved Solved) (Outcome, error) {
	outcome := Outcome{Report: solved.Report, Converged: solved.Converged}
	truth, err := result.ReadTruth(s.store.PhotoPath(p.ID, ""))
	if err != nil || truth.Pix == nil {
		return outcome, err
	}
	perLabel, mean := metrics.IoU(solved.Labels, truth)
	outcome.MIoU, outcome.IoU = &mean, map[string]float64{}
	for label, iou := range perLabel {
		name := fmt.Sprint("only in the truth ", label-len(p.Classes)+1)
		if label < len(p.Classes) {
			name = p.Classes[label].Name
		}
		outcome.IoU[name] = iou
	}
	return outcome, nil
}

// TruthName returns the name of the photo's ground truth, or "" if it has none.
func (s *Photos) TruthName(p store.Photo) string {
	return result.TruthName(s.store.PhotoPath(p.ID, ""))
}

// RemoveTruth takes a photo's ground truth away, if it has one.
func (s *Photos) RemoveTruth(p store.Photo) error {
	return result.RemoveTruth(s.store.PhotoPath(p.ID, ""))
}

// Tune finds the kernels that best match a photo's ground truth.
func (s *Photos) Tune(ctx context.Context, p store.Photo, settings refine.Settings) (refine.Tuned, error) {
	truth, err := result.ReadTruth(s.store.PhotoPath(p.ID, ""))
	if err != nil {
		return refine.Tuned{}, err
	}
	if truth.Pix == nil {
		return refine.Tuned{}, fault.Conflict.Errorf("finding settings needs a ground truth, and the photo has none")
	}
	read := func() (refine.Inputs, scene.LabelMap, error) {
		in, err := s.inputs(ctx, p)
		return in, truth, err
	}
	return refine.Tune(ctx, s.budget, []refine.Scored{read}, settings, func(int) {})
}
