package filter

import (
	"slices"

	"streetcut/pipeline/simd"
)

// Product holds K·y for a y that changes, starting from 0. It is kept at the vertices, where it
// is small, and a change d costs a splat only in the tiles where d is not 0.
type Product struct {
	filter *Filter
	fields []field
	former *Product // whose memory this one has taken over
}

// Mode says in which order the lattice is blurred along its axes.
type Mode bool

// The modes. Both give the same yᵀ·K·y.
const (
	OneWay   Mode = false // as pydensecrf does
	BothWays Mode = true  // the mean of that order and its reverse, which makes K symmetric
)

// field is one kernel's share.
type field struct {
	steps
	affinity affinity
	labels   int
	mode     Mode
	pending  []float32 // S·d
	change   []float32 // B·S·d
	total    []float32 // B·S·y
}

// NewProduct returns K·0 for signals of the given number of labels.
func (f *Filter) NewProduct(labels int, mode Mode) *Product {
	return f.newProduct(labels, mode, f.affinities)
}

func (f *Filter) newProduct(labels int, mode Mode, affinities []affinity) *Product {
	p := &Product{filter: f, fields: make([]field, len(f.factors))}
	for i, factor := range f.factors {
		s := factor.open(labels)
		p.fields[i] = field{steps: s, affinity: affinities[i], labels: labels, mode: mode, pending: simd.BorrowZeros[float32](s.size())}
	}
	return p
}

// Successor returns a product in the same memory, for no more labels than p or its forerunners began with. p has
// had a Replace and no Splat since. It may still be sliced until the successor's Replace, and needs no Release.
func (p *Product) Successor(labels int) *Product {
	next := &Product{p.filter, slices.Clone(p.fields), p}
	for i, factor := range p.filter.factors {
		f := &next.fields[i]
		f.steps, f.labels = factor.open(labels), labels
		f.pending, f.total = f.pending[:f.size()], f.total[:f.size()]
	}
	return next
}

func (p *Product) dropFormer() {
	if p.former != nil {
		for _, f := range p.former.fields {
			f.release()
		}
		p.former = nil
	}
}

// Release lets the product's memory be used again.
func (p *Product) Release() {
	p.dropFormer()
	for _, f := range p.fields {
		f.release()
		simd.Return(f.pending, f.change, f.total)
	}
}

// Splat takes a tile of the next change d.
func (p *Product) Splat(band, tile int, planes []float32) {
	for i := range p.fields {
		p.fields[i].splat(p.fields[i].pending, band, tile, planes)
	}
}

// Slice writes a tile of K·y. It needs a Replace before it.
func (p *Product) Slice(planes []float32, band, tile int) {
	if len(p.fields) == 0 {
		clear(planes)
	}
	for i := range p.fields {
		p.fields[i].slice(planes, p.fields[i].total, band, tile, i > 0)
	}
}

// Replace makes the tiles splatted so far the whole of y. If measure is set it returns yᵀ·K·y.
func (p *Product) Replace(measure bool) (form float64) {
	p.dropFormer()
	for i := range p.fields {
		form += p.fields[i].finish(&p.fields[i].total, measure)
	}
	return form
}

// Blur ends the change d, and returns dᵀ·K·d.
func (p *Product) Blur() (form float64) {
	for i := range p.fields {
		form += p.fields[i].finish(&p.fields[i].change, true)
	}
	return form
}

// Advance adds α·d to y, for the d that Blur ended.
func (p *Product) Advance(alpha float64) {
	for _, f := range p.fields {
		simd.Ranges(len(f.total), vertexRun, func(from, to int) { simd.Add(f.total[from:to], f.change[from:], float32(alpha)) })
	}
}

// vertexRun is how many of the vertices' numbers one task takes.
const vertexRun = 1 << 15

// finish blurs what is pending into *dst, and clears it.
func (f *field) finish(dst *[]float32, measure bool) (form float64) {
	if *dst == nil {
		*dst = simd.Borrow[float32](f.size())
	}
	f.blur(*dst, f.pending, f.mode)
	f.affinity.apply(*dst, f.labels)
	sums := make([]float64, (len(f.pending)+vertexRun-1)/vertexRun)
	simd.Ranges(len(f.pending), vertexRun, func(from, to int) {
		if measure {
			sums[from/vertexRun] = simd.Dot(f.pending[from:to], (*dst)[from:])
		}
		clear(f.pending[from:to])
	})
	for _, sum := range sums {
		form += sum
	}
	return form
}
