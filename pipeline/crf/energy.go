// Package crf labels the pixels of a photo by minimising the energy of a dense CRF with the Potts model,
//
//	E(y) = φᵀy + Σ_a Σ_b K_ab (1 − y_a·y_b),
//
// where y_a is pixel a's label as a vertex of the simplex. The solvers let y_a be any point of the
// simplex, and minimise one of the quadratic programs
//
//	E_c(y) = E(y) + c · Σ_a deg_a (|y_a|² − 1),   deg = K·1,
//
// which all equal E on labellings, and are convex for c ≥ 1.
//
// With a label compatibility μ, a kernel's 1 − y_a·y_b becomes y_aᵀ(μ − min μ)y_b, and its share of deg is
// scaled so that c ≥ 1 stays convex. Other programs start from a [Model].
package crf

import (
	"iter"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Problem is φ and K for one photo. Solvers only read it, so several may share it.
type Problem struct {
	Unary  *scene.Scores
	Filter *filter.Filter
}

// convexity returns the solver's c.
func (s Solver) convexity(labels int) float64 {
	switch s {
	case Convex:
		return 1 // the least that is convex: the pairwise part becomes the graph Laplacian
	case ConvexLoose:
		return float64(labels - 1) // problem (3) of the practical: d = ψ·1
	}
	return 0
}

// sums are totals over the pixels. Which of them a pass fills in is up to it.
type sums struct {
	unary     float64 // φᵀy
	least     float64 // Σ_a of the least φ, or the least gradient
	gap       float64
	slope     float64 // gᵀd
	stiffness float64 // Σ_a deg_a |d_a|²
}

// sweep runs a function on every band, and adds up what they found in a fixed order.
func (p Problem) sweep(visit func(band int, tiles iter.Seq[int]) sums) (total sums) {
	found := make([]sums, p.Filter.Bands())
	p.Filter.EachBand(func(band int, tiles iter.Seq[int]) { found[band] = visit(band, tiles) })
	for _, s := range found {
		total = sums{total.unary + s.unary, total.least + s.least, total.gap + s.gap, total.slope + s.slope, total.stiffness + s.stiffness}
	}
	return total
}

// planes borrows a plane for each label.
func (p Problem) planes() []float32 { return simd.Borrow[float32](p.Unary.L * simd.Span) }

// objective returns E(y) from φᵀy and yᵀKy.
func (p Problem) objective(unary, form float64) float64 {
	_, offset := p.Filter.Degrees(p.Unary.L)
	return unary + offset - form
}

// pixels returns a tile's part of a map.
func (p Problem) pixels(m scene.LabelMap, tile int) []uint8 {
	x, y, n := p.Filter.Pixels(tile)
	return m.Row(y)[x : x+n]
}

// Release lets the memory of the unaries and of the filter be used again. Calling it is optional.
func (p Problem) Release() {
	p.Unary.Release()
	p.Filter.Release()
}

// Energy returns E of a labelling.
func (p Problem) Energy(labels scene.LabelMap) float64 {
	product := p.Filter.NewProduct(p.Unary.L, filter.OneWay)
	defer product.Release()
	total := p.sweep(func(band int, tiles iter.Seq[int]) (s sums) {
		y, index := p.planes(), new([simd.Span]uint8)
		defer simd.Return(y)
		for tile := range tiles {
			copy(index[:], p.pixels(labels, tile))
			simd.OneHot(y, index)
			s.unary += simd.PlaneDot(y, p.Unary.Tile(tile), p.Filter.Mask(tile))
			product.Splat(band, tile, y)
		}
		return s
	})
	return p.objective(total.unary, product.Replace(true))
}

// Floor returns Σ_a min φ_a, which no energy is below.
func (p Problem) Floor() float64 {
	return p.sweep(func(_ int, tiles iter.Seq[int]) (s sums) {
		least := new(simd.Plane)
		for tile := range tiles {
			simd.PlaneMin(least, p.Unary.Tile(tile))
			s.least += float64(simd.Dot(least[:], p.Filter.Mask(tile)[:]))
		}
		return s
	}).least
}
