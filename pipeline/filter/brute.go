package filter

import (
	"image"
	"math"

	"streetcut/pipeline/simd"
)

// between returns the kernel, without its weight, for the pixels at (x, y) and (u, v).
func (k Bilateral) between(photo *image.RGBA, x, y, u, v int) float64 {
	var colour int
	for c, a := range photo.Pix[photo.PixOffset(x, y):][:3] {
		d := int(a) - int(photo.Pix[photo.PixOffset(u, v)+c])
		colour += d * d
	}
	return math.Exp(-float64((x-u)*(x-u)+(y-v)*(y-v))/(2*k.XY*k.XY) - float64(colour)/(2*k.RGB*k.RGB))
}

// Matrix returns K by its definition, as N×N numbers for N pixels. The practical has no diagonal.
func Matrix(photo *image.RGBA, k Kernels, diagonal bool) []float64 {
	w, n := photo.Rect.Dx(), photo.Rect.Dx()*photo.Rect.Dy()
	matrix, one := make([]float64, n*n), make([]float64, n*n)
	for _, kernel := range []Bilateral{k.Bilateral, {k.Spatial.Weight, k.Spatial.XY, math.Inf(1)}} {
		if kernel.Weight == 0 {
			continue
		}
		degrees := make([]float64, n)
		for i := range one {
			a, b := i/n, i%n
			one[i] = kernel.between(photo, a%w, a/w, b%w, b/w)
			degrees[a] += one[i]
		}
		for i, value := range one {
			if k.Normalisation == Symmetric {
				value /= math.Sqrt(degrees[i/n] * degrees[i%n])
			}
			if diagonal || i/n != i%n {
				matrix[i] += kernel.Weight / 2 * value
			}
		}
	}
	return matrix
}

// Brute returns a filter that multiplies by the Matrix: the oracle for small photos.
func Brute(photo *image.RGBA, k Kernels, diagonal bool) *Filter {
	l := newLayout(photo)
	return &Filter{layout: l, factors: []factor{brute{layout: l, matrix: Matrix(photo, k, diagonal)}}}
}

// brute has the pixels themselves as its vertices.
type brute struct {
	layout
	matrix []float64
	labels int
}

func (b brute) open(labels int) steps { return brute{b.layout, b.matrix, labels} }
func (b brute) release()              {}
func (b brute) size() int             { return b.Tiles() * b.labels * simd.Span }

func (b brute) splat(vertices []float32, _, tile int, planes []float32) {
	copy(vertices[tile*len(planes):], planes)
}

func (b brute) slice(planes, vertices []float32, _, tile int, _ bool) {
	copy(planes, vertices[tile*len(planes):])
}

func (b brute) blur(dst, src []float32, _ Mode) {
	n := b.W * b.H
	at := func(pixel, label int) int {
		x := pixel % b.W
		return ((pixel/b.W*b.across+x/simd.Span)*b.labels+label)*simd.Span + x%simd.Span
	}
	clear(dst)
	for i := range n * b.labels {
		var sum float64
		for other, k := range b.matrix[i%n*n:][:n] {
			sum += k * float64(src[at(other, i/n)])
		}
		dst[at(i%n, i/n)] = float32(sum)
	}
}
