package filter

import (
	"image"
	"iter"
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"streetcut/pipeline/simd"
)

// Size is the memory that K takes for one photo, in bytes. It grows as the kernels narrow, and with
// the variety of the photo's colours.
type Size struct {
	Held     int64 // by the Filter
	Building int64 // besides that, while New runs
	PerLabel int64 // by a Product
	Bands    int   // that a solver works on at once
}

// Solving returns what the filter and a product take for signals of this many labels.
func (s Size) Solving(labels int) int64 { return s.Held + s.PerLabel*int64(rowWidth(labels)) }

// count is the size of a term's lattice, and of the lists of keys that it is made from.
type count struct {
	vertices, mentions int64
	columns            int
}

// sizeBy returns the Size of terms whose lattices a function counts.
func sizeBy(size image.Point, terms []Term, counted func(layout, Term, *naming) (vertices, mentions int64)) Size {
	l, counts := newLayout(size, terms), make([]count, len(terms))
	for i, t := range terms {
		if !t.separable() {
			names := newNaming(t.features(size))
			counts[i].vertices, counts[i].mentions = counted(l, t, names)
			counts[i].columns = names.columns
		}
	}
	return l.size(terms, counts)
}

// Bounds returns the least and the greatest Size that the terms can have, whatever their colours.
func Bounds(size image.Point, terms []Term) (least, most Size) {
	return sizeBy(size, terms, func(layout, Term, *naming) (int64, int64) { return 0, 0 }),
		sizeBy(size, terms, func(l layout, t Term, _ *naming) (int64, int64) {
			corners := int64(l.Tiles()) * simd.Span * int64(t.Dimensions()+1)
			return corners, corners
		})
}

// Measure returns the Size of the terms, within a few percent. It takes almost no memory, and about
// half the time of Build.
func Measure(size image.Point, terms []Term) Size { return sizeBy(size, terms, measure) }

func measure(l layout, t Term, names *naming) (int64, int64) {
	var vertices, mentions atomic.Int64
	l.EachBand(func(_ int, tiles iter.Seq[int]) { // a band has its own copy of each vertex that it touches
		corners := (t.Dimensions() + 1) * simd.Span
		e, seen, keys := newEmbedder(l, t, names), &recent{list: make([]uint64, corners)}, new(distinct)
		weights, positions, listed := make([]float32, corners), make([]int32, corners), 0
		for tile := range tiles {
			e.embed(tile, weights)
			seen.list = seen.list[:0]
			seen.note(positions, e.low, e.high, names)
			listed += len(seen.list)
			for _, key := range seen.list {
				keys.add(key)
			}
		}
		vertices.Add(min(keys.count(), int64(listed)))
		mentions.Add(int64(listed))
	})
	return vertices.Load(), mentions.Load()
}

// Size returns what a filter that has been built takes.
func (f *Filter) Size() Size { return f.taken }

func (l layout) size(terms []Term, counts []count) Size {
	const buffers = 4 // of vertices: a Product's three, and about one that the pools keep from finding the degrees
	pixels := int64(l.Tiles()) * simd.Span
	s := Size{Held: 4 * pixels, Bands: l.bands} // the degrees
	for i, t := range terms {
		if t.separable() {
			s.PerLabel += 4 * buffers * int64(newGaussian(l, t).vertices())
			continue
		}
		c, corners := counts[i], int64(t.Dimensions()+1)
		s.Held += 8*corners*(pixels+c.vertices) + int64(unsafe.Sizeof(column{}))*int64(c.columns) // rows and weights; neighbours
		share := 1 / float64(max(1, c.columns-2*margin-1))                                        // of the tallest column
		lists, degrees := 8*corners*pixels+16*c.mentions, 48*c.vertices
		sorting := 32 * int64(share*float64(c.mentions)) * int64(min(simd.Threads(), c.columns)) // each core sorts a column's keys
		s.Building = max(s.Building, max(lists, degrees)+sorting)
		tallest := int64(share * float64(c.vertices))
		blurring := 8 * max(tallest, min(tallest*int64(simd.Threads()), c.vertices/6)) // each task keeps eight columns
		s.PerLabel += 4 * (buffers*c.vertices + blurring)
	}
	return s
}

// distinct counts different keys by HyperLogLog (Flajolet et al., 2007), within about 2%.
type distinct [1 << registerBits]uint8

const registerBits = 12

func (d *distinct) add(key uint64) {
	high, low := bits.Mul64(key, 0x9e3779b97f4a7c15)
	hash := (high ^ low) * 0xbf58476d1ce4e5b9
	register := &d[hash>>(64-registerBits)]
	*register = max(*register, uint8(bits.LeadingZeros64(hash<<registerBits))+1)
}

// count is too high below about 10,000 keys, where memory is no concern.
func (d *distinct) count() int64 {
	var sum float64
	for _, zeros := range d {
		sum += math.Ldexp(1, -int(zeros))
	}
	return int64(0.7213 * float64(len(d)*len(d)) / sum)
}
