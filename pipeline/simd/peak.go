package simd

import "time"

// Peak measures the operations a second that all cores reach on a product that fits the first-level cache.
func Peak(f Format) float64 {
	const rows, depth, repeats = 2 * tileRows, 96, 20000
	best := time.Hour
	for range 5 {
		start := time.Now()
		Parallel(Threads(), func(int) {
			t := tile{
				a: Alloc[float32](rows * depth), aRow: depth, aStep: 1, taps: oneTap, depth: depth,
				b: Alloc[float32](depth * active.panel), bStep: active.panel,
				c: Alloc[float32](rows * active.panel), cRow: active.panel, rows: rows, cols: active.panel,
			}
			t.scaleBy(rows, 1, 1)
			for range repeats {
				multiply(f, t, 1)
			}
		})
		best = min(best, time.Since(start))
	}
	return 2 * rows * depth * repeats * float64(4/f.words(4)*active.panel*Threads()) / best.Seconds()
}
