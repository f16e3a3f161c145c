package ncut

// Grid lists the object cells of a w × h grid.
type Grid struct {
	W, H  int
	Cells []Cell
	at    []int32 // 1 + the position in Cells of each cell of the grid, or 0
}

// NewGrid indexes the cells.
func NewGrid(w, h int, cells []Cell) Grid {
	g := Grid{w, h, cells, make([]int32, w*h)}
	for i, c := range cells {
		g.at[c.Y*w+c.X] = int32(i + 1)
	}
	return g
}

// Find returns the position in Cells of the cell at (x, y), or −1.
func (g *Grid) Find(x, y int) int { return int(g.at[y*g.W+x]) - 1 }

// Spectrum is a decomposed similarity of a grid's cells, which it names by their position in Cells.
type Spectrum interface {
	// Eigenvalues returns those of D^-½ S D^-½, falling. There can be no more parts than these.
	Eigenvalues() []float64
	// K returns the number of parts that the spectrum shows.
	K() int
	Cut(k int) *Assignment
	Similarity(a, b int) float32
	// Coordinates visits a cell's entries in the K leading eigenvectors; those left out are 0.
	Coordinates(cell, leading int, visit func(eigenvector int, value float64))
}

// Assignment gives the parts of a cut to the cells of a grid, and through them to pixels.
type Assignment struct {
	*Grid
	Parts int
	Owner []int // of each cell, or −1
	// Fit says from 0 to 1 how well a cell suits a part.
	Fit func(cell, part int) float32
}

// At returns the part of a pixel of the given group, or −1. The pixel lies between the grid's
// columns xs and rows ys, the fractions tx and ty of the way to the second. Where those cells
// disagree, it takes the part with the greatest interpolated fit.
func (a *Assignment) At(xs, ys [2]int, tx, ty float32, group int) int {
	var cells, owners [4]int
	var weights [4]float32
	n, agree := 0, true
	for k, weight := range [4]float32{(1 - tx) * (1 - ty), tx * (1 - ty), (1 - tx) * ty, tx * ty} {
		if i := a.Find(xs[k%2], ys[k/2]); i >= 0 && a.Owner[i] >= 0 && a.Cells[i].Group == group {
			cells[n], owners[n], weights[n] = i, a.Owner[i], weight
			n, agree = n+1, agree && a.Owner[i] == owners[0]
		}
	}
	if n > 0 && agree {
		return owners[0]
	}
	best, greatest := -1, float32(-1)
	for _, part := range owners[:n] {
		var fit float32
		for k, i := range cells[:n] {
			fit += weights[k] * a.Fit(i, part)
		}
		if fit > greatest {
			best, greatest = part, fit
		}
	}
	return best
}
