package crf

import "streetcut/pipeline/simd"

// tile holds y and the direction d = s − y, as planes, for the few labels that have ever had a share
// of one of its pixels. A tile without labels is settled: no K·y can outweigh its unaries.
type tile struct {
	labels []uint8
	y, d   []float32
	moving bool // d is not 0
}

func plane(planes []float32, i int) []float32 { return planes[i*simd.Span : (i+1)*simd.Span] }

// spread copies planes of the tile's labels to their places among the planes of all labels.
func (t *tile) spread(all, planes []float32) {
	for k, label := range t.labels {
		copy(plane(all, int(label)), plane(planes, k))
	}
}

// admit adds the wanted labels that the tile lacks, with y = 0, and reports whether there were any.
func (t *tile) admit(wanted []uint8, a *arena) bool {
	for _, label := range t.labels {
		wanted[label] = 0
	}
	had := len(t.labels)
	for label, want := range wanted {
		if want != 0 {
			t.labels = append(t.labels, uint8(label))
		}
	}
	n := len(t.labels) * simd.Span
	if n > cap(t.y) {
		room := min(len(t.labels)*3/2+1, len(wanted)) * simd.Span
		t.y, t.d = append(a.take(room), t.y...), a.take(room)
	}
	t.y, t.d = t.y[:n], t.d[:n]
	clear(t.y[had*simd.Span:])
	return len(t.labels) > had
}

// arena hands out the tiles' planes from large buffers.
type arena struct {
	chunks [][]float32
	free   []float32
}

// take returns an empty slice with room for n numbers.
func (a *arena) take(n int) (taken []float32) {
	if len(a.free) < n {
		a.free = simd.Borrow[float32](1 << 19)
		a.chunks = append(a.chunks, a.free)
	}
	taken, a.free = a.free[:0:n], a.free[n:]
	return taken
}
