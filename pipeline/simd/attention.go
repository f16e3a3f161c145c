package simd

import "math"

const (
	// HeadSize is the width of an attention head.
	HeadSize = 64
	// keyRun is how many keys are scored at a time: their scores stay in the first-level cache.
	keyRun = 96
	// valueRows counts the rows of Vᵀ and, under them, a row of ones that sums the weights.
	valueRows = HeadSize + 1
)

// Attention is softmax(Q·Kᵀ/√64)·V for every head, with no tokens × tokens matrix.
//
// It works on the transpose, Span queries at a time, so that a query is a column: the softmax then
// needs no sums across a vector, and its output is already laid out as the next product's right factor.
type Attention struct {
	Tokens, Heads int
	Scores        Format // of Q·Kᵀ
	Values        Format // of the weights times V; not Int8
}

// head holds the left factors of one head.
type head struct {
	keys, keyScale     []float32
	values, valueScale []float32 // for each run of keys, valueRows × keyRun
}

// Apply reads a row of Q, K and V side by side for each token, and writes a row of dst for each.
func (a Attention) Apply(dst, qkv []float32) {
	heads, blocks := make([]head, a.Heads), (a.Tokens+Span-1)/Span
	Parallel(2*a.Heads, func(i int) {
		h := i / 2
		if i%2 == 0 {
			heads[h].keys, heads[h].keyScale = a.encodeKeys(qkv[(a.Heads+h)*HeadSize:])
		} else {
			heads[h].values, heads[h].valueScale = a.encodeValues(qkv[(2*a.Heads+h)*HeadSize:])
		}
	})
	Parallel(a.Heads*blocks, func(i int) {
		h, first := i/blocks, i%blocks*Span
		a.attend(dst[first*a.width()+h*HeadSize:], qkv[3*first*a.width()+h*HeadSize:], min(Span, a.Tokens-first), &heads[h])
	})
	for _, h := range heads {
		Return(h.keys, h.keyScale, h.values, h.valueScale)
	}
}

func (a Attention) width() int { return a.Heads * HeadSize }

// encodeKeys first takes a rough mean off the keys. That changes no softmax, and saves precision.
func (a Attention) encodeKeys(k []float32) (keys, scale []float32) {
	const every = 16
	words, stride := a.Scores.words(HeadSize), 3*a.width()
	keys, scale = Borrow[float32](a.Tokens*words), Borrow[float32](a.Tokens)
	buffer := BorrowZeros[float32](2 * HeadSize)
	defer Return(buffer)
	sum, key := buffer[:HeadSize], buffer[HeadSize:]
	for i := 0; i < a.Tokens; i += every {
		Add(sum, k[i*stride:], 1)
	}
	for i := range a.Tokens {
		Mix(key, k[i*stride:], sum, 1, -1/float32((a.Tokens+every-1)/every))
		scale[i] = a.Scores.encode(keys[i*words:], key)
	}
	return keys, scale
}

func (a Attention) encodeValues(v []float32) (values, scale []float32) {
	rows, words := (a.Tokens+keyRun-1)/keyRun*valueRows, a.Values.words(keyRun)
	values, scale = Borrow[float32](rows*words), Borrow[float32](rows)
	run := Borrow[float32](valueRows * keyRun)
	defer Return(run)
	for first := 0; first < a.Tokens; first += keyRun {
		n := min(keyRun, a.Tokens-first)
		if n < keyRun {
			clear(run)
		}
		Transpose(run, keyRun, v[3*first*a.width():], 3*a.width(), n, HeadSize)
		for i := range n {
			run[HeadSize*keyRun+i] = 1
		}
		for i := range valueRows {
			row := first/keyRun*valueRows + i
			scale[row] = a.Values.encode(values[row*words:], run[i*keyRun:][:keyRun]) / expSteps
		}
	}
	return values, scale
}

// attend computes one head for n ≤ Span queries. Scores are negated, so that their softmin is wanted.
func (a Attention) attend(dst, q []float32, n int, h *head) {
	buffer := Borrow[float32]((2*keyRun + valueRows + HeadSize + 7) * Span)
	defer Return(buffer)
	rest := buffer
	take := func(planes int) (taken []float32) {
		taken, rest = rest[:planes*Span], rest[planes*Span:]
		return taken
	}
	scores, weights, sums, queries := take(keyRun), take(keyRun), take(valueRows), take(HeadSize)
	scale, offset, shift, low, lower, spare, zeros := take(1), take(1), take(1), take(1), take(1), take(1), take(1)

	for i := range Span {
		Scale(scores[i*HeadSize:][:HeadSize], q[3*min(i, n-1)*a.width():], -1/float32(math.Sqrt(HeadSize)))
	}
	a.Scores.encodeColumns(queries, Span, scale, offset, scores[:Span*HeadSize], HeadSize)
	clear(sums)
	clear(zeros)

	words := a.Scores.words(HeadSize)
	for first := 0; first < a.Tokens; first += keyRun {
		keys := min(keyRun, a.Tokens-first)
		multiply(a.Scores, tile{
			a: h.keys[first*words:], aScale: h.keyScale[first:], aRow: words, aStep: 1, taps: oneTap, depth: words,
			b: queries, bStep: Span, bScale: scale, bOffset: offset,
			c: scores, cRow: Span, rows: keys, cols: Span, floor: noFloor,
		}, 1)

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
	for i, total := range sums[HeadSize*Span:] {
		spare[i] = 1 / total
	}
	active.planeMul(sums, sums, spare)
	Transpose(dst, a.width(), sums, Span, HeadSize, n)
}

func overflows(low, shift []float32) bool {
	for i, s := range shift {
		if s-low[i] > 40 {
			return true
		}
	}
	return false
}
