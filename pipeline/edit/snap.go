package edit

import (
	"context"
	"image"

	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
)

// certain is an energy that no pairwise term outweighs: a constraint.
const certain = 1e4

// snap chooses the pixels of a window by a dense CRF with two labels, so that a rough choice comes to
// follow the photo's edges. cost is the energy of choosing a pixel, less that of leaving it. Both it and
// chosen are given the pixel's position in the whole photo.
func snap(ctx context.Context, photo *image.RGBA, window image.Rectangle, cost func(i int) float32, chosen func(i int)) error {
	w, h := window.Dx(), window.Dy()
	position := func(x, y int) int { return (window.Min.Y+y)*photo.Rect.Dx() + window.Min.X + x }
	unary, row := scene.NewScores(w, h, 2), make([]float32, w)
	defer unary.Release()
	for y := range h {
		for x := range row {
			row[x] = cost(position(x, y))
		}
		unary.SetPlane(y, 1, row)
	}
	k := filter.New(resample.Photo(photo.SubImage(window).(*image.RGBA), w, h), filter.Kernels{
		Bilateral: filter.Bilateral{Weight: 8, XY: 20, RGB: 10}, Spatial: filter.Spatial{Weight: 4, XY: 3}, Normalisation: filter.Symmetric,
	})
	defer k.Release()
	result, err := crf.Solve(ctx, crf.Problem{Unary: unary, Filter: k}, crf.Method{Iterations: 10}, nil)
	if err != nil {
		return err
	}
	for i, label := range result.Labels.Pix {
		if label == 1 {
			chosen(position(i%w, i/w))
		}
	}
	return nil
}
