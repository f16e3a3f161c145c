package simd

import "math"

// Relative tells an attention where its tokens lie, row by row, on a grid. A score then gains
// q·Down[qy−ky] + q·Across[qx−kx], where a table's middle row is for the offset 0. The zero value adds nothing.
type Relative struct {
	Cols         int
	Down, Across []float32
}

// grid returns the rows and columns of the keys, or zeros if they have no places.
func (a Attention) grid() (rows, cols int) {
	if a.Relative.Cols == 0 {
		return 0, 0
	}
	return a.Keys / a.Relative.Cols, a.Relative.Cols
}

// encodeOffsets makes keys of the offsets that the grid has: 2·rows − 1 down, and then 2·cols − 1 across.
func (a Attention) encodeOffsets() (h head) {
	rows, cols := a.grid()
	if cols == 0 {
		return h
	}
	words, count := a.Scores.words(a.Size), 2*(rows+cols-1)
	h.keys, h.keyScale = Borrow[float32](count*words), Borrow[float32](count)
	key := make([]float32, a.Size)
	for i := range count {
		table, offset := a.Relative.Down, i-(rows-1)
		if offset >= rows {
			table, offset = a.Relative.Across, offset-rows-(cols-1)
		}
		Scale(key, table[(len(table)/a.Size/2+offset)*a.Size:], float32(math.Sqrt(float64(a.Size)))) // the queries come divided by it
		h.keyScale[i] = a.Scores.encode(h.keys[i*words:], key)
	}
	return h
}

// placePlanes returns, for n queries from the given one on, a plane for each column of keys with what it
// adds to their scores, and then one for each row with what it takes away. score must give them for
// every offset.
func (a Attention) placePlanes(query, n int, score func(dst []float32)) []float32 {
	rows, cols := a.grid()
	if cols == 0 {
		return nil
	}
	byOffset, planes := Borrow[float32](2*(rows+cols-1)*Span), Borrow[float32]((rows+cols)*Span)
	defer Return(byOffset)
	score(byOffset)
	for i := range Span {
		place := query + min(i, n-1)
		down, across := (place/cols+rows-1)*Span+i, (2*rows-1+place%cols+cols-1)*Span+i
		for x := range cols {
			planes[x*Span+i] = byOffset[across-x*Span]
		}
		for y := range rows {
			planes[(cols+y)*Span+i] = -byOffset[down-y*Span]
		}
	}
	return planes
}

// placeScores fills dst with what their places add to the scores of the keys from first on, and returns
// it. Without planes it returns nil.
func (a Attention) placeScores(dst, planes []float32, first int) []float32 {
	if planes == nil {
		return nil
	}
	cols := a.Relative.Cols
	for key, rest := first, dst; len(rest) > 0; {
		n := min(cols-key%cols, len(rest)/Span)
		PlaneSub(rest[:n*Span], planes[key%cols*Span:], (*Plane)(planes[(cols+key/cols)*Span:]))
		key, rest = key+n, rest[n*Span:]
	}
	return dst
}
