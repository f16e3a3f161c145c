package filter

import (
	"image"
	"math"

	"streetcut/pipeline/simd"
)

// Outside these, a width changes nothing: whole-numbered features are all apart, or all together.
const narrowest, widest = 0.1, 1e7

// key names a vertex z by two linear hashes, Σ z_i·strides[half][i] mod 2³². No coordinate can
// overflow it, and a neighbour's key is a sum away. Two of n vertices share one with probability n²/2⁶⁵.
type key [2]uint32

var strides = [2][8]uint32{
	{0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1},
	{0x6a09e667, 0xbb67ae85, 0x3c6ef373, 0xa54ff53b, 0x510e527f},
}

// axisStep returns what a step along a blur axis adds to a key. The last axis is the diagonal.
func axisStep(axis int) (step key) {
	for half := range step {
		for i, stride := range strides[half] {
			if i == axis || axis == simd.Corners-1 {
				step[half] += stride
			}
		}
	}
	return step
}

// coordinates returns the matrix that takes (x, y, r, g, b) to the lattice's basis. The features are
// scaled so that splat, blur and slice have variance 1 together, and lifted to the plane Σ e = 0
// in six dimensions; coordinate i is then (e_i − e_5)/6.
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

// embed sets every pixel's weights, and returns for each band a list of the vertices that it
// touches. The pixels' rows are left as positions in that list.
//
// Neighbouring pixels share most vertices, so a small table of the latest ones finds nearly all
// repeats without leaving the cache. The rest are listed twice, and connect merges them.
func (t *lattice) embed(photo *image.RGBA, k Bilateral) [][]key {
	const tableBits = 15
	m, lists := coordinates(k), make([][]key, t.bands)
	t.EachBand(func(band, from, to int) {
		e := simd.Embedding{Stride: strides}
		for i, row := range m {
			e.Basis[i] = [4]float32{float32(row[0]), float32(row[2]), float32(row[3]), float32(row[4])}
		}
		latest := new([1 << tableBits]entry)
		latest[0].key[1] = math.MaxUint32 // now no empty slot holds a key that belongs in it
		keys, last := new([2 * tileCorners]uint32), make([]uint8, 4*simd.Span)
		list := make([]key, 0, (to-from)*simd.Span/4)
		for tile := from; tile < to; tile++ {
			x, y, n := t.Pixels(tile)
			for i, row := range m {
				e.Origin[i] = float32(row[0]*float64(x) + row[1]*float64(y))
			}
			rgba, weights := photo.Pix[photo.PixOffset(x, y):], t.weights[tile*tileCorners:][:tileCorners]
			if n < simd.Span {
				copy(last, rgba[:4*n])
				rgba = last
			}
			simd.Embed(keys, weights, rgba, &e)
			if n < simd.Span {
				simd.PlaneMul(weights, weights, t.Mask(tile))
				for i := range keys { // the padding adds nothing to the first pixel's vertices
					if i%simd.Span >= n {
						keys[i] = keys[i-i%simd.Span]
					}
				}
			}
			rows := (*[tileCorners]int32)(t.rows[tile*tileCorners:])
			for i := range rows {
				low, high := keys[i], keys[tileCorners+i]
				slot := &latest[high>>(32-tableBits)]
				if slot.key[0] != low || slot.key[1] != high {
					*slot = entry{key{low, high}, int32(len(list))}
					list = append(list, slot.key)
				}
				rows[i] = slot.value
			}
		}
		lists[band] = list
	})
	return lists
}

// calibrate returns the factor that gives an unnormalised lattice the mass of the true Gaussian,
// by comparing their degrees on a sample of the pixels.
func calibrate(l layout, photo *image.RGBA, k Bilateral, degrees func(tile int, plane []float32)) float32 {
	const samples, side = 64, 64
	var exact, approximate float64
	plane, reach := make([]float32, simd.Span), int(math.Ceil(3*k.XY))
	for i := range samples {
		// Positions spread evenly by the golden ratio.
		x, y := int(math.Mod(float64(i)*math.Phi, 1)*float64(l.W)), (2*i+1)*l.H/(2*samples)
		degrees(y*l.across+x/simd.Span, plane)
		approximate += float64(plane[x%simd.Span])
		window := image.Rect(x-reach, y-reach, x+reach+1, y+reach+1).Intersect(photo.Rect)
		dx, dy := 1+window.Dx()/side, 1+window.Dy()/side
		for v := window.Min.Y + (y-window.Min.Y)%dy; v < window.Max.Y; v += dy {
			for u := window.Min.X + (x-window.Min.X)%dx; u < window.Max.X; u += dx {
				if u != x || v != y {
					exact += k.between(photo, x, y, u, v) * float64(dx*dy)
				}
			}
		}
		exact++
	}
	return float32(exact / approximate)
}
