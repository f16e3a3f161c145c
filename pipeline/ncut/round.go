package ncut

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Cut rounds the k leading eigenvectors to a partition. Each block gets as many parts as it has
// eigenvalues among them.
func (s *BoxSpectrum) Cut(k int) *Assignment {
	counts := make([]int, len(s.blocks))
	for _, e := range s.order[:min(k, len(s.order))] {
		counts[e.block]++
	}
	var parts []node
	for i, b := range s.blocks {
		if counts[i] == 0 {
			continue
		}
		n := len(b.nodes)
		points, mass := mat.DenseCopyOf(b.vectors.Slice(0, n, n-counts[i], n)), make([]float64, n)
		seeds := pivots(points)
		for j, id := range b.nodes {
			mass[j] = float64(s.nodes[id].mass)
			floats.Scale(1/max(floats.Norm(points.RawRowView(j), 2), 1e-300), points.RawRowView(j))
		}
		found := make([]node, counts[i])
		for j, cluster := range kMeans(points, mass, seeds) {
			n := &s.nodes[b.nodes[j]]
			found[cluster].absorb(&n.Cell, n.mass)
		}
		parts = append(parts, slices.DeleteFunc(found, func(p node) bool { return p.mass == 0 })...)
	}
	return s.assign(parts)
}

// Greedy groups the boxes with no cut, as detectors do: in order of quality, a box starts a part
// unless it overlaps an earlier part's by half. It is the baseline that the cut has to beat.
func (s *BoxSpectrum) Greedy() *Assignment {
	nodes := slices.SortedStableFunc(slices.Values(s.nodes), func(a, b node) int { return cmp.Compare(b.Quality, a.Quality) })
	var parts []node
	for _, n := range nodes {
		if !slices.ContainsFunc(parts, func(p node) bool { return p.Group == n.Group && IoU(&p.Box, &n.Box) > 0.5 }) {
			parts = append(parts, n)
		}
	}
	return s.assign(parts)
}

// leastOverlap is the fit that a cell needs with a part to join it.
const leastOverlap float32 = 0.25

// assign gives each cell to the part whose mean is most like it.
func (s *BoxSpectrum) assign(parts []node) *Assignment {
	cells, near := s.grid.Cells, newIndex(s.grid.W, s.grid.H)
	a := &Assignment{s.grid, len(parts), make([]int, len(cells)), func(cell, part int) float32 {
		return fit(&cells[cell], &parts[part].Cell)
	}}
	for i := range parts {
		near.add(i, &parts[i].Box, 1)
	}
	for i := range cells {
		a.Owner[i] = -1
		greatest := leastOverlap
		for _, p := range near.around(&cells[i].Box) {
			if fit := a.Fit(i, p); fit > greatest {
				a.Owner[i], greatest = p, fit
			}
		}
	}
	return a
}

// pivots returns one row for each column, by QR with pivoting: each is the row farthest from the
// span of those before it.
func pivots(points *mat.Dense) []int {
	rest := mat.DenseCopyOf(points)
	n, k := rest.Dims()
	chosen, norms := make([]int, k), make([]float64, n)
	for c := range chosen {
		for i := range norms {
			norms[i] = floats.Dot(rest.RawRowView(i), rest.RawRowView(i))
		}
		chosen[c] = floats.MaxIdx(norms)
		pivot := slices.Clone(rest.RawRowView(chosen[c]))
		for i := range n {
			floats.AddScaled(rest.RawRowView(i), -floats.Dot(rest.RawRowView(i), pivot)/max(norms[chosen[c]], 1e-300), pivot)
		}
	}
	return chosen
}

// kMeans runs Lloyd's algorithm on weighted rows, starting from the seed rows, and returns each row's cluster.
func kMeans(points *mat.Dense, weights []float64, seeds []int) []int {
	const mostRounds = 50
	n, dims := points.Dims()
	centres, clusters := mat.NewDense(len(seeds), dims, nil), slices.Repeat([]int{-1}, n)
	for c, row := range seeds {
		centres.SetRow(c, points.RawRowView(row))
	}
	distances := make([]float64, len(seeds))
	for round, moved := 0, true; moved && round < mostRounds; round++ {
		moved = false
		sums, totals := mat.NewDense(len(seeds), dims, nil), make([]float64, len(seeds))
		for i := range n {
			for c := range distances { // |p − c|², less the |p|² that all share
				centre := centres.RawRowView(c)
				distances[c] = floats.Dot(centre, centre) - 2*floats.Dot(centre, points.RawRowView(i))
			}
			nearest := floats.MinIdx(distances)
			moved, clusters[i] = moved || nearest != clusters[i], nearest
			floats.AddScaled(sums.RawRowView(nearest), weights[i], points.RawRowView(i))
			totals[nearest] += weights[i]
		}
		for c, total := range totals {
			if total > 0 {
				floats.ScaleTo(centres.RawRowView(c), 1/total, sums.RawRowView(c))
			}
		}
	}
	return clusters
}
