package simd

import "math"

var (
	oneTap  = []int{0}
	noFloor = float32(math.Inf(-1))
)

// multiply runs a tile of any width that is a multiple of Lanes, a panel at a time. Column j of b
// starts at j·bColumn where j begins a panel: bColumn is 1 for a plain matrix, and the depth for one
// that is packed in panels.
func multiply(f Format, t tile, bColumn int) {
	kernel := [...]func(tile){active.product, active.productBF16, active.productInt8, active.productInt16}[f]
	_ = t.c[(t.rows-1)*t.cRow+t.cols-1]
	_ = t.a[t.taps[len(t.taps)-1]+(t.rows-1)*t.aRow+(t.depth-1)*t.aStep]
	from := func(x []float32, j int) []float32 {
		if x == nil {
			return nil
		}
		return x[j:]
	}
	for j := 0; j < t.cols; j += active.panel {
		p := t
		p.cols, p.b, p.c = min(active.panel, t.cols-j), t.b[j*bColumn:], t.c[j:]
		p.bias, p.add, p.bScale, p.bOffset = from(t.bias, j), from(t.add, j), from(t.bScale, j), from(t.bOffset, j)
		_ = p.b[(len(t.taps)*t.depth-1)*t.bStep+p.cols-1]
		kernel(p)
	}
}

// Linear is a layer y = x·Wᵀ + bias whose weights are packed once for the active kernels.
type Linear struct {
	In, Out                    int
	format                     Format
	words, scale, offset, bias []float32
}

// NewLinear packs a layer. row must write the weights of one output, and return its bias.
// in is a multiple of Span, and out of Lanes.
func NewLinear(f Format, in, out int, row func(j int, weights []float32) (bias float32)) *Linear {
	depth, panel := f.words(in), active.panel
	l := &Linear{
		In: in, Out: out, format: f, words: Alloc[float32]((out + panel - 1) / panel * panel * depth),
		scale: Alloc[float32](out), offset: Alloc[float32](out), bias: Alloc[float32](out),
	}
	Ranges(out, panel, func(from, to int) {
		rows := Borrow[float32]((to - from) * in)
		defer Return(rows)
		for j := from; j < to; j++ {
			l.bias[j] = row(j, rows[(j-from)*in:][:in])
		}
		f.encodeColumns(l.words[from*depth:], panel, l.scale[from:], l.offset[from:], rows, in)
	})
	return l
}

// Apply sets y = x·Wᵀ + bias + residual for all the rows of x, which it overwrites.
// The residual may be nil, or y itself.
func (l *Linear) Apply(y, x, residual []float32) {
	rows, depth := len(x)/l.In, l.format.words(l.In)
	t := tile{
		a: x, aRow: l.In, aStep: 1, taps: oneTap, depth: depth,
		b: l.words, bStep: active.panel, bScale: l.scale, bOffset: l.offset,
		c: y, cRow: l.Out, rows: rows, cols: l.Out, bias: l.bias, add: residual, floor: noFloor,
	}
	if l.format != Float32 {
		t.a, t.aRow, t.aScale = Borrow[float32](rows*depth), depth, Borrow[float32](rows)
		defer Return(t.a, t.aScale)
		for i := range rows {
			t.aScale[i] = l.format.encode(t.a[i*depth:], x[i*l.In:][:l.In])
		}
	}
	multiply(l.format, t, depth)
}

// MatMul sets dst = a·b in float32, where b is a square matrix whose side is a multiple of Lanes.
func MatMul(dst, a, b []float32, side int) {
	multiply(Float32, tile{
		a: a, aRow: side, aStep: 1, taps: oneTap, depth: side, b: b, bStep: side,
		c: dst, cRow: side, rows: len(a) / side, cols: side, floor: noFloor,
	}, 1)
}

// PlaneMatMul sets plane i of dst to Σ_j m[i·n+j] · plane j of x, for n planes.
func PlaneMatMul(dst, m, x []float32) {
	n := len(dst) / Span
	multiply(Float32, tile{a: m, aRow: n, aStep: 1, taps: oneTap, depth: n, b: x, bStep: Span, c: dst, cRow: Span, rows: n, cols: Span, floor: noFloor}, 1)
}

// Gram sets dst = xᵀ·x in float32, where x has a multiple of Lanes columns.
func Gram(dst, x []float32, cols int) {
	const band = 64 // rows that stay in cache
	t := tile{aRow: 1, aStep: cols, taps: oneTap, bStep: cols, c: dst, cRow: cols, rows: cols, cols: cols, floor: noFloor}
	for ; len(x) > 0; x, t.add = x[t.depth*cols:], dst {
		t.a, t.b, t.depth = x, x, min(band, len(x)/cols)
		multiply(Float32, t, 1)
	}
}
