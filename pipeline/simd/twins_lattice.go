package simd

import (
	"math"
	"slices"
)

// embedGo finds each pixel's simplex. In the lattice's own basis the simplices are those of Kuhn's
// triangulation: from the floor of the coordinates, step along the axes in order of falling
// fractional part. The barycentric weights are the differences of those parts.
func embedGo(keys []uint32, weights []float32, rgba []uint8, e Embedding) {
	for x := range Span {
		features := [4]float32{float32(x), float32(rgba[4*x]), float32(rgba[4*x+1]), float32(rgba[4*x+2])}
		var key [2]uint32
		var order [5]uint32 // the bits of 1 + fraction, with the axis in the last three
		for axis := range order {
			u := e.Origin[axis]
			for j, f := range features {
				u += float32(f * e.Basis[axis][j])
			}
			z := float32(math.Floor(float64(u)))
			order[axis] = math.Float32bits(u-z+1)&^7 | uint32(axis)
			for half := range key {
				key[half] += uint32(int32(z)) * e.Stride[half][axis]
			}
		}
		slices.Sort(order[:])
		previous := float32(2)
		for k := range Corners {
			keys[k*Span+x], keys[(Corners+k)*Span+x] = key[0], key[1]
			next := math.Float32bits(1)
			if k < len(order) {
				next = order[len(order)-1-k]
			}
			fraction := math.Float32frombits(next &^ 7)
			weights[k*Span+x], previous = previous-fraction, fraction
			for half := range key {
				key[half] += e.Stride[half][next&7]
			}
		}
	}
}

func splatGo(values []float32, width int, vertices []int32, weights, pixels []float32) {
	for i, vertex := range vertices[:Corners*Span] {
		row := values[int(vertex)*width:][:width]
		mixGo(row, row, pixels[i%Span*width:], 1, weights[i])
	}
}

func sliceGo(values []float32, width int, vertices []int32, weights, pixels []float32) {
	clear(pixels[:Span*width])
	for i, vertex := range vertices[:Corners*Span] {
		pixel := pixels[i%Span*width:][:width]
		mixGo(pixel, pixel, values[int(vertex)*width:], 1, weights[i])
	}
}

func blurGo(dst, own, before, after []float32, width int, neighbours []int32) {
	for n := 0; n < len(neighbours); n += 2 {
		row, first, second := n/2*width, before[int(neighbours[n])*width:], after[int(neighbours[n+1])*width:]
		for j := range width {
			dst[row+j] = own[row+j] + (first[j]+second[j])/2
		}
	}
}
