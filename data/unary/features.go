package unary

import (
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"

	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

// ReadFeatures reads what the CRF's kernels may compare besides position and colour, from an array or a picture.
// It returns each band's values. shape is that of the pixels, such as height and width. admit is told how many bands
// there are before memory is taken for them, and may refuse.
func ReadFeatures(src npy.Source, shape []int, admit func(bands int) error) ([][]float32, error) {
	array, other, err := npy.Open(src)
	if err != nil {
		return nil, err
	}
	if array == nil {
		return readBands(other, shape, admit)
	}
	n := npy.Count(shape)
	readings := slices.DeleteFunc(exactAxes(array.Shape, shape), func(a axes) bool { return a.labels > filter.MaxFeatures })
	if len(readings) == 0 {
		return nil, fault.Malformed.Errorf("the features are %s; they must be %s, with or without an axis of up to %d bands before or after",
			formatShape(array.Shape), formatShape(shape), filter.MaxFeatures)
	}
	a := readings[0]
	if err := admit(a.labels); err != nil {
		return nil, err
	}
	values, err := npy.All[float64](array)
	if err != nil {
		return nil, err
	}
	if a.layout == LabelsFirst {
		return split(a.labels, n, func(i, band int) float64 { return values[band*n+i] }), nil
	}
	return split(a.labels, n, func(i, band int) float64 { return values[i*a.labels+band] }), nil
}

// split returns each band's values. It centres those that lie so far from 0 that float32 would blur them, as a map's coordinates do.
func split(bands, n int, value func(i, band int) float64) [][]float32 {
	const far = 1 << 16
	all := make([][]float32, bands)
	for band := range all {
		all[band] = make([]float32, n)
		origin := value(0, band)
		if math.Abs(origin) < far {
			origin = 0
		}
		for i := range n {
			all[band][i] = float32(value(i, band) - origin)
		}
	}
	return all
}

// readBands reads a picture's grey levels or its three colours, with the 8 or 16 bits that it has.
func readBands(r io.Reader, shape []int, admit func(bands int) error) ([][]float32, error) {
	data, header, err := readPicture(r)
	if err != nil {
		return nil, err
	}
	if own := []int{header.Height, header.Width}; !slices.Equal(own, shape) {
		return nil, fault.Malformed.Errorf("the features are %s, but the photo is %s (height × width)", formatShape(own), formatShape(shape))
	}
	if err := admit(3); err != nil {
		return nil, err
	}
	picture, _, err := photo.DecodeStored(data)
	if err != nil {
		return nil, err
	}
	if picture.Bounds().Size() != header.Size() {
		return nil, fault.Unsupported.Errorf("the picture of the features is turned by its EXIF orientation: save it upright")
	}
	n, w := npy.Count(shape), header.Width
	switch p := picture.(type) {
	case *image.Gray:
		return split(1, n, func(i, _ int) float64 { return float64(p.Pix[i/w*p.Stride+i%w]) }), nil
	case *image.Gray16:
		return split(1, n, func(i, _ int) float64 { return float64(binary.BigEndian.Uint16(p.Pix[i/w*p.Stride+2*(i%w):])) }), nil
	}
	unit := 257.0
	switch picture.(type) {
	case *image.RGBA64, *image.NRGBA64:
		unit = 1
	}
	return split(3, n, func(i, band int) float64 {
		r, g, b, _ := picture.At(i%w, i/w).RGBA()
		return float64([3]uint32{r, g, b}[band]) / unit
	}), nil
}

// ReadCompatibility reads an array of L×L numbers, or of the L of a diagonal.
func ReadCompatibility(src npy.Source, labels int) ([]float32, error) {
	array, _, err := npy.Open(src)
	switch {
	case err != nil:
		return nil, err
	case array == nil:
		return nil, fault.Unsupported.Errorf("the compatibility must be a .npy array")
	case !slices.Equal(array.Shape, []int{labels, labels}) && !slices.Equal(array.Shape, []int{labels}):
		return nil, fault.Malformed.Errorf("the compatibility is %s; with %d labels it must be %[2]d×%[2]d, or %[2]d long", formatShape(array.Shape), labels)
	}
	return npy.All[float32](array)
}
