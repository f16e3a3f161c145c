package ncut

import (
	"cmp"
	"slices"
)

// weakest is the similarity below which an edge is dropped, which lets S fall into blocks.
const weakest = 0.03

// components returns the connected components of S, each as node numbers in rising order.
func components(nodes []node) [][]int {
	var all [][]int
	seen := make([]bool, len(nodes))
	for start := range nodes {
		if seen[start] {
			continue
		}
		seen[start] = true
		block := []int{start}
		for i := 0; i < len(block); i++ {
			for j := start; j < len(nodes); j++ {
				if !seen[j] && similarity(&nodes[block[i]].Cell, &nodes[j].Cell) > weakest {
					seen[j], block = true, append(block, j)
				}
			}
		}
		slices.Sort(block)
		all = append(all, block)
	}
	return all
}

// largestBlock bounds an eigenproblem, whose cost is the cube of its size.
const largestBlock = 384

// subdivide parts a component into blocks of at most largestBlock nodes, and keeps every node. It joins
// them along the strongest edges first, as Kruskal's algorithm does, so the blocks part at weak ones.
func subdivide(nodes []node, component []int) [][]int {
	if len(component) <= largestBlock {
		return [][]int{component}
	}
	type edge struct {
		a, b       int32 // positions in the component
		similarity float32
	}
	const strongestEach = 16 // which bounds the list of edges
	stronger := func(x, y edge) int { return cmp.Compare(y.similarity, x.similarity) }
	var edges, own []edge
	blocks, blockOf := make([][]int, len(component)), make([]int, len(component))
	for a, id := range component {
		blocks[a], blockOf[a], own = []int{a}, a, own[:0]
		for b, heavier := range component[:a] {
			if s := similarity(&nodes[id].Cell, &nodes[heavier].Cell); s > weakest {
				own = append(own, edge{int32(a), int32(b), s})
			}
		}
		slices.SortFunc(own, stronger)
		edges = append(edges, own[:min(len(own), strongestEach)]...)
	}
	slices.SortFunc(edges, stronger)
	for _, e := range edges {
		from, to := blockOf[e.a], blockOf[e.b]
		if from == to || len(blocks[from])+len(blocks[to]) > largestBlock {
			continue
		}
		for _, position := range blocks[from] {
			blockOf[position] = to
		}
		blocks[to], blocks[from] = append(blocks[to], blocks[from]...), nil
	}
	for _, block := range blocks {
		for i, position := range block {
			block[i] = component[position]
		}
	}
	return slices.DeleteFunc(blocks, func(block []int) bool { return block == nil })
}
