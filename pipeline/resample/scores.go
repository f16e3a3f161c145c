package resample

import (
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Scores interpolates a gridW × gridH map bilinearly to w × h. The grid holds stride values for
// each cell, of which the first labels are used.
func Scores(grid []float32, gridW, gridH, stride, labels, w, h int) *scene.Scores {
	dst := scene.NewScores(w, h, labels)
	simd.Ranges(h, 32, func(from, to int) {
		wide := scene.NewScores(w, 2, labels) // grid row r, at the full width, is its row r%2
		defer wide.Release()
		pixels := simd.Borrow[float32](w * stride)
		defer simd.Return(pixels)
		held := [2]int{-1, -1}
		widen := func(r int) []float32 {
			if held[r%2] != r {
				held[r%2] = r
				row := grid[r*gridW*stride:]
				for x := range w {
					left, right, t := Linear(x, gridW, w)
					simd.Mix(pixels[x*stride:][:stride], row[left*stride:], row[right*stride:], 1-t, t)
				}
				for x := 0; x < w; x += simd.Span {
					simd.Transpose(wide.Data[wide.Index(x, r%2, 0):], simd.Span, pixels[x*stride:], stride, min(simd.Span, w-x), labels)
				}
			}
			return wide.Row(r % 2)
		}
		for y := from; y < to; y++ {
			above, below, t := Linear(y, gridH, h)
			simd.Mix(dst.Row(y), widen(above), widen(below), 1-t, t)
		}
	})
	return dst
}
