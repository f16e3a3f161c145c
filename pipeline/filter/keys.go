package filter

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"streetcut/pipeline/simd"
)

// basis returns the matrix that takes d features to the lattice's basis. The features are scaled so that
// splat, blur and slice have variance 1 together, and lifted to the plane Σ e = 0 in d + 1 dimensions;
// coordinate i is then z_i = (e_i − e_d)/(d + 1).
func basis(features []feature) [][]float64 {
	lift := func(axis, feature int) float64 {
		switch {
		case axis <= feature:
			return 1
		case axis == feature+1:
			return -float64(axis)
		}
		return 0
	}
	m := make([][]float64, len(features))
	for i := range m {
		for j, f := range features {
			m[i] = append(m[i], (lift(i, j)-lift(len(m), j))*math.Sqrt(2./3/float64((j+1)*(j+2)))/f.sigma)
		}
	}
	return m
}

// multiple returns how often coordinate z_axis counts in a digit. The digits are d sums of a vertex's coordinates
// that name it, the most significant first. Each of the first three depends on one feature alone.
func multiple(digit, axis int) int {
	switch {
	case axis > digit+1:
		return 0
	case digit < 3 && axis > digit:
		return -axis
	case axis > digit:
		return -1
	case digit < 3 || axis == digit:
		return 1
	}
	return 0
}

// naming gives each vertex a key that is linear in its coordinates. A neighbour's key is then a
// constant away, so in sorted order the neighbours come in order too.
//
// The key is made of two halves of up to 32 bits. The vertices that share the first digit are a column.
type naming struct {
	features            []feature
	origin              []float64 // is taken from the features, where they are too far from 0 for float32
	basis               [][]float64
	strides             simd.Strides
	offsets             [2]uint32
	lowBits, columnBits int // below the high half, and below the first digit
	columns             int
	steps               []uint64 // what a step along each blur axis adds to a key
}

func newNaming(features []feature) *naming {
	const far = 1 << 15 // σ
	d := len(features)
	n := &naming{features: features, origin: make([]float64, d), basis: basis(features), steps: make([]uint64, d+1)}
	for i, f := range features {
		if max(f.low, -f.high) > far*f.sigma {
			n.origin[i] = f.low
		}
	}
	low, size := make([]int, d), make([]int, d)
	for digit := range d {
		low[digit], size[digit] = n.span(digit)
	}
	n.columns = size[0]
	for digit, places := range n.places(size) {
		for half, place := range places {
			n.offsets[half] -= uint32(place * low[digit])
			for axis := range d {
				stride := place * multiple(digit, axis)
				n.strides[half*simd.MaxDimensions+n.plane(axis)] += uint32(stride)
				n.steps[axis] += uint64(stride) << (half * n.lowBits)
				n.steps[d] -= uint64(stride) << (half * n.lowBits) // the last axis is the diagonal
			}
		}
	}
	return n
}

// places returns what 1 in each digit adds to each half of a key. The first two digits are the high half and the
// rest the low. If they do not fit, all but the first are hashed into both: of a million vertices in a column,
// fewer than one pair is then expected to share a key, which only blurs them together.
func (n *naming) places(size []int) [][2]int {
	places, rows, cells, sum := make([][2]int, len(size)), 1, 1, 0
	for digit := len(size) - 1; digit > 0; digit-- {
		sum += size[digit]
		if digit == 1 {
			places[digit], rows = [2]int{0, 1}, size[digit]
		} else {
			places[digit], cells = [2]int{cells, 0}, min(cells*size[digit], 1<<33)
		}
	}
	rowBits, mostRowBits := bits.Len(uint(rows)), 32-bits.Len(uint(size[0]))
	n.lowBits = bits.Len(uint(cells))
	if n.lowBits > 32 || rowBits > mostRowBits {
		n.lowBits, rowBits = 32, mostRowBits
		random := rand.New(rand.NewPCG(1, 1))
		for digit := range places {
			places[digit] = [2]int{random.IntN(1<<32/sum + 1), random.IntN(1<<rowBits/sum + 1)}
		}
	}
	places[0], n.columnBits = [2]int{0, 1 << rowBits}, n.lowBits+rowBits
	return places
}

// margin is the room on both sides of a digit: a corner is at most 6 from its pixel, and its neighbour 3 more.
const margin = 10

// span returns a digit's least value and how many it can take, with room for every neighbour.
func (n *naming) span(digit int) (low, size int) {
	var least, greatest float64
	for i, f := range n.features {
		var slope float64
		for axis, row := range n.basis {
			slope += float64(multiple(digit, axis)) * row[i]
		}
		from, to := slope*(f.low-n.origin[i]), slope*(f.high-n.origin[i])
		least, greatest = least+min(from, to), greatest+max(from, to)
	}
	low = int(math.Floor(least)) - margin
	return low, int(math.Ceil(greatest)) + margin - low
}

// plane returns where simd.Embed is given a coordinate. They go in reverse, so that a point between two simplices,
// as many of a grid's are, takes the one that pydensecrf gives it.
func (n *naming) plane(axis int) int { return len(n.features) - 1 - axis }

func (n *naming) column(key uint64) int { return int(key >> (n.columnBits & 63)) }

// across returns how many columns to the right a step along a blur axis leads: 1, −1 or 0.
func across(axis int) int { return multiple(0, axis) }
