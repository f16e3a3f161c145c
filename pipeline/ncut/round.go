package ncut

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Part is one part of the cut.
type Part struct {
	Box   Box // the mean of its cells' boxes
	Group int
	mass  float32
}

// Parts rounds the k leading eigenvectors to a partition. Each block gets as many parts as it has
// eigenvalues among them.
func (s *Spectrum) Parts(k int) []Part {
	counts := make([]int, len(s.blocks))
	for _, e := range s.order[:min(k, len(s.order))] {
		counts[e.block]++
	}
	var parts []Part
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
		found := make([]Part, counts[i])
		for j, cluster := range kMeans(points, mass, seeds) {
			node, p := &s.nodes[b.nodes[j]], &found[cluster]
			p.Group, p.mass = node.Group, p.mass+node.mass*node.mass
			p.Box.blend(&node.Box, node.mass*node.mass/p.mass)
		}
		parts = append(parts, slices.DeleteFunc(found, func(p Part) bool { return p.mass == 0 })...)
	}
	return parts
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
