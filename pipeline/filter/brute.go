package filter

import (
	"image"
	"math"

	"gonum.org/v1/gonum/floats"

	"streetcut/pipeline/simd"
)

// between returns the kernel, without its weight, for two pixels' features.
func between(a, b []float64) float64 {
	distance := floats.Distance(a, b, 2)
	return math.Exp(-distance * distance / 2)
}

// Matrix returns the terms' K by its definition, without their compatibilities, as N×N numbers.
// The practical has no diagonal.
func Matrix(size image.Point, terms []Term, diagonal bool) []float64 {
	n := size.X * size.Y
	matrix, one := make([]float64, n*n), make([]float64, n*n)
	for _, t := range terms {
		features, points, degrees := t.features(size), make([][]float64, n), make([]float64, n)
		for a := range points {
			points[a] = t.at(nil, features, size.X, a%size.X, a/size.X)
		}
		for i := range one {
			one[i] = between(points[i/n], points[i%n])
			degrees[i/n] += one[i]
		}
		for i, value := range one {
			switch t.Normalisation {
			case Symmetric:
				value /= math.Sqrt(degrees[i/n] * degrees[i%n])
			case Before:
				value /= degrees[i%n]
			case After:
				value /= degrees[i/n]
			}
			if diagonal || i/n != i%n {
				matrix[i] += t.Weight / 2 * value
			}
		}
	}
	return matrix
}

// Brute returns a filter that multiplies by each term's Matrix: the oracle for small photos.
func Brute(size image.Point, terms []Term, diagonal bool) *Filter {
	f := &Filter{layout: newLayout(size, terms)}
	for _, t := range terms {
		f.add(t, brute{layout: f.layout, matrix: Matrix(size, []Term{t}, diagonal)})
	}
	return f
}

// brute has the pixels themselves as its vertices.
type brute struct {
	layout
	matrix []float64
	width  int
}

func (b brute) open(labels int) steps { return brute{b.layout, b.matrix, rowWidth(labels)} }
func (b brute) release()              {}
func (b brute) size() int             { return b.W * b.H * b.width }

// each visits a tile's values, with their places among the vertices.
func (b brute) each(tile int, planes []float32, visit func(value *float32, place int)) {
	x, y, n := b.Pixels(tile)
	for i := range planes {
		if i%simd.Span < n {
			visit(&planes[i], (y*b.W+x+i%simd.Span)*b.width+i/simd.Span)
		}
	}
}

func (b brute) splat(vertices []float32, _, tile int, planes []float32) {
	b.each(tile, planes, func(value *float32, place int) { vertices[place] = *value })
}

func (b brute) slice(planes, vertices []float32, _, tile int, add bool) {
	if !add {
		clear(planes)
	}
	b.each(tile, planes, func(value *float32, place int) { *value += vertices[place] })
}

func (b brute) blur(dst, src []float32, _ Mode) {
	for i := range dst {
		var sum float64
		for other, k := range b.matrix[i/b.width*b.W*b.H:][:b.W*b.H] {
			sum += k * float64(src[other*b.width+i%b.width])
		}
		dst[i] = float32(sum)
	}
}
