package unary

import (
	"image"
	"slices"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

// Flat returns the size that the CRF solves a shape at. A volume's slices lie below each other, and a list is one row.
func Flat(shape []int) image.Point {
	last := len(shape) - 1
	return image.Pt(shape[last], npy.Count(shape[:last]))
}

// CommonShape returns the shape of the points that an array of features and one of unaries are both about: of a
// list, a picture or a volume. Either may have one more axis, first or last; a mask has none.
func CommonShape(features, unaries *npy.Reader) ([]int, error) {
	const mostAxes = 3
	d := features.Shape
	var candidates [][]int
	if len(d) > 1 && d[len(d)-1] <= filter.MaxFeatures {
		candidates = append(candidates, d[:len(d)-1])
	}
	if len(d) > 1 && d[0] <= filter.MaxFeatures {
		candidates = append(candidates, d[1:])
	}
	candidates = append(candidates, d)
	const mostChannels = 4 // of a picture, whose one-hot labels may have its very shape
	if unaries.Integer && slices.Equal(d, unaries.Shape) && (len(d) < 2 || d[len(d)-1] > mostChannels) {
		candidates = [][]int{d}
	}
	for _, shape := range candidates {
		if len(shape) > 0 && len(shape) <= mostAxes && !slices.Contains(d, 0) && exactAxes(unaries.Shape, shape) != nil {
			return shape, nil
		}
	}
	return nil, fault.Malformed.Errorf("the features are %s and the unaries %s: they must have the same one to three axes, besides those of the bands and the labels",
		formatShape(features.Shape), formatShape(unaries.Shape))
}

// ReadPoints reads the unaries of points that are no photo. A mask has one confidence everywhere.
func ReadPoints(array *npy.Reader, shape []int, options Options) (*Unary, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	a, err := onlyReading(options.Layout.filter(exactAxes(array.Shape, shape)), array.Shape)
	if err != nil {
		return nil, err
	}
	options.Graded = false
	return readArray(array, a, &image.RGBA{Rect: image.Rectangle{Max: Flat(shape)}}, options)
}
