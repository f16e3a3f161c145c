package scene

import "streetcut/pipeline/simd"

// Scores holds L numbers for every pixel: unary energies or marginals. It is stored in tiles of
// simd.Span pixels of one row, and a tile is L planes of Span values, so that work on the labels
// of a pixel runs on many pixels at once. The last tile of a row is padded.
type Scores struct {
	W, H, L int
	Data    []float32 // label l at (x, y) is Data[Index(x, y, l)]
}

// Across returns how many tiles a row of w pixels takes.
func Across(w int) int { return (w + simd.Span - 1) / simd.Span }

// NewScores returns a map of zeros.
func NewScores(w, h, labels int) *Scores {
	return &Scores{W: w, H: h, L: labels, Data: simd.BorrowZeros[float32](h * Across(w) * labels * simd.Span)}
}

// ScoresOf returns a map of L×H×W values.
func ScoresOf(w, h, labels int, values []float32) *Scores {
	s, across := &Scores{W: w, H: h, L: labels, Data: simd.Borrow[float32](h * Across(w) * labels * simd.Span)}, Across(w)
	simd.Ranges(h*across, 32, func(from, to int) {
		for l := range labels {
			for t := from; t < to; t++ {
				row := values[(l*h+t/across)*w:][:w]
				plane := s.Data[(t*labels+l)*simd.Span:][:simd.Span]
				clear(plane[copy(plane, row[t%across*simd.Span:]):])
			}
		}
	})
	return s
}

// Release lets the map's memory be used again. Calling it is optional.
func (s *Scores) Release() {
	simd.Return(s.Data)
	s.Data = nil
}

// Index returns the position in Data of label l at (x, y).
func (s *Scores) Index(x, y, l int) int {
	return ((y*Across(s.W)+x/simd.Span)*s.L+l)*simd.Span + x%simd.Span
}

// Tile returns the planes of tile t, counted along the rows.
func (s *Scores) Tile(t int) []float32 {
	size := s.L * simd.Span
	return s.Data[t*size : (t+1)*size]
}

// Row returns all the tiles of row y.
func (s *Scores) Row(y int) []float32 {
	size := Across(s.W) * s.L * simd.Span
	return s.Data[y*size : (y+1)*size]
}

// SetPixels fills row y from W×L values, pixel by pixel.
func (s *Scores) SetPixels(y int, values []float32) {
	for x := 0; x < s.W; x += simd.Span {
		simd.Transpose(s.Data[s.Index(x, y, 0):], simd.Span, values[x*s.L:], s.L, min(simd.Span, s.W-x), s.L)
	}
}

// Pixels copies row y into W×L values, pixel by pixel.
func (s *Scores) Pixels(y int, values []float32) {
	for x := 0; x < s.W; x += simd.Span {
		simd.Transpose(values[x*s.L:], s.L, s.Data[s.Index(x, y, 0):], simd.Span, s.L, min(simd.Span, s.W-x))
	}
}

// SetPlane fills label l of row y from W values.
func (s *Scores) SetPlane(y, l int, values []float32) {
	for x := 0; x < s.W; x += simd.Span {
		copy(s.Data[s.Index(x, y, l):], values[x:min(x+simd.Span, s.W)])
	}
}

// ArgMin gives every pixel the label with its least value.
func (s *Scores) ArgMin() LabelMap {
	labels, across := NewMap[uint8](s.W, s.H), Across(s.W)
	simd.Ranges(s.H, 16, func(from, to int) {
		best := new([simd.Span]uint8)
		for t := from * across; t < to*across; t++ {
			simd.ArgMin(best, s.Tile(t))
			copy(labels.Row(t / across)[t%across*simd.Span:], best[:])
		}
	})
	return labels
}
