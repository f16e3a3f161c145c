package child

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"io"
	"os"
	"time"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/refine"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// input is a file's path, or a .npy file in a block.
type input struct {
	Name, Path string
	Array      *block
}

func (s *Server) file(in input) refine.File {
	return refine.File{Name: in.Name, Path: in.Path, Data: s.bytes(in.Array)}
}

// hold keeps a .npy file for the client to fetch.
func (s *Server) hold(size int, write func(io.Writer) error) error {
	const header = 256
	file := bytes.NewBuffer(make([]byte, 0, header+size))
	err := write(file)
	s.held = append(s.held, file.Bytes())
	return err
}

type refinement struct {
	Photo, Unary, Features, Compatibility input
	Options                               refine.Options
	Marginals                             bool
}

func (s *Server) refine(ctx context.Context, r *refinement) (refine.Report, error) {
	s.forget()
	settings, err := r.Options.Parse(filter.Usual())
	if err == nil && r.Marginals {
		err = settings.KeepMarginals()
	}
	if err != nil {
		return refine.Report{}, err
	}
	sources := refine.Sources{Photo: s.file(r.Photo), Unary: s.file(r.Unary), Features: s.file(r.Features), Compatibility: s.file(r.Compatibility)}
	solved, err := sources.Solve(ctx, s.Engine.Budget, settings, nil)
	if err != nil {
		return refine.Report{}, err
	}
	defer solved.Release()
	err = s.hold(len(solved.Labels.Pix), func(w io.Writer) error { return solved.WriteLabels(w, true) })
	if err == nil && r.Marginals {
		err = s.hold(4*len(solved.Marginals.Data), solved.WriteMarginals)
	}
	return solved.Report, err
}

type segmentation struct {
	Photo input
	Model string
	engine.Options
}

// loaded is the latest model. Its file may be written again.
type loaded struct {
	name    string
	changed time.Time
	*model.Model
}

func (s *Server) load(name string) (*model.Model, error) {
	var changed time.Time
	if info, err := os.Stat(name); err == nil {
		changed = info.ModTime()
	}
	if s.model.Model == nil || s.model.name != name || !s.model.changed.Equal(changed) {
		m, err := home.Model(name)
		if err != nil {
			return nil, err
		}
		s.model = loaded{name, changed, m}
	}
	return s.model.Model, nil
}

type segmented struct {
	export.Result
	Names []string `json:"names"`
}

func (s *Server) segment(ctx context.Context, r *segmentation) (result segmented, err error) {
	s.forget()
	r.Projection, err = scene.ParseProjection(string(r.Projection))
	if err := cmp.Or(err, engine.CheckMinScore(r.MinScore)); err != nil {
		return result, err
	}
	m, err := s.load(r.Model)
	if err == nil {
		err = s.Engine.Ready(ctx, m, s.Progress(hub.Backbone))
	}
	if err == nil && r.Precise {
		_, err = s.Engine.SAM(ctx, s.Progress(hub.SAM))
	}
	if err != nil {
		return result, err
	}
	use := func(found *engine.Found) (err error) {
		defer found.Analysis.Release()
		result, err = s.describe(found.Full)
		return err
	}
	if r.Photo.Array == nil {
		if _, err := os.Stat(r.Photo.Path); err != nil {
			return result, err
		}
		err = s.Engine.SegmentFile(ctx, m, r.Photo.Path, r.Options, use)
	} else {
		err = s.segmentArray(ctx, m, r, use)
	}
	return result, fault.About(r.Photo.Name, err)
}

func (s *Server) segmentArray(ctx context.Context, m *model.Model, r *segmentation, use func(*engine.Found) error) error {
	array, err := npy.NewReader(bytes.NewReader(s.bytes(r.Photo.Array)))
	if err != nil {
		return err
	}
	var picture *image.RGBA
	if picture, err = photo.FromArray(array); err != nil {
		return err
	}
	return s.Engine.Budget.Run(ctx, budget.Analysis(picture.Rect.Size(), len(m.Classes)), func(lease *budget.Lease) error {
		found, err := s.Engine.Segment(ctx, lease, m, picture, r.Recognising(picture))
		if err != nil {
			return err
		}
		return use(found)
	})
}

func (s *Server) describe(full *scene.Segmentation) (segmented, error) {
	result := segmented{Result: export.NewResult(full)}
	for _, class := range full.Classes {
		result.Names = append(result.Names, class.Name)
	}
	labels, owners := full.Labels, full.Shown().Owners
	if err := s.hold(len(labels.Pix), func(w io.Writer) error { return npy.WriteIntegers(w, labels.Pix, labels.H, labels.W) }); err != nil {
		return result, err
	}
	return result, s.hold(2*len(owners.Pix), func(w io.Writer) error { return npy.WriteIntegers(w, owners.Pix, owners.H, owners.W) })
}
