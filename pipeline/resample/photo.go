// Package resample changes the size of photos and score maps. Pixel centres are aligned, corners
// are not, as in PyTorch's interpolate and in Pillow.
package resample

import (
	"image"
	"math"

	"streetcut/pipeline/simd"
)

// Cubic is Keys's kernel with the parameter a: −0.5 for photos, −0.75 in PyTorch.
func Cubic(a, x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return ((a+2)*x-(a+3))*x*x + 1
	case x < 2:
		return a * (((x-5)*x+8)*x - 4)
	}
	return 0
}

// window holds the weights of the source samples from first on.
type window struct {
	first   int
	weights []float32
}

// windows returns a cubic filter for each output sample, widened against aliasing when shrinking.
func windows(from, to int) []window {
	step := float64(from) / float64(to)
	width := max(step, 1)
	all := make([]window, to)
	for i := range all {
		centre := (float64(i)+0.5)*step - 0.5
		first, last := max(0, int(math.Ceil(centre-2*width))), min(from-1, int(centre+2*width))
		weights, total := make([]float32, last-first+1), float32(0)
		for k := range weights {
			weights[k] = float32(Cubic(-0.5, (float64(first+k)-centre)/width))
			total += weights[k]
		}
		simd.Scale(weights, weights, 1/total)
		all[i] = window{first, weights}
	}
	return all
}

// Photo returns src, which may be a sub-image, as a photo of w × h pixels.
func Photo(src *image.RGBA, w, h int) *image.RGBA {
	size := src.Rect.Size()
	if size == image.Pt(w, h) && src.Rect.Min == (image.Point{}) && src.Stride == 4*w {
		return src
	}
	dst, across, down := image.NewRGBA(image.Rect(0, 0, w, h)), windows(size.X, w), windows(size.Y, h)
	// A band of rows is filtered down the columns and transposed. A pixel's four channels in all of
	// the band's rows are then one plane, so the pass along the rows is vectorised too.
	const band = simd.Span / 4
	simd.Ranges(h, band, func(from, to int) {
		longest := band * 4 * max(size.X, w)
		rows, columns := simd.Borrow[float32](longest), simd.Borrow[float32](longest)
		defer simd.Return(rows, columns)
		clear(rows[:band*4*size.X])
		for y := from; y < to; y++ {
			for k, weight := range down[y].weights {
				simd.AddBytes(rows[(y-from)*4*size.X:][:4*size.X], src.Pix[(down[y].first+k)*src.Stride:], weight)
			}
		}
		simd.Transpose(columns, band, rows, 4*size.X, band, 4*size.X)
		for x, win := range across {
			simd.Convolve(rows[x*simd.Span:], 0, columns[win.first*simd.Span:], 0, simd.Span, win.weights, 1)
		}
		simd.Transpose(columns, 4*w, rows, band, 4*w, band)
		simd.ToBytes(dst.Pix[from*4*w:to*4*w], columns)
	})
	return dst
}

// Linear returns the two source samples around output sample i, and the weight of the second.
func Linear(i, from, to int) (first, second int, weight float32) {
	return Between((float64(i)+0.5)*float64(from)/float64(to), from)
}

// Between is Linear for a position among n samples, whose centres lie at ½, 1½ and so on.
func Between(position float64, n int) (first, second int, weight float32) {
	centre := max(0, position-0.5)
	first = min(int(centre), n-1)
	return first, min(first+1, n-1), float32(centre - float64(first))
}
