package sam

import (
	"slices"

	"streetcut/pipeline/scene"
)

// speck is the share of a mask's area below which a piece of it, or a hole in it, is noise.
const speck = 0.04

// tidy removes the specks around a mask and fills those in it, unless they were clicked on.
func (m *Mask) tidy(clicks []Click) {
	size := m.cells()
	inside, area := scene.NewMap[uint8](size.X, size.Y), 0
	m.eachAbove(0, func(x, y int) {
		inside.Row(y)[x] = 1
		area++
	})
	for side, logit := range []float32{1, -1} {
		pieces := inside.Components(uint8(side))
		cells := make([]int, 1+slices.Max(pieces.Pix))
		for _, piece := range pieces.Pix {
			cells[piece]++
		}
		cells[0] = area
		for _, click := range clicks {
			if at, ok := m.cellAt(click.Point); ok && click.Outside == (side == 0) {
				cells[pieces.Row(at.Y)[at.X]] = area
			}
		}
		for i, piece := range pieces.Pix {
			if float64(cells[piece]) < speck*float64(area) {
				m.logits[m.cell(i%size.X, i/size.X)] = logit
			}
		}
	}
}
