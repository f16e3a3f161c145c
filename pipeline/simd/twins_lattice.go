package simd

import (
	"math"
	"slices"
)

// embedGo finds each pixel's simplex. In the lattice's own basis the simplices are those of Kuhn's
// triangulation: from the floor of the coordinates, step along the axes in order of falling
// fractional part. The barycentric weights are the differences of those parts.
func embedGo(low, high []uint32, weights, coordinates []float32, strides []uint32) {
	const axisBits = MaxDimensions - 1
	order := make([]uint32, len(coordinates)/Span) // the bits of 1 + fraction, with the axis in the last four
	for x := range Span {
		var key [2]uint32
		step := func(axis, times uint32) {
			key = [2]uint32{key[0] + times*strides[axis], key[1] + times*strides[MaxDimensions+axis]}
		}
		for axis := range order {
			u := coordinates[axis*Span+x]
			z := float32(math.Floor(float64(u)))
			order[axis] = math.Float32bits(u-z+1)&^axisBits | uint32(axis)
			step(uint32(axis), uint32(int32(z)))
		}
		slices.Sort(order)
		previous := float32(2)
		for k := range len(order) + 1 {
			low[k*Span+x], high[k*Span+x] = key[0], key[1]
			next := math.Float32bits(1)
			if k < len(order) {
				next = order[len(order)-1-k]
			}
			fraction := math.Float32frombits(next &^ axisBits)
			weights[k*Span+x], previous = previous-fraction, fraction
			step(next&axisBits, 1)
		}
	}
}

func channelsGo(dst []float32, rgba []uint8) {
	for i := range dst {
		dst[i] = float32(rgba[4*(i%Span)+i/Span])
	}
}

func splatGo(values []float32, width int, vertices, _ []int32, weights, pixels []float32) {
	for i, vertex := range vertices {
		row := values[int(vertex)*width:][:width]
		mixGo(row, row, pixels[i%Span*width:], 1, weights[i])
	}
}

func sliceGo(values []float32, width int, vertices, _ []int32, weights, pixels []float32) {
	for i, vertex := range vertices {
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
