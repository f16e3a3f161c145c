package pipeline

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/sphere"
)

// The networks see a panorama in views that overlap, whose predictions are merged on one equirectangular grid:
//
//	3 wide views,  210° × 180° at 5° a patch:   large objects, and the classes away from the horizon
//	2 polar views, 110° in perspective:         the classes where the panorama is stretched
//	6 close views,  79° × 52° at 1.4° a patch:  the horizon, in the detail of a flat photo with a view of 90°

const (
	// patchPixels is the side of a patch in a view: the most that any architecture reads.
	patchPixels = 16
	// wideAround and closeAround are how many patches the views have in 360°.
	wideAround, closeAround = 72, 264
	polarPatches            = 28
	polarReach              = 55 * math.Pi / 180
	// closeWeight is how much a close view's energies count, against a wide one's.
	closeWeight = 12
)

// look runs the networks on a view whose sides are whole patches.
type look func(ctx context.Context, view *image.RGBA) (model.Prediction, error)

// AnalysePanorama is Analyse for an equirectangular photo, which it takes at its full size.
func (s Segmenter) AnalysePanorama(ctx context.Context, photo *image.RGBA) (*Analysis, error) {
	if err := s.Model.RunsOn(s.Backbone.Spec); err != nil {
		return nil, err
	}
	return analysePanorama(ctx, photo, s.Model.Card, func(ctx context.Context, view *image.RGBA) (model.Prediction, error) {
		return s.predict(ctx, view, view.Rect.Dy()/patchPixels, view.Rect.Dx()/patchPixels)
	})
}

func analysePanorama(ctx context.Context, photo *image.RGBA, card model.Card, look look) (*Analysis, error) {
	// Fewer of the photo's pixels than this show nothing more in a patch.
	const fewestPixels, unit = 7, 24
	around := min(max(photo.Rect.Dx()/fewestPixels/unit*unit, wideAround+unit), closeAround)
	m := newMosaic(card, around)
	wide := resample.Photo(photo, wideAround*patchPixels, wideAround/2*patchPixels)
	if err := m.addRing(ctx, look, wide, ring{views: 3, margin: 45, top: 90, bottom: -90}); err != nil {
		return nil, err
	}
	for _, down := range []bool{false, true} {
		pole := sphere.Polar{Down: down, Reach: polarReach}
		p, err := look(ctx, pole.View(photo, polarPatches*patchPixels))
		if err != nil {
			return nil, err
		}
		m.addPole(pole, p.Energies)
		p.Release()
	}
	near := resample.Photo(photo, around*patchPixels, around/2*patchPixels)
	if err := m.addRing(ctx, look, near, ring{views: 6, margin: 10, top: 20, bottom: -32, close: true}); err != nil {
		return nil, err
	}
	a := NewAnalysis(Working(photo), card, m.Prediction)
	a.Projection = scene.Equirectangular
	return a, nil
}

// KernelsFor returns a model's CRF settings for a photo of a working size. A panorama's reach half as far,
// as its objects are small.
func KernelsFor(card model.Card, size image.Point, p scene.Projection) filter.Kernels {
	if p.IsPanorama() {
		size = size.Div(2).Add(image.Pt(1, 1))
	}
	return card.KernelsFor(size)
}

// Turned returns the analysis of a panorama for the same photo after a turn, and releases a.
func (a *Analysis) Turned(by sphere.Angle, photo *image.RGBA) *Analysis {
	p := a.prediction
	for _, v := range []*nn.Value{&p.Energies, &p.Similarity} {
		v.Data = sphere.Turn(v.Data[:v.Len()], v.W*v.C, by.Of(v.W)*v.C)
	}
	a.Release()
	turned := NewAnalysis(Working(photo), a.Card, p)
	turned.Projection = a.Projection
	return turned
}

// joinAtSeam shifts the cells of a panorama by whole turns, so that those of one object predict one box. The
// boxes then lie within the turn that begins where fewest of them have their centre.
func joinAtSeam(cells []ncut.Cell, outputs nn.Value) {
	const sectors = 90
	centres, turn := make([]float64, len(cells)), float64(outputs.W)
	var crowding [sectors]float64
	for i, c := range cells {
		box := ncut.BoxAt(outputs.Data[(c.Y*outputs.W+c.X)*outputs.C:], c.X, c.Y)
		centres[i] = float64(box[2]-box[0]) / 2 / turn
		crowding[int((centres[i]-math.Floor(centres[i]))*sectors)%sectors] += 1 / float64(max(1, box.Area()))
	}
	start, least := 0.0, math.Inf(1)
	for sector := range sectors {
		var near float64
		for other, objects := range crowding {
			apart := min((sector-other+sectors)%sectors, (other-sector+sectors)%sectors)
			near += objects / float64(1+apart*apart)
		}
		if near < least {
			start, least = (float64(sector)+0.5)/sectors, near
		}
	}
	for i := range cells {
		cells[i].Shift = -int(math.Floor(centres[i]-start)+math.Round(start)) * outputs.W
	}
}

// sampleValue interpolates a value's channels at a position, given as shares of its width and height.
func sampleValue(dst []float32, v nn.Value, x, y float64) {
	left, right, tx := resample.Between(x*float64(v.W), v.W)
	above, below, ty := resample.Between(y*float64(v.H), v.H)
	at := func(x, y int) []float32 { return v.Data[(y*v.W+x)*v.C:] }
	simd.Mix(dst, at(left, above), at(right, above), (1-tx)*(1-ty), tx*(1-ty))
	simd.Mix(dst, dst, at(left, below), 1, (1-tx)*ty)
	simd.Mix(dst, dst, at(right, below), 1, tx*ty)
}
