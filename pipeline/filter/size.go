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
func (s Size) Solving(labels int) int64 { return s.Held + s.PerLabel*int64((labels+3)/4*4) }

// Bounds returns the least and the greatest Size of any photo with these sides.
func Bounds(sides image.Point, k Kernels) (least, most Size) {
	l := newLayout(&image.RGBA{Rect: image.Rectangle{Max: sides}})
	corners := int64(l.Tiles()) * tileCorners
	return l.size(k, 0, 0), l.size(k, corners, corners)
}

// Measure returns the Size for a photo, within a few percent. It takes almost no memory, and about
// half the time of New.
func Measure(photo *image.RGBA, k Kernels) Size {
	l := newLayout(photo)
	if k.Bilateral.Weight == 0 {
		return l.size(k, 0, 0)
	}
	names := newNaming(l.W, l.H, k.Bilateral.bounded())
	var vertices, mentions atomic.Int64
	l.EachBand(func(_ int, tiles iter.Seq[int]) { // a band has its own copy of each vertex that it touches
		e, seen, keys := newEmbedder(l, photo, &names), &recent{list: make([]uint64, tileCorners)}, new(distinct)
		weights, positions, listed := make([]float32, tileCorners), new([tileCorners]int32), 0
		for tile := range tiles {
			e.embed(tile, weights)
			seen.list = seen.list[:0]
			seen.note(positions, &e.halves, &names)
			listed += len(seen.list)
			for _, key := range seen.list {
				keys.add(key)
			}
		}
		vertices.Add(min(keys.count(), int64(listed)))
		mentions.Add(int64(listed))
	})
	return l.size(k, vertices.Load(), mentions.Load())
}

// Size returns what a filter that has been built takes.
func (f *Filter) Size() Size { return f.taken }

func (l layout) size(k Kernels, vertices, mentions int64) Size {
	const buffers = 4 // of vertices: a Product's three, and about one that the pools keep from finding the degrees
	pixels := int64(l.Tiles()) * simd.Span
	s := Size{Held: 4 * pixels, Bands: l.bands} // the degrees
	if k.Bilateral.Weight > 0 {
		s.Held += 8 * simd.Corners * (pixels + vertices)                                                        // rows and weights; neighbours
		s.Building = max(8*simd.Corners*pixels+16*mentions, 48*vertices)                                        // the lists of keys; the degrees' product
		columns, share := newNaming(l.W, l.H, k.Bilateral.bounded()).columns, 1/(1+float64(l.W)/k.Bilateral.XY) // of the tallest
		s.Held += int64(unsafe.Sizeof(column{})) * int64(columns)
		s.Building += 32 * int64(share*float64(mentions)) * int64(min(simd.Threads(), columns)) // each core sorts a column's keys
		tallest := int64(share * float64(vertices))
		blurring := 8 * max(tallest, min(tallest*int64(simd.Threads()), vertices/6)) // each task keeps eight columns
		s.PerLabel = 4 * (buffers*vertices + blurring)
	}
	if k.Spatial.Weight > 0 {
		one := newGaussian(l, k.Spatial, None).open(1)
		defer one.release()
		s.PerLabel += 4 * buffers * int64(one.size())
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
