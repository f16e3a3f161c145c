// Package ncut splits the object pixels of a photo into instances by a normalized cut, and holds
// the losses that teach a network a similarity worth cutting.
//
// In the default model each cell of a grid predicts the box of its instance, and two cells are as
// similar as their boxes overlap: S_ab = IoU(box_a, box_b)², times exp(−|look_a − look_b|²) where the
// network has looks. Lengths are in cells.
package ncut

import "math"

// Box holds how far a rectangle reaches to the left, up, right and down: (−x₀, −y₀, x₁, y₁).
// Every side then grows with its number, and one formula serves all four.
type Box [4]float32

// The outputs of a cell: the logarithms of its distances to the four sides, and the logit of its quality.
const (
	qualityOutput = 4
	unitDistance  = 8 // cells, for an output of 0
)

func distance(output float32) float32 {
	return unitDistance * exp(min(max(output, -6), 6))
}

// BoxAt returns the box that the cell at (x, y) predicts.
func BoxAt(outputs []float32, x, y int) Box {
	cx, cy := float32(x)+0.5, float32(y)+0.5
	return Box{distance(outputs[0]) - cx, distance(outputs[1]) - cy, distance(outputs[2]) + cx, distance(outputs[3]) + cy}
}

// ScaleBox changes a cell's outputs for a grid that is finer by a factor.
func ScaleBox(outputs []float32, factor float64) {
	shift := float32(math.Log(factor))
	for side := range len(Box{}) {
		outputs[side] += shift
	}
}

// CellBox returns the box of the cell at (x, y) itself.
func CellBox(x, y int) Box { return Box{float32(-x), float32(-y), float32(x + 1), float32(y + 1)} }

// quality returns the IoU that a cell expects its box to have with the true one.
func quality(outputs []float32) float32 {
	return float32(1 / (1 + math.Exp(-float64(outputs[qualityOutput]))))
}

// extent returns the width for an even side and the height for an odd one.
func (b *Box) extent(side int) float32 { return b[side&1] + b[side&1+2] }

// Area returns the box's area.
func (b *Box) Area() float32 { return b.extent(0) * b.extent(1) }

// lesser is min without its care for NaN, which makes it several times faster.
func lesser(a, b float32) float32 {
	if a < b {
		return a
	}
	return b
}

func intersect(a, b *Box) Box {
	return Box{lesser(a[0], b[0]), lesser(a[1], b[1]), lesser(a[2], b[2]), lesser(a[3], b[3])}
}

// IoU returns the area that two boxes share over the area that they cover.
func IoU(a, b *Box) float32 {
	both := intersect(a, b)
	if both.extent(0) <= 0 || both.extent(1) <= 0 {
		return 0
	}
	return both.Area() / (a.Area() + b.Area() - both.Area())
}

// overlapSlopes returns IoU(a, b) and its derivatives by a's sides, and the same for the generalised
// IoU, which also subtracts the empty share of the box around both.
func overlapSlopes(a, b *Box) (iou, giou float32, dIoU, dGIoU Box) {
	both := intersect(a, b)
	if both.extent(0) <= 0 || both.extent(1) <= 0 {
		both = Box{}
	}
	hull := Box{max(a[0], b[0]), max(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])}
	shared, around := both.Area(), hull.Area()
	union := a.Area() + b.Area() - shared
	for side := range a {
		var dShared, dAround float32
		if a[side] < b[side] {
			dShared = both.extent(side + 1)
		} else {
			dAround = hull.extent(side + 1)
		}
		dUnion := a.extent(side+1) - dShared
		dIoU[side] = (dShared - shared*dUnion/union) / union
		dGIoU[side] = dIoU[side] + (dUnion-union*dAround/around)/around
	}
	return shared / union, shared/union - 1 + union/around, dIoU, dGIoU
}

// blend moves the box the fraction t toward another.
func (b *Box) blend(toward *Box, t float32) {
	for side := range b {
		b[side] += t * (toward[side] - b[side])
	}
}
