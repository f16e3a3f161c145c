package engine

import (
	"context"
	"image"

	"streetcut/app/budget"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/sphere"
)

// A panorama is worked on with its bearing taken back, and the result is turned to fit the photo again.
// So where its seam lies changes nothing.

// Recognising returns the options with the projection that a photo's pixels show, unless they have one.
func (o Options) Recognising(picture *image.RGBA) Options {
	if o.Projection == "" && sphere.IsPanorama(picture) {
		o.Projection = scene.Equirectangular
	}
	return o.Knowing(scene.Flat)
}

func (e *Engine) segmentPanorama(ctx context.Context, lease *budget.Lease, m *model.Model, picture *image.RGBA, o Options) (*Found, error) {
	if err := lease.Need(budget.Analysis(picture.Rect.Size(), len(m.Classes)) + budget.Panorama(picture.Rect.Size(), len(m.Classes))); err != nil {
		return nil, err
	}
	bearing := sphere.Bearing(picture)
	f, err := e.segment(ctx, lease, m, sphere.TurnPhoto(picture, -bearing), o)
	if err != nil {
		return nil, err
	}
	return &Found{
		Photo: picture, Analysis: f.Analysis.Turned(bearing, picture), Full: sphere.TurnSegmentation(f.Full, bearing),
		State: edit.New(sphere.TurnMap(f.State.Base, bearing), sphere.TurnSegmentation(&f.State.Segmentation, bearing)),
	}, nil
}

// Analyse runs the networks as Segment does, for work that has a lease of budget.Analysis, and for a
// panorama of budget.Panorama more.
func (e *Engine) Analyse(ctx context.Context, m *model.Model, picture *image.RGBA, p scene.Projection) (*pipeline.Analysis, error) {
	if !p.IsPanorama() {
		return e.analyse(ctx, m, picture, p)
	}
	bearing := sphere.Bearing(picture)
	a, err := e.analyse(ctx, m, sphere.TurnPhoto(picture, -bearing), p)
	if err != nil {
		return nil, err
	}
	return a.Turned(bearing, picture), nil
}
