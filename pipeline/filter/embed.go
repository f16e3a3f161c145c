package filter

import (
	"iter"

	"streetcut/pipeline/simd"
)

// embed sets every pixel's weights, and returns for each band a list of the keys of the vertices
// that it touches. The pixels' rows are left as positions in that list. The lists lie in room,
// which has a place for every corner.
//
// Neighbouring pixels share most vertices, so a small table of the latest ones finds nearly all
// repeats without leaving the cache. The rest are listed twice, and connect merges them.
func (t *lattice) embed(term Term, n *naming, room []uint64) [][]uint64 {
	lists := make([][]uint64, t.bands)
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		e := newEmbedder(t.layout, term, n)
		first := t.region(band).Min
		seen := &recent{list: room[(first.Y*t.across+first.X)*t.corners*simd.Span:][:0]}
		for tile := range tiles {
			rows, weights := t.of(tile)
			e.embed(tile, weights)
			seen.note(rows, e.low, e.high, n)
		}
		lists[band] = seen.list
	})
	return lists
}

// embedder finds the simplices around the pixels of one tile at a time.
type embedder struct {
	layout
	term                Term
	naming              *naming
	basis               [][]float32
	planes, coordinates []float32 // a plane for each feature
	low, high           []uint32  // the halves of the corners' keys
	padded              [4 * simd.Span]uint8
}

func newEmbedder(l layout, term Term, n *naming) *embedder {
	size := len(n.features) * simd.Span
	e := &embedder{
		layout: l, term: term, naming: n, basis: make([][]float32, len(n.basis)),
		planes: simd.Alloc[float32](size), coordinates: simd.Alloc[float32](size),
		low: simd.Alloc[uint32](size + simd.Span), high: simd.Alloc[uint32](size + simd.Span),
	}
	for i, row := range n.basis {
		for _, value := range row {
			e.basis[i] = append(e.basis[i], float32(value))
		}
	}
	return e
}

// ramp is 0, 1, 2 and so on.
var ramp = func() (p simd.Plane) {
	for i := range p {
		p[i] = float32(i)
	}
	return p
}()

// gather sets the planes to a tile's features. Those of its padding are finite.
func (e *embedder) gather(tile int) {
	x, y, width := e.Pixels(tile)
	planes, ones := e.planes, onesThenZeros[:simd.Span]
	if e.term.Position {
		simd.Mix(planes[:simd.Span], ramp[:], ones, 1, float32(x))
		simd.Scale(planes[simd.Span:][:simd.Span], ones, float32(y))
		planes = planes[2*simd.Span:]
	}
	if photo := e.term.Colour; photo != nil {
		copy(e.padded[:], photo.Pix[photo.PixOffset(x, y):][:4*width])
		simd.Channels(planes, e.padded[:])
		planes = planes[3*simd.Span:]
	}
	origin := e.naming.origin[len(e.naming.origin)-len(e.term.Values):]
	for i, values := range e.term.Values {
		simd.Mix(planes[i*simd.Span:][:width], values[y*e.W+x:], ones, 1, float32(-origin[i]))
	}
}

// embed sets the halves of the corners' keys, and their weights.
func (e *embedder) embed(tile int, weights []float32) {
	e.gather(tile)
	for i, row := range e.basis {
		simd.Convolve(e.coordinates[e.naming.plane(i)*simd.Span:], 0, e.planes, 0, simd.Span, row, 1)
	}
	simd.Embed(e.low, e.high, weights, e.coordinates, &e.naming.strides)
	if _, _, width := e.Pixels(tile); width < simd.Span { // the padding adds nothing to the first pixel's vertices
		simd.PlaneMul(weights, weights, e.Mask(tile))
		for first := 0; first < len(e.low); first += simd.Span {
			for i := first + width; i < first+simd.Span; i++ {
				e.low[i], e.high[i] = e.low[first], e.high[first]
			}
		}
	}
}

const recentBits = 14

// recent is a list of keys that remembers where the latest ones are. No key is 0.
type recent struct {
	list      []uint64
	keys      [1 << recentBits]uint64
	positions [1 << recentBits]int32
}

// note finds or adds the keys of a tile. It has no branch, as a miss cannot be foreseen.
func (r *recent) note(positions []int32, low, high []uint32, n *naming) {
	list, next := r.list[:len(r.list)+len(positions)], int32(len(r.list))
	low, high = low[:len(positions)], high[:len(positions)]
	offsets, shift := n.offsets, n.lowBits&63
	for i := range positions {
		key := uint64(high[i]+offsets[1])<<shift | uint64(low[i]+offsets[0])
		slot := key * 0x9e3779b97f4a7c15 >> (64 - recentBits)
		position, missed := r.positions[slot], oneIf(r.keys[slot] != key)
		position += (next - position) & -missed
		r.keys[slot], r.positions[slot], positions[i], list[next] = key, position, position, key
		next += missed
	}
	r.list = list[:next]
}

func oneIf(b bool) int32 {
	if b {
		return 1
	}
	return 0
}
