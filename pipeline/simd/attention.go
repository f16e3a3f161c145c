package simd

import "math"

const (
	// HeadSize is the width of a vision transformer's attention head.
	HeadSize = 64
	// keyRun is how many keys are scored at a time: their scores stay in the first-level cache.
	keyRun = 96
)

// Attention is softmax(Q·Kᵀ/√Size)·V for every head, with no queries × keys matrix.
//
// It works on the transpose, Span queries at a time, so that a query is a column: the softmax then
// needs no sums across a vector, and its output is already laid out as the next product's right factor.
type Attention struct {
	Keys, Heads int
	Size        int    // of a head: a multiple of Lanes, and of Span in Int8
	Stride      int    // from one token's row of Q, K or V to the next
	Scores      Format // of Q·Kᵀ
	Values      Format // of the weights times V; not Int8
	Relative    Relative
}

// SelfAttention is for tokens whose rows hold Q, K and V side by side.
func SelfAttention(tokens, width int, precision Format) Attention {
	return Attention{Keys: tokens, Heads: width / HeadSize, Size: HeadSize, Stride: 3 * width, Scores: precision, Values: precision.Reduced()}
}

// head holds the left factors of one head.
type head struct {
	keys, keyScale     []float32
	values, valueScale []float32 // for each run of keys, valueRows × keyRun
}

// ApplyJoined is Apply for a SelfAttention.
func (a Attention) ApplyJoined(dst, qkv []float32) {
	a.Apply(dst, qkv, qkv[a.width():], qkv[2*a.width():])
}

// Apply writes a row of dst for each query.
func (a Attention) Apply(dst, q, k, v []float32) {
	queries := len(dst) / a.width()
	heads, blocks := make([]head, a.Heads), (queries+Span-1)/Span
	Parallel(2*a.Heads, func(i int) {
		h := i / 2
		if i%2 == 0 {
			heads[h].keys, heads[h].keyScale = a.encodeKeys(k[h*a.Size:])
		} else {
			heads[h].values, heads[h].valueScale = a.encodeValues(v[h*a.Size:])
		}
	})
	offsets := a.encodeOffsets()
	Parallel(a.Heads*blocks, func(i int) {
		h, first := i/blocks, i%blocks*Span
		a.attend(dst[first*a.width()+h*a.Size:], q[first*a.Stride+h*a.Size:], first, min(Span, queries-first), &heads[h], &offsets)
	})
	for _, h := range append(heads, offsets) {
		Return(h.keys, h.keyScale, h.values, h.valueScale)
	}
}

func (a Attention) width() int { return a.Heads * a.Size }

// valueRows counts the rows of Vᵀ and, under them, a row of ones that sums the weights.
func (a Attention) valueRows() int { return a.Size + 1 }

// encodeKeys first takes a rough mean off the keys. That changes no softmax, and saves precision.
func (a Attention) encodeKeys(k []float32) (keys, scale []float32) {
	const every = 16
	words := a.Scores.words(a.Size)
	keys, scale = Borrow[float32](a.Keys*words), Borrow[float32](a.Keys)
	buffer := BorrowZeros[float32](2 * a.Size)
	defer Return(buffer)
	sum, key := buffer[:a.Size], buffer[a.Size:]
	for i := 0; i < a.Keys; i += every {
		Add(sum, k[i*a.Stride:], 1)
	}
	for i := range a.Keys {
		Mix(key, k[i*a.Stride:], sum, 1, -1/float32((a.Keys+every-1)/every))
		scale[i] = a.Scores.encode(keys[i*words:], key)
	}
	return keys, scale
}

func (a Attention) encodeValues(v []float32) (values, scale []float32) {
	valueRows := a.valueRows()
	rows, words := (a.Keys+keyRun-1)/keyRun*valueRows, a.Values.words(keyRun)
	values, scale = Borrow[float32](rows*words), Borrow[float32](rows)
	run := Borrow[float32](valueRows * keyRun)
	defer Return(run)
	for first := 0; first < a.Keys; first += keyRun {
		n := min(keyRun, a.Keys-first)
		if n < keyRun {
			clear(run)
		}
		Transpose(run, keyRun, v[first*a.Stride:], a.Stride, n, a.Size)
		for i := range n {
			run[a.Size*keyRun+i] = 1
		}
		for i := range valueRows {
			row := first/keyRun*valueRows + i
			scale[row] = a.Values.encode(values[row*words:], run[i*keyRun:][:keyRun]) / expSteps
		}
	}
	return values, scale
}

// attend computes one head for n ≤ Span queries from the given one on. Scores are negated, so that their
// softmin is wanted.
func (a Attention) attend(dst, q []float32, query, n int, h, offsets *head) {
	valueRows := a.valueRows()
	buffer := Borrow[float32]((2*keyRun + valueRows + a.Size + 7) * Span)
	defer Return(buffer)
	rest := buffer
	take := func(planes int) (taken []float32) {
		taken, rest = rest[:planes*Span], rest[planes*Span:]
		return taken
	}
	scores, weights, sums, queries := take(keyRun), take(keyRun), take(valueRows), take(a.Size)
	scale, offset, shift, low, lower, spare, zeros := take(1), take(1), take(1), take(1), take(1), take(1), take(1)

	for i := range Span {
		Scale(scores[i*a.Size:][:a.Size], q[min(i, n-1)*a.Stride:], -1/float32(math.Sqrt(float64(a.Size))))
	}
	a.Scores.encodeColumns(queries, Span, scale, offset, scores[:Span*a.Size], a.Size)
	clear(sums)
	clear(zeros)

	words := a.Scores.words(a.Size)
	score := func(dst, add []float32, of *head, first, keys int) {
		multiply(a.Scores, tile{
			a: of.keys[first*words:], aScale: of.keyScale[first:], aRow: words, aStep: 1, taps: oneTap, depth: words,
			b: queries, bStep: Span, bScale: scale, bOffset: offset,
			c: dst, add: add, cRow: Span, rows: keys, cols: Span, floor: noFloor,
		}, 1)
	}
	places := a.placePlanes(query, n, func(dst []float32) { score(dst, nil, offsets, 0, len(dst)/Span) })
	defer Return(places)
	for first := 0; first < a.Keys; first += keyRun {
		keys := min(keyRun, a.Keys-first)
		score(scores, a.placeScores(scores[:keys*Span], places, first), h, first, keys)

		// The weights are exp(shift − score). The shift follows the least score only when that is
		// far enough below it to threaten an overflow.
		PlaneMin((*Plane)(low), scores[:keys*Span])
		if first == 0 {
			copy(shift, low)
		} else if overflows(low, shift) {
			copy(lower, low)
			active.planeMin(lower, shift)
			active.planeExp(spare, shift, lower)
			active.planeMul(sums, sums, spare)
			copy(shift, lower)
		}

		depth := (keys + 1) / 2
		if keys%2 == 1 {
			copy(scores[keys*Span:], low) // any finite weight will do: its value is 0
		}
		switch a.Values {
		case BFloat16:
			active.planeExpBF16(weights[:depth*Span], scores, shift)
		case Int16: // each run's largest weight gets all the steps
			active.planeExpInt16(weights[:depth*Span], scores, low)
			active.planeExp(spare, low, shift)
		default:
			depth = keys
			active.planeExp(weights, scores[:keys*Span], shift)
		}
		multiply(a.Values, tile{
			a: h.values[a.Values.words(first*valueRows):], aRow: a.Values.words(keyRun), aStep: 1, taps: oneTap, depth: depth,
			aScale: h.valueScale[first/keyRun*valueRows:], bScale: spare, bOffset: zeros,
			b: weights, bStep: Span, c: sums, add: sums, cRow: Span, rows: valueRows, cols: Span, floor: noFloor,
		}, 1)
	}
	for i, total := range sums[a.Size*Span:] {
		spare[i] = 1 / total
	}
	active.planeMul(sums, sums, spare)
	Transpose(dst, a.width(), sums, Span, a.Size, n)
}

func overflows(low, shift []float32) bool {
	for i, s := range shift {
		if s-low[i] > 40 {
			return true
		}
	}
	return false
}
