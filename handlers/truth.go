package handlers

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"net/http"
	"os"
	"slices"

	"streetcut/data/album"
	"streetcut/data/refine"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

// readTruth reads a form's ground truth, at the size that the photo is solved at.
func (p *Photos) readTruth(ctx context.Context, e album.Entry, u unaries, form *photoForm) (scene.LabelMap, error) {
	truth, err := queued(ctx, p.queue, decodeBytes(e), func() (truth scene.LabelMap, err error) {
		data, err := os.ReadFile(form.Path(truthField))
		if err != nil {
			return truth, err
		}
		if truth, err = u.ReadTruth(bytes.NewReader(data), image.Pt(e.Width, e.Height)); err != nil {
			return truth, err
		}
		if e.Unary == nil && slices.ContainsFunc(truth.Pix, func(l uint8) bool { return int(l) >= len(e.Classes) && l != scene.Void }) {
			return truth, fault.Malformed.Errorf("the truth must hold the model's classes, 0 to %d, or 255 to ignore a pixel "+
				"(for Cityscapes: train ids, not label ids)", len(e.Classes)-1)
		}
		return truth.Resize(u.Energies.W, u.Energies.H), nil
	})
	return truth, form.about(truthField, err)
}

func (p *Photos) putTruth(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	form, err := p.receive(w, r, []string{truthField})
	if err != nil {
		return err
	}
	defer form.Discard()
	u, err := p.unaries(r.Context(), e)
	if err != nil {
		return err
	}
	truth, err := p.readTruth(r.Context(), e, u, form)
	if err != nil {
		return err
	}
	return noContent(w, p.album.SetTruth(e, truth))
}

// solveOutcome is a solve's report, and its scores if the photo has a ground truth.
type solveOutcome struct {
	refine.Report
	Converged bool               `json:"converged"`
	MIoU      *float64           `json:"miou,omitempty"`
	IoU       map[string]float64 `json:"iou,omitempty"`
}

func (p *Photos) outcome(e album.Entry, s solved) (solveOutcome, error) {
	outcome := solveOutcome{Report: s.Report, Converged: s.Converged}
	truth, err := p.album.Truth(e)
	if err != nil || truth.Pix == nil {
		return outcome, err
	}
	perLabel, mean := metrics.IoU(s.Labels, truth)
	outcome.MIoU, outcome.IoU = &mean, map[string]float64{}
	for label, iou := range perLabel {
		name := fmt.Sprint("only in the truth ", label-len(e.Classes)+1)
		if label < len(e.Classes) {
			name = e.Classes[label].Name
		}
		outcome.IoU[name] = iou
	}
	return outcome, nil
}
