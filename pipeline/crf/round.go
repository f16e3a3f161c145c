package crf

import (
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

func newRounding(p Problem) Rounding {
	return Rounding{scene.NewMap[uint8](p.Unary.W, p.Unary.H), scene.NewMap[uint8](p.Unary.W, p.Unary.H)}
}

// rounder is one goroutine's room for rounding tiles.
type rounder struct {
	Problem
	negated []float32
	low     *simd.Plane
	index   *[simd.Span]uint8
}

func newRounder(p Problem) rounder {
	return rounder{p, p.planes(), new(simd.Plane), new([simd.Span]uint8)}
}

func (r rounder) release() { simd.Return(r.negated) }

// round gives each pixel of a tile the label of its greatest y. The planes are those of the listed
// labels, or of all if that is nil.
func (r rounder) round(dst Rounding, tile int, y []float32, labels []uint8, certainty bool) {
	simd.ArgMax(r.index, y)
	pixels := r.pixels(dst.Labels, tile)
	copy(pixels, r.index[:])
	if labels != nil {
		for i, plane := range pixels {
			pixels[i] = labels[plane]
		}
	}
	if certainty {
		simd.Scale(r.negated[:len(y)], y, -255)
		simd.PlaneMin(r.low, r.negated[:len(y)])
		simd.Scale(r.low[:], r.low[:], -1)
		simd.ToBytes(r.pixels(dst.Certainty, tile), r.low[:])
	}
}
