package filter

import "streetcut/pipeline/simd"

// inColumn returns a column's rows among those of the whole lattice.
func (s *latticeSteps) inColumn(values []float32, c int) []float32 {
	return values[s.columns[c].first*s.width:][:s.columns[c].rows()*s.width]
}

// eachCopy visits every copy in a column with the vertex itself.
func (s *latticeSteps) eachCopy(values []float32, c int, visit func(vertex, copied []float32)) {
	rows := s.inColumn(values, c)
	for i, vertex := range s.columns[c].copies {
		visit(rows[int(vertex)*s.width:][:s.width], rows[(1+s.columns[c].vertices+i)*s.width:][:s.width])
	}
}

func (s *latticeSteps) blur(dst, src []float32, mode Mode) {
	simd.Ranges(len(s.columns), 1+len(s.columns)/64, func(from, to int) {
		for c := from; c < to; c++ {
			s.eachCopy(src, c, func(vertex, copied []float32) {
				simd.Add(vertex, copied, 1)
				clear(copied)
			})
		}
	})
	// Tasks repeat some work where they meet, so each gets several columns.
	tasks := max(1, min(simd.Threads(), s.lattice.size/s.tallest/6))
	simd.Parallel(tasks, func(task int) {
		w := wave{latticeSteps: s, src: src, shared: tasks < simd.Threads()}
		defer w.release()
		each := func(backward bool, visit func(c int, rows []float32)) {
			w.start(backward)
			for c := range s.columns {
				if s.columns[c].first*tasks/s.lattice.size == task {
					visit(c, s.inColumn(dst, c)[:(1+s.columns[c].vertices)*s.width])
				}
			}
		}
		spread := func(c int) { s.eachCopy(dst, c, func(vertex, copied []float32) { copy(copied, vertex) }) }
		each(false, func(c int, rows []float32) {
			w.pass(rows, w.corners-1, c)
			if mode == OneWay {
				spread(c)
			}
		})
		if mode == BothWays {
			each(true, func(c int, rows []float32) {
				simd.Mix(rows, rows, w.after(w.corners-1, c), 0.5, 0.5)
				spread(c)
			})
		}
	})
}

// wave takes the columns through all the passes one after another, while they are in cache. Only
// axes 0 and 1 lead to other columns, so it keeps three columns for those and two for the rest.
type wave struct {
	*latticeSteps
	src      []float32
	shared   bool // it is to use all cores itself
	backward bool
	kept     [3 + 3 + 2]struct {
		rows         []float32
		pass, column int
	}
}

// axis returns a pass's. Where vertices are missing the axes do not commute, and each order is the other's transpose.
func (w *wave) axis(pass int) int {
	if w.backward {
		return w.corners - 1 - pass
	}
	return pass
}

func (w *wave) start(backward bool) {
	w.backward = backward
	for i := range w.kept {
		w.kept[i].column = -1
	}
}

func (w *wave) release() {
	for _, k := range w.kept {
		simd.Return(k.rows)
	}
}

// after returns a column as a pass leaves it. Pass −1 is the input.
func (w *wave) after(pass, c int) []float32 {
	if pass < 0 || w.columns[c].vertices == 0 {
		return w.inColumn(w.src, c)
	}
	k := &w.kept[6+pass%2]
	if pass+1 < w.corners && across(w.axis(pass+1)) != 0 {
		k = &w.kept[3*w.axis(pass+1)+c%3]
	}
	if k.rows == nil {
		k.rows = simd.Borrow[float32](w.tallest * w.width)
	}
	if k.pass != pass || k.column != c {
		w.pass(k.rows, pass, c)
		k.pass, k.column = pass, c
	}
	return k.rows
}

// pass blurs a column along one axis.
func (w *wave) pass(dst []float32, pass, c int) {
	axis, n := w.axis(pass), w.columns[c].vertices
	if n > 0 {
		before, own, next := w.after(pass-1, c-across(axis)), w.after(pass-1, c), w.after(pass-1, c+across(axis))
		neighbours := w.columns[c].along(axis)
		width := w.width
		if w.shared {
			simd.Ranges(n, 1+vertexRun/width, func(from, to int) {
				simd.Blur(dst[(1+from)*width:], own[(1+from)*width:], before, next, width, neighbours[2*from:2*to])
			})
		} else {
			simd.Blur(dst[width:], own[width:], before, next, width, neighbours)
		}
	}
	clear(dst[:w.width])
}
