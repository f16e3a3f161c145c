package photos

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/data/photo"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Kernels returns the defaults of a photo's CRF: those that it was first solved with, or else its model's.
func (s *Photos) Kernels(ctx context.Context, p store.Photo) filter.Kernels {
	if p.Kernels != (filter.Kernels{}) {
		return p.Kernels
	}
	m, err := s.models.Get(ctx, p.Model)
	if err != nil {
		return filter.Usual() // a solve will say what is wrong
	}
	return m.KernelsFor(pipeline.WorkingSize(p.Size()))
}

func (s *Photos) inputs(ctx context.Context, p store.Photo) (refine.Inputs, error) {
	if p.Unary == nil {
		a, err := s.analysis(ctx, p)
		if err != nil {
			return refine.Inputs{}, err
		}
		return refine.Inputs{Photo: a.Photo, Unary: unary.Unary{Energies: a.Unary, Legend: unary.Numbered(render.Colors(p.Classes))}}, nil
	}
	return remember(ctx, s.cache, p.ID+inputsKey, func() (refine.Inputs, int64, error) {
		file := func(name string) refine.File {
			return refine.File{Path: s.store.PhotoPath(p.ID, name), Name: "the " + name}
		}
		in, err := refine.Read(ctx, s.budget, file(store.PhotoFile), file(store.UnaryFile), p.Size(), refine.Settings{Unary: *p.Unary})
		if err != nil {
			return in, 0, err
		}
		return in, in.Bytes(), nil
	})
}

// Solved is the end of a solve, with what its labels stand for.
type Solved struct {
	refine.Solved
	unary.Legend
}

// Solve solves a photo's CRF, and leaves its result as it is. watch may be nil.
func (s *Photos) Solve(ctx context.Context, p store.Photo, settings refine.Settings, watch refine.Watch) (Solved, error) {
	in, err := s.inputs(ctx, p)
	if err != nil {
		return Solved{}, err
	}
	return s.solve(ctx, p, in, settings, watch)
}

func (s *Photos) solve(ctx context.Context, p store.Photo, in refine.Inputs, settings refine.Settings, watch refine.Watch) (Solved, error) {
	k, err := remember(ctx, s.cache, fmt.Sprint(p.ID, " ", settings.Kernels), func() (refine.Filter, int64, error) {
		k, err := refine.NewFilter(ctx, s.budget, in, settings)
		if err != nil {
			return k, 0, err
		}
		return k, k.Size().Held, nil
	})
	if err != nil {
		return Solved{}, err
	}
	solved, err := refine.Solve(ctx, s.budget, in, k, settings, watch)
	return Solved{solved, in.Legend}, err
}

// Refine solves the CRF of an uploaded photo and its own unaries. With keep, it then puts them in the history.
func (s *Photos) Refine(ctx context.Context, u Upload, settings refine.Settings, watch refine.Watch, keep bool) (p store.Photo, solved Solved, err error) {
	p = u.photo()
	defer func() {
		if err != nil || !keep {
			s.cache.forget(p.ID)
		}
	}()
	header, err := photo.InspectFile(u.Path(store.PhotoFile))
	if err != nil {
		return p, solved, fault.About(p.Name, err)
	}
	p.Width, p.Height, p.Meta, p.Unary, p.Kernels = header.Width, header.Height, header.Meta, &settings.Unary, settings.Kernels
	in, err := refine.Read(ctx, s.budget, u.file(store.PhotoFile), u.file(store.UnaryFile), p.Size(), settings)
	if err == nil && keep && u.Names[Truth] != "" {
		err = s.takeTruth(ctx, p, in, u, u.Path(""))
	}
	if err != nil {
		return p, solved, err
	}
	if solved, err = s.solve(ctx, p, in, settings, watch); err != nil || !keep {
		return p, solved, err
	}
	for label, value := range in.Values {
		p.Classes = append(p.Classes, scene.Class{Name: fmt.Sprint("label ", value), Color: in.Colors[label]})
	}
	s.cache.put(p.ID+inputsKey, in, in.Bytes())
	err = s.budget.Run(ctx, budget.Photo(p.Size()), func(*budget.Lease) error { return writePictures(p, u.Path(""), pipeline.Working(in.Photo)) })
	if err == nil {
		err = s.keep(ctx, u, &p)
	}
	return p, solved, err
}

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
			return fault.Malformed.Errorf("the truth must hold the model's classes, 0 to %d, or 255 to ignore a pixel "+
				"(for Cityscapes: train ids, not label ids)", len(p.Classes)-1)
		}
		return result.WriteTruth(dir, truth.Resize(in.Energies.W, in.Energies.H))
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
