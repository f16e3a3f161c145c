package ncut

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"streetcut/pipeline/simd"
)

const (
	// threshold sets K: it is the number of eigenvalues above this.
	threshold = 0.5
	// floor is added to every degree, so that a speck's eigenvalue is near 0 and not 1.
	floor = 0.02
)

// ErrNoSpectrum says that an eigendecomposition has failed.
var ErrNoSpectrum = errors.New("the similarity cannot be decomposed, as the model's outputs are not all finite")

// BoxSpectrum is the Spectrum of the default similarity.
type BoxSpectrum struct {
	grid   *Grid
	nodes  []node
	blocks []block
	order  []eigenvalue // of all blocks, falling
}

// block is a connected component of S, or a piece of a large one. Its eigenvectors are the columns of
// vectors, by rising eigenvalue.
type block struct {
	nodes, component []int
	values           []float64
	vectors          mat.Dense
}

type eigenvalue struct {
	value         float64
	block, column int
}

// NewBoxSpectrum sets the cells' boxes, and their looks if there are any, from a grid of outputs with
// stride numbers a cell. It decomposes their similarity.
func NewBoxSpectrum(grid *Grid, outputs []float32, stride int, looks bool) (*BoxSpectrum, error) {
	simd.Ranges(len(grid.Cells), 1024, func(from, to int) {
		for i := from; i < to; i++ {
			c := &grid.Cells[i]
			out := outputs[(c.Y*grid.W+c.X)*stride:]
			c.Box, c.Quality = BoxAt(out, c.X+c.Shift, c.Y), quality(out)
			if looks {
				c.Look = *lookAt(out)
			}
		}
	})
	s := &BoxSpectrum{grid: grid, nodes: coarsen(grid)}
	for _, component := range components(s.nodes) {
		for _, members := range subdivide(s.nodes, component) {
			s.blocks = append(s.blocks, block{nodes: members, component: component})
		}
	}
	simd.Parallel(len(s.blocks), func(i int) { s.blocks[i].decompose(s.nodes) })
	for i, b := range s.blocks {
		if b.values == nil || floats.HasNaN(b.values) {
			return nil, ErrNoSpectrum
		}
		for column, value := range b.values {
			s.order = append(s.order, eigenvalue{value, i, column})
		}
	}
	slices.SortStableFunc(s.order, func(a, b eigenvalue) int { return cmp.Compare(b.value, a.value) })
	return s, nil
}

// decompose solves the block with each node counted by its mass m: D = S·m + floor, and the matrix
// is (m/D)^½ S (m/D)^½. The degrees count the whole component.
func (b *block) decompose(nodes []node) {
	n := len(b.nodes)
	s, scale := mat.NewSymDense(n, nil), make([]float64, n)
	for i, a := range b.nodes {
		degree := floor
		for _, other := range b.component {
			degree += float64(similarity(&nodes[a].Cell, &nodes[other].Cell)) * float64(nodes[other].mass)
		}
		scale[i] = math.Sqrt(float64(nodes[a].mass) / degree)
	}
	for i := range n {
		for j := i; j < n; j++ {
			s.SetSym(i, j, scale[i]*float64(similarity(&nodes[b.nodes[i]].Cell, &nodes[b.nodes[j]].Cell))*scale[j])
		}
	}
	var eigen mat.EigenSym
	if eigen.Factorize(s, true) {
		b.values = eigen.Values(nil)
		eigen.VectorsTo(&b.vectors)
	}
}

// Eigenvalues implements Spectrum.
func (s *BoxSpectrum) Eigenvalues() []float64 {
	values := make([]float64, len(s.order))
	for i, e := range s.order {
		values[i] = e.value
	}
	return values
}

// K counts the eigenvalues above the threshold.
func (s *BoxSpectrum) K() int {
	k := 0
	for k < len(s.order) && s.order[k].value > threshold {
		k++
	}
	return k
}

// Similarity implements Spectrum.
func (s *BoxSpectrum) Similarity(a, b int) float32 {
	return similarity(&s.grid.Cells[a], &s.grid.Cells[b])
}

// Coordinates gives a cell the entries of the node that is most like it.
func (s *BoxSpectrum) Coordinates(cell, leading int, visit func(int, float64)) {
	block, row, greatest := -1, 0, float32(0)
	for b := range s.blocks {
		for i, id := range s.blocks[b].nodes {
			if like := similarity(&s.grid.Cells[cell], &s.nodes[id].Cell); like > greatest {
				block, row, greatest = b, i, like
			}
		}
	}
	for k, e := range s.order[:min(leading, len(s.order))] {
		if e.block == block {
			visit(k, s.blocks[block].vectors.At(row, e.column))
		}
	}
}
