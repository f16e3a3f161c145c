package filter

import (
	"math"
	"math/bits"

	"streetcut/pipeline/simd"
)

// Outside these, a width changes nothing: whole-numbered features are all apart, or all together.
const narrowest, widest = 0.1, 1e7

func (k Bilateral) bounded() Bilateral {
	return Bilateral{k.Weight, min(max(k.XY, narrowest), widest), min(max(k.RGB, narrowest), widest)}
}

// coordinates returns the matrix that takes (x, y, r, g, b) to the lattice's basis. The features are
// scaled so that splat, blur and slice have variance 1 together, and lifted to the plane Σ e = 0
// in six dimensions; coordinate i is then z_i = (e_i − e_5)/6.
func coordinates(k Bilateral) (m [5][5]float64) {
	const d = 5
	lift := func(axis, feature int) float64 {
		switch {
		case axis <= feature:
			return 1
		case axis == feature+1:
			return -float64(axis)
		}
		return 0
	}
	for j, sigma := range [d]float64{k.XY, k.XY, k.RGB, k.RGB, k.RGB} {
		for i := range m {
			m[i][j] = (lift(i, j) - lift(d, j)) * math.Sqrt(2./3/float64((j+1)*(j+2))) / sigma
		}
	}
	return m
}

// digits are five sums of a vertex's coordinates that name it, the most significant first. The first
// depends on x alone, the second on y alone, and the rest on the colour alone.
var digits = [5][5]int{{1, -1, 0, 0, 0}, {1, 1, -2, 0, 0}, {1, 1, 1, -3, 0}, {0, 0, 0, 1, -1}, {0, 0, 0, 0, 1}}

// naming gives each vertex a key that is linear in its coordinates. A neighbour's key is then a
// constant away, so in sorted order the neighbours come in order too.
//
// The key is made of two halves of up to 32 bits, for position and for colour. The vertices that
// share the first digit are a column.
type naming struct {
	basis                  [5][5]float64
	strides                [2][8]uint32 // of each coordinate, in the colour's half and the position's
	offsets                [2]uint32
	colourBits, columnBits int // below the position's half, and below the first digit
	columns                int
	steps                  [simd.Corners]uint64 // what a step along each blur axis adds to a key
}

// newNaming widens a σ until the keys fit, which they do above 0.4 on any photo.
func newNaming(w, h int, k Bilateral) naming {
	for {
		n := naming{basis: coordinates(k)}
		var low, size [5]float64
		for d, digit := range digits {
			low[d], size[d] = n.span(digit, [5]float64{float64(w), float64(h), 255, 255, 255})
		}
		rowBits := bits.Len(uint(size[1]))
		switch {
		case size[0]*float64(uint(1)<<rowBits) > math.MaxUint32:
			k.XY *= 1.1
			continue
		case size[2]*size[3]*size[4] > math.MaxUint32:
			k.RGB *= 1.1
			continue
		}
		n.columns, n.colourBits = int(size[0]), bits.Len(uint(size[2]*size[3]*size[4]))
		n.columnBits = n.colourBits + rowBits
		for d, place := range [5]int{1 << rowBits, 1, int(size[3] * size[4]), int(size[4]), 1} {
			half := [5]int{1, 1, 0, 0, 0}[d]
			n.offsets[half] -= uint32(place * int(low[d]))
			for axis, times := range digits[d] {
				n.strides[half][axis] += uint32(place * times)
				step := uint64(place*times) << (half * n.colourBits)
				n.steps[axis] += step
				n.steps[simd.Corners-1] += step // the last axis is the diagonal
			}
		}
		return n
	}
}

// span returns a digit's least value and how many it can take, with room for every neighbour.
func (n *naming) span(digit [5]int, largest [5]float64) (low, size float64) {
	const margin = 10 // a corner is at most 6 from its pixel, and its neighbour 3 more
	var high float64
	for feature, extent := range largest {
		var slope float64
		for axis, times := range digit {
			slope += float64(times) * n.basis[axis][feature]
		}
		low, high = low+min(0, slope*extent), high+max(0, slope*extent)
	}
	low = math.Floor(low) - margin
	return low, math.Ceil(high) + margin - low
}

func (n *naming) key(colour, position uint32) uint64 {
	return uint64(position+n.offsets[1])<<(n.colourBits&63) | uint64(colour+n.offsets[0])
}

func (n *naming) column(key uint64) int { return int(key >> (n.columnBits & 63)) }

// across returns how many columns to the right a step along a blur axis leads: 1, −1 or 0.
func across(axis int) int { return [simd.Corners]int{digits[0][0], digits[0][1]}[axis] }
