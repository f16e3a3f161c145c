package ncut

// LeastOverlap is the IoU that a cell's box needs with a part's to join it.
var LeastOverlap float32 = 0.15

// Assignment gives the parts of a cut to the cells of the grid, and through them to pixels.
type Assignment struct {
	Parts []Part
	// Owner is the part of each of the spectrum's cells, or −1, and Overlap its IoU with that part's box.
	Owner   []int
	Overlap []float32

	spectrum *Spectrum
	cellAt   []int32 // 1 + the position in Cells of each cell of the grid, or 0
}

// Assign gives each cell to the part whose box best overlaps its own.
func (s *Spectrum) Assign(parts []Part) *Assignment {
	a := &Assignment{parts, make([]int, len(s.Cells)), make([]float32, len(s.Cells)), s, make([]int32, s.W*s.H)}
	near := newIndex(s.W, s.H)
	for i := range parts {
		near.add(i, &parts[i].Box, 1)
	}
	for i := range s.Cells {
		c := &s.Cells[i]
		a.cellAt[c.Y*s.W+c.X] = int32(i + 1)
		a.Owner[i], a.Overlap[i] = -1, LeastOverlap
		for _, p := range near.around(&c.Box) {
			if iou := IoU(&c.Box, &parts[p].Box); iou > a.Overlap[i] && parts[p].Group == c.Group {
				a.Owner[i], a.Overlap[i] = p, iou
			}
		}
	}
	return a
}

// At returns the part of a pixel of the given group, or −1. The pixel lies between the grid's
// columns xs and rows ys, the fractions tx and ty of the way to the second. Where those cells
// disagree, it takes the part with the greatest interpolated overlap.
func (a *Assignment) At(xs, ys [2]int, tx, ty float32, group int) int {
	var cells, owners [4]int
	var weights [4]float32
	n, agree := 0, true
	for k, weight := range [4]float32{(1 - tx) * (1 - ty), tx * (1 - ty), (1 - tx) * ty, tx * ty} {
		i := int(a.cellAt[ys[k/2]*a.spectrum.W+xs[k%2]]) - 1
		if i >= 0 && a.Owner[i] >= 0 && a.spectrum.Cells[i].Group == group {
			cells[n], owners[n], weights[n] = i, a.Owner[i], weight
			n, agree = n+1, agree && a.Owner[i] == owners[0]
		}
	}
	if n > 0 && agree {
		return owners[0]
	}
	best, greatest := -1, float32(-1)
	for _, part := range owners[:n] {
		var overlap float32
		for k, i := range cells[:n] {
			overlap += weights[k] * IoU(&a.spectrum.Cells[i].Box, &a.Parts[part].Box)
		}
		if overlap > greatest {
			best, greatest = part, overlap
		}
	}
	return best
}
