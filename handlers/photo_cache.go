package handlers

// What is worked out from a photo's files, and kept in memory for the next request. Every key starts
// with the photo's id. These functions queue their own work, so queued work must not call them.

import (
	"context"
	"fmt"
	"hash/maphash"
	"image"
	"net/http"
	"os"
	"time"

	"streetcut/data/album"
	"streetcut/data/mask"
	"streetcut/data/photo"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// The bounds of the caches.
const (
	scoresBytes   = 448 << 20 // unaries and cuts
	filtersBytes  = 192 << 20 // lattices
	fullSizeBytes = 896 << 20 // the largest photo and its masks
)

func pixelsOf(e album.Entry) int64 { return int64(e.Width) * int64(e.Height) }

// decodeBytes is the most that decoding a photo takes, which is for a progressive JPEG.
func decodeBytes(e album.Entry) int64 { return 20 * pixelsOf(e) }

// segmentBytes adds the networks, the unaries and the solver's state.
func segmentBytes(e album.Entry) int64 {
	return decodeBytes(e) + 150<<20 + min(pixelsOf(e), pipeline.WorkingPixels)*int64(80+8*len(e.Classes))
}

// readPhoto leaves the server's path out of a fault.
func readPhoto(path string) (*image.RGBA, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return photo.Decode(data)
}

func needModel(e album.Entry) error {
	if e.Unary != nil {
		return Refuse(http.StatusConflict, "this photo came with its own unaries, so it has labels but no instances or corrections")
	}
	return nil
}

func analysisKey(id string) string { return id + " analysis" }

func (p *Photos) analysis(ctx context.Context, e album.Entry) (*pipeline.Analysis, error) {
	return remember(ctx, p.scores, analysisKey(e.ID), func() (*pipeline.Analysis, int64, error) {
		if err := needModel(e); err != nil {
			return nil, 0, err
		}
		m, err := p.studio.Load(ctx, e.Model)
		if err != nil {
			return nil, 0, fmt.Errorf("this needs the model that segmented the photo: %w", err)
		}
		if len(m.Classes) != len(e.Classes) {
			return nil, 0, Refuse(http.StatusConflict, "the model has changed since the photo was segmented; upload it again")
		}
		analyse, err := p.Networks(ctx, m)
		if err != nil {
			return nil, 0, err
		}
		a, err := queued(ctx, p.queue, segmentBytes(e), func() (*pipeline.Analysis, error) {
			full, err := readPhoto(p.album.Path(e, album.Photo))
			if err != nil {
				return nil, err
			}
			return analyse(ctx, full)
		})
		if err != nil {
			return nil, 0, err
		}
		return a, int64(a.Bytes()), nil
	})
}

// unaries are what the CRF needs of a photo, at the size that it is solved at.
type unaries struct {
	photo *image.RGBA
	unary.Unary
}

func (u unaries) bytes() int64 { return int64(len(u.photo.Pix) + 4*len(u.Energies.Data)) }

func unariesKey(id string) string { return id + " unaries" }

func (p *Photos) unaries(ctx context.Context, e album.Entry) (unaries, error) {
	if e.Unary == nil {
		a, err := p.analysis(ctx, e)
		if err != nil {
			return unaries{}, err
		}
		return unaries{a.Photo, unary.Unary{Energies: a.Unary, Legend: legendOf(e.Classes)}}, nil
	}
	return remember(ctx, p.scores, unariesKey(e.ID), func() (unaries, int64, error) {
		u, err := p.readUnaries(ctx, e, func(file string) string { return p.album.Path(e, file) })
		if err != nil {
			return u, 0, err
		}
		return u, u.bytes(), nil
	})
}

// legendOf lets a model's labels stand for their own numbers.
func legendOf(classes scene.Classes) unary.Legend {
	legend := unary.Legend{Colors: render.Colors(classes)}
	for label := range classes {
		legend.Values = append(legend.Values, mask.Value(label))
	}
	return legend
}

// problem is a CRF that is ready to be solved.
type problem struct {
	crf.Problem
	unary.Legend
	setUp float64 // seconds that the filter took
	bytes int64   // that a solve takes
}

// filtered is K, with the time that it took.
type filtered struct {
	*filter.Filter
	seconds  float64
	perLabel int64
}

func (p *Photos) problem(ctx context.Context, id string, u unaries, kernels filter.Kernels) (problem, error) {
	const buildBytes = 300 // a pixel, with narrow kernels
	f, err := remember(ctx, p.filters, fmt.Sprint(id, " ", kernels), func() (f filtered, held int64, err error) {
		err = p.queue.run(ctx, int64(len(u.photo.Pix)/4)*buildBytes, func() error {
			began := time.Now()
			f.Filter = filter.New(u.photo, kernels)
			f.seconds = time.Since(began).Seconds()
			held, f.perLabel = f.Bytes()
			return nil
		})
		return f, held, err
	})
	if err != nil {
		return problem{}, err
	}
	lattice := f.perLabel * int64(u.Energies.L)
	if lattice > 2*workBytes {
		return problem{}, Refuse(http.StatusRequestEntityTooLarge,
			"these kernels are so narrow that the lattice would take %d GiB, and the limit is %d GiB; widen them", lattice>>30+1, 2*workBytes>>30)
	}
	return problem{crf.Problem{Unary: u.Energies, Filter: f.Filter}, u.Legend, f.seconds, lattice + 2*u.bytes()}, nil
}

var labelsSeed = maphash.MakeSeed()

func cutKey(id string, labels scene.LabelMap) string {
	return fmt.Sprint(id, " cut ", maphash.Bytes(labelsSeed, labels.Pix))
}

// cutBytes is about what a cut holds: its labels, and its cells.
func cutBytes(labels scene.LabelMap, cut *pipeline.Cut) int64 {
	return int64(len(labels.Pix) + 4*cut.Grid.W*cut.Grid.H + 400*len(cut.Grid.Cells) + 2<<20)
}

// cut returns the spectrum of a state's labelling.
func (p *Photos) cut(ctx context.Context, e album.Entry, s *edit.State) (*pipeline.Cut, error) {
	return remember(ctx, p.scores, cutKey(e.ID, s.Base), func() (*pipeline.Cut, int64, error) {
		a, err := p.analysis(ctx, e)
		if err != nil {
			return nil, 0, err
		}
		cut, err := queued(ctx, p.queue, 0, func() (*pipeline.Cut, error) { return a.Cut(s.Base), nil })
		if err != nil {
			return nil, 0, err
		}
		return cut, cutBytes(s.Base, cut), nil
	})
}

func (p *Photos) state(e album.Entry) (*edit.State, error) {
	if err := needModel(e); err != nil {
		return nil, err
	}
	return p.album.State(e)
}

// pictures are a photo at its own size and at the working size.
type pictures struct{ full, working *image.RGBA }

func (p *Photos) pictures(ctx context.Context, e album.Entry) (pictures, error) {
	return remember(ctx, p.fullSize, e.ID+" photo", func() (both pictures, bytes int64, err error) {
		err = p.queue.run(ctx, decodeBytes(e), func() (err error) {
			if both.full, err = readPhoto(p.album.Path(e, album.Photo)); err == nil {
				both.working = pipeline.Working(both.full)
				bytes = int64(len(both.full.Pix) + len(both.working.Pix))
			}
			return err
		})
		return both, bytes, err
	})
}

// enlarged returns the result at the photo's size.
func (p *Photos) enlarged(ctx context.Context, e album.Entry) (*scene.Segmentation, error) {
	masks := e.ID + " masks "
	return remember(ctx, p.fullSize, masks+e.Step().File, func() (*scene.Segmentation, int64, error) {
		p.fullSize.forget(masks)
		bytes := 3 * pixelsOf(e)
		s, err := p.state(e)
		if err != nil {
			return nil, 0, err
		}
		if s.Labels.W == e.Width && s.Labels.H == e.Height {
			return new(s.Segmentation), bytes, nil
		}
		both, err := p.pictures(ctx, e)
		if err != nil {
			return nil, 0, err
		}
		large, err := queued(ctx, p.queue, bytes, func() (*scene.Segmentation, error) {
			return pipeline.Enlarge(&s.Segmentation, both.working, both.full), nil
		})
		return large, bytes, err
	})
}
