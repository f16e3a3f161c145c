package filter

import (
	"image"
	"iter"

	"streetcut/pipeline/simd"
)

// embed sets every pixel's weights, and returns for each band a list of the keys of the vertices
// that it touches. The pixels' rows are left as positions in that list. The lists lie in room,
// which has a place for every corner.
//
// Neighbouring pixels share most vertices, so a small table of the latest ones finds nearly all
// repeats without leaving the cache. The rest are listed twice, and connect merges them.
func (t *lattice) embed(photo *image.RGBA, n *naming, room []uint64) [][]uint64 {
	lists := make([][]uint64, t.bands)
	t.EachBand(func(band int, tiles iter.Seq[int]) {
		e := newEmbedder(t.layout, photo, n)
		seen := &recent{list: room[t.firstRow(band)*t.across*tileCorners:][:0]}
		for tile := range tiles {
			rows, weights := t.corners(tile)
			e.embed(tile, weights)
			seen.note((*[tileCorners]int32)(rows), &e.halves, n)
		}
		lists[band] = seen.list
	})
	return lists
}

// embedder finds the simplices around the pixels of one tile at a time.
type embedder struct {
	layout
	photo  *image.RGBA
	naming *naming
	basis  simd.Embedding
	halves [2 * tileCorners]uint32 // of the corners' keys: all for colour, and then all for position
	padded [4 * simd.Span]uint8
}

func newEmbedder(l layout, photo *image.RGBA, n *naming) *embedder {
	e := &embedder{layout: l, photo: photo, naming: n, basis: simd.Embedding{Stride: n.strides}}
	for i, row := range n.basis {
		e.basis.Basis[i] = [4]float32{float32(row[0]), float32(row[2]), float32(row[3]), float32(row[4])}
	}
	return e
}

// embed sets the halves, and the weights of the corners.
func (e *embedder) embed(tile int, weights []float32) {
	x, y, width := e.Pixels(tile)
	for i, row := range e.naming.basis {
		e.basis.Origin[i] = float32(row[0]*float64(x) + row[1]*float64(y))
	}
	rgba := e.photo.Pix[e.photo.PixOffset(x, y):]
	if width == simd.Span {
		simd.Embed(&e.halves, weights, rgba, &e.basis)
		return
	}
	copy(e.padded[:], rgba[:4*width])
	simd.Embed(&e.halves, weights, e.padded[:], &e.basis)
	simd.PlaneMul(weights, weights, e.Mask(tile))
	for i := range e.halves { // the padding adds nothing to the first pixel's vertices
		if i%simd.Span >= width {
			e.halves[i] = e.halves[i-i%simd.Span]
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
func (r *recent) note(positions *[tileCorners]int32, halves *[2 * tileCorners]uint32, n *naming) {
	list, next := r.list[:len(r.list)+tileCorners], int32(len(r.list))
	for i := range positions {
		key := n.key(halves[i], halves[tileCorners+i])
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
