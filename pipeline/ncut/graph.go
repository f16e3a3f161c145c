package ncut

import (
	"cmp"
	"slices"
)

// Cell is a cell of the grid that has an object class.
type Cell struct {
	X, Y    int
	Shift   int // is added to X for its box: whole turns of a panorama
	Group   int // cells of different groups have similarity 0
	Box     Box
	Look    Look
	Quality float32
}

// fit returns the root of S for two cells.
func fit(a, b *Cell) float32 {
	if a.Group != b.Group {
		return 0
	}
	iou := IoU(&a.Box, &b.Box)
	if iou == 0 || a.Look == b.Look {
		return iou
	}
	return iou * exp(-a.Look.apart(&b.Look)/2)
}

// similarity returns S for two cells.
func similarity(a, b *Cell) float32 {
	root := fit(a, b)
	return root * root
}

// mass makes every instance weigh about the same, whatever its size.
func (c *Cell) mass() float32 { return c.Quality * c.Quality / max(c.Box.Area(), 1) }

// node stands for cells with nearly the same box, and has their mean box and look.
type node struct {
	Cell
	seed Box
	mass float32
}

// absorb adds a cell to the mean.
func (n *node) absorb(c *Cell, mass float32) {
	n.Group, n.mass = c.Group, n.mass+mass
	share := mass / max(n.mass, 1e-30)
	n.Box.blend(&c.Box, share)
	n.Look.add(share, &c.Look, &n.Look)
}

const (
	// mergeOverlap is the IoU above which cells become one node.
	mergeOverlap float32 = 0.75
	// lightest is the mass below which a node is left out: it could not move an eigenvalue.
	lightest float32 = 0.01
)

// coarsen merges cells into nodes, the surest first, and returns the nodes that matter, heaviest first.
func coarsen(grid *Grid) []node {
	cells := grid.Cells
	order := make([]uint64, len(cells))
	for i := range cells {
		order[i] = uint64((1-cells[i].Quality)*(1<<30))<<32 | uint64(i)
	}
	slices.Sort(order)
	var nodes []node
	near := newIndex(grid.W, grid.H)
	for _, key := range order {
		c := &cells[uint32(key)]
		best, overlap := len(nodes), mergeOverlap
		for _, i := range near.around(&c.Box) {
			if iou := IoU(&c.Box, &nodes[i].seed); iou > overlap && nodes[i].Group == c.Group {
				best, overlap = i, iou
			}
		}
		if best == len(nodes) {
			nodes = append(nodes, node{Cell: *c, seed: c.Box})
			near.add(best, &c.Box, 1-mergeOverlap)
		}
		nodes[best].absorb(c, c.mass())
	}
	nodes = slices.DeleteFunc(nodes, func(n node) bool { return n.mass < lightest })
	slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(b.mass, a.mass) })
	return nodes
}

// index finds the boxes whose middle part covers a point.
type index struct {
	w, h    int
	buckets [][]int
}

const bucketSide = 4

func newIndex(w, h int) *index {
	w, h = w/bucketSide+1, h/bucketSide+1
	return &index{w, h, make([][]int, w*h)}
}

func (ix *index) bucket(x, y float32) (int, int) {
	return min(max(int(x/bucketSide), 0), ix.w-1), min(max(int(y/bucketSide), 0), ix.h-1)
}

// add lists a box in the buckets that lie within reach of its centre, in units of its own size.
func (ix *index) add(id int, b *Box, reach float32) {
	cx, cy := (b[2]-b[0])/2, (b[3]-b[1])/2
	x0, y0 := ix.bucket(cx-reach*b.extent(0), cy-reach*b.extent(1))
	x1, y1 := ix.bucket(cx+reach*b.extent(0), cy+reach*b.extent(1))
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			ix.buckets[y*ix.w+x] = append(ix.buckets[y*ix.w+x], id)
		}
	}
}

// around returns the boxes that reach the centre of b.
func (ix *index) around(b *Box) []int {
	x, y := ix.bucket((b[2]-b[0])/2, (b[3]-b[1])/2)
	return ix.buckets[y*ix.w+x]
}
