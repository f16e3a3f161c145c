package photos

import (
	"context"
	"fmt"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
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
		return filter.Gentle(p.Size()) // a solve will say what is wrong
	}
	return m.KernelsFor(pipeline.WorkingSize(p.Size()))
}

func (s *Photos) inputs(ctx context.Context, p store.Photo) (refine.Inputs, error) {
	if p.Unary == nil {
		a, err := s.analysis(ctx, p)
		if err != nil {
			return refine.Inputs{}, err
		}
		legend := unary.Numbered(render.Colors(p.Classes))
		legend.Street = p.Classes.Covers(scene.Cityscapes()) && p.Classes[0] == scene.Cityscapes()[0]
		return refine.Inputs{Photo: a.Photo, Unary: unary.Unary{Energies: a.Unary, Legend: legend}}, nil
	}
	options := *p.Unary
	if options.Confidence*float64(len(p.Classes)) <= 1 { // which an upload is refused for, but a stored photo may have
		options.Confidence = 0
	}
	return remember(ctx, s.cache, p.ID+inputsKey, func() (refine.Inputs, int64, error) {
		file := func(name string) refine.File {
			return refine.File{Path: s.store.PhotoPath(p.ID, name), Name: "the " + name}
		}
		in, err := refine.Read(ctx, s.budget, file(store.PhotoFile), file(store.UnaryFile), p.Size(), refine.Settings{Unary: options})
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
	k, err := remember(ctx, s.cache, fmt.Sprint(p.ID, " ", settings.Kernels, settings.Further), func() (refine.Filter, int64, error) {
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

// RefineOnce solves the CRF of an upload, and keeps nothing.
func (s *Photos) RefineOnce(ctx context.Context, u Upload, settings refine.Settings, watch refine.Watch) (refine.Outputs, error) {
	sources := refine.Sources{Photo: u.file(store.PhotoFile), Unary: u.file(store.UnaryFile), Features: u.file(Features), Compatibility: u.file(Compatibility)}
	return sources.Solve(ctx, s.budget, settings, watch)
}

// Refine solves the CRF of an uploaded photo and its own unaries, and puts them in the history.
func (s *Photos) Refine(ctx context.Context, u Upload, settings refine.Settings, watch refine.Watch) (p store.Photo, solved Solved, err error) {
	p = u.photo()
	if u.Names[Features]+u.Names[Compatibility] != "" || settings.Further != nil {
		return p, solved, fault.Malformed.Errorf("the history keeps no features, compatibility or kernel: ask for output=labels, marginals or trace")
	}
	defer func() {
		if err != nil {
			s.cache.forget(p.ID)
		}
	}()
	header, err := photo.InspectFile(u.Path(store.PhotoFile))
	if err != nil {
		return p, solved, fault.About(p.Name, err)
	}
	settings = settings.Sized(header.Size())
	p.Width, p.Height, p.Meta, p.Unary, p.Kernels = header.Width, header.Height, header.Meta, &settings.Unary, settings.Kernels
	in, err := refine.Read(ctx, s.budget, u.file(store.PhotoFile), u.file(store.UnaryFile), p.Size(), settings)
	if err == nil && u.Names[Truth] != "" {
		err = s.takeTruth(ctx, p, in, u, u.Path(""))
	}
	if err != nil {
		return p, solved, err
	}
	if solved, err = s.solve(ctx, p, in, settings, watch); err != nil {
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
