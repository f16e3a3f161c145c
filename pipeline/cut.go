package pipeline

import (
	"cmp"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Cut is the spectrum of a labelling's object pixels, ready to be rounded for any K.
// It is safe for concurrent use.
type Cut struct {
	ncut.Spectrum
	Grid   ncut.Grid
	Labels scene.LabelMap // that are cut

	card         model.Card
	projection   scene.Projection
	cellsPerCell float64   // of the grid, for each that the network has at its first look
	groups       [256]int  // of each class; −1 if it has no instances
	classes      []uint8   // of each cell
	confidence   []float32 // for each cell, the probability of its class
}

// Cut prepares the cut of the pixels that have an object class. The labels have the working size, and
// may be Void where nothing is to be cut.
func (a *Analysis) Cut(labels scene.LabelMap) (_ *Cut, err error) {
	c, architecture := &Cut{Labels: labels, card: a.Card, projection: a.Projection}, a.Card.Architecture()
	c.cellsPerCell = float64(max(1, a.prediction.Zoom*a.prediction.Zoom))
	classes := a.Card.Classes
	for label := range c.groups {
		c.groups[label] = -1
		if label < len(classes) && architecture.Cuts(classes, label) {
			c.groups[label] = slices.IndexFunc(classes, func(other scene.Class) bool { return other.Group == classes[label].Group })
		}
	}
	energies, outputs := a.prediction.Energies, a.prediction.Similarity
	grid := labels.Resize(outputs.W, outputs.H)
	var cells []ncut.Cell
	odds := make([]float32, energies.C)
	for i, label := range grid.Pix {
		if c.groups[label] < 0 {
			continue
		}
		x, y := i%grid.W, i/grid.W
		cells = append(cells, ncut.Cell{X: x, Y: y, Group: c.groups[label], Quality: 1})
		energy := energies.Data[(y*energies.W+x)*(energies.W/grid.W)*energies.C:]
		for l := range odds {
			odds[l] = energy[label] - energy[l]
		}
		simd.Exp(odds, odds)
		var total float32
		for _, o := range odds[:len(classes)] {
			total += o
		}
		c.classes, c.confidence = append(c.classes, label), append(c.confidence, 1/total)
	}
	if a.Projection.IsPanorama() && architecture.Stacks {
		joinAtSeam(cells, outputs)
	}
	c.Grid = ncut.NewGrid(grid.W, grid.H, cells)
	c.Spectrum, err = architecture.Spectrum(a.Card, &c.Grid, outputs)
	return c, err
}

// Bytes returns about the memory that the cut holds.
func (c *Cut) Bytes() int64 {
	return int64(len(c.Labels.Pix) + 4*c.Grid.W*c.Grid.H + 400*len(c.Grid.Cells) + 2<<20)
}

// Segmentation cuts into k instances, or into as many as the spectrum shows if k is 0.
func (c *Cut) Segmentation(k int) *scene.Segmentation {
	s := c.Instances(c.Cut(cmp.Or(k, c.K())))
	s.MinScore = c.MinScore(k)
	return s
}

// MinScore returns the model's threshold, or 0 if a number of instances has been asked for.
func (c *Cut) MinScore(k int) float64 {
	if k > 0 {
		return 0
	}
	return c.card.Calibration.Threshold
}

// Instances gives each object pixel to one of the parts, and makes instances of them.
func (c *Cut) Instances(assignment *ncut.Assignment) *scene.Segmentation {
	scores, _ := c.scores(assignment)
	return c.instances(assignment, scores)
}

func (c *Cut) instances(assignment *ncut.Assignment, scores []float64) *scene.Segmentation {
	owners := scene.NewMap[uint16](c.Labels.W, c.Labels.H)
	columns, fractions := make([][2]int, owners.W), make([]float32, owners.W)
	for x := range columns {
		columns[x][0], columns[x][1], fractions[x] = resample.Linear(x, c.Grid.W, owners.W)
	}
	simd.Ranges(owners.H, 8, func(from, to int) {
		for y := from; y < to; y++ {
			above, below, ty := resample.Linear(y, c.Grid.H, owners.H)
			row := owners.Row(y)
			for x, label := range c.Labels.Row(y) {
				if group := c.groups[label]; group >= 0 {
					row[x] = uint16(1 + assignment.At(columns[x], [2]int{above, below}, fractions[x], ty, group))
				}
			}
		}
	})
	s := Collect(c.card.Classes, c.Labels, owners, scores)
	s.Projection = c.projection
	if c.card.SeatRiders {
		seatRiders(s)
	}
	return s
}

// Collect makes instances of the parts that owners numbers from 1. Each takes the class of most of
// its pixels and gives it to all of them. It keeps owners, renumbered by falling score.
func Collect(classes scene.Classes, labels scene.LabelMap, owners scene.InstanceMap, scores []float64) *scene.Segmentation {
	votes := make([]int, len(scores)*len(classes))
	for i, owner := range owners.Pix {
		if owner > 0 {
			votes[int(owner-1)*len(classes)+int(labels.Pix[i])]++
		}
	}
	s := &scene.Segmentation{Classes: classes, Labels: labels.Clone(), Owners: owners}
	for part, score := range scores {
		counts := votes[part*len(classes):][:len(classes)]
		if most := slices.Max(counts); most > 0 {
			s.Instances = append(s.Instances, scene.Instance{ID: part + 1, Class: slices.Index(counts, most), Score: score})
		}
	}
	slices.SortStableFunc(s.Instances, func(a, b scene.Instance) int { return cmp.Compare(b.Score, a.Score) })
	renumbered := make([]uint16, len(scores)+1)
	for i := range s.Instances {
		renumbered[s.Instances[i].ID], s.Instances[i].ID = uint16(i+1), i+1
	}
	for i, owner := range owners.Pix {
		if owner > 0 {
			owners.Pix[i] = renumbered[owner]
			s.Labels.Pix[i] = uint8(s.Instances[owners.Pix[i]-1].Class)
		}
	}
	s.Measure()
	return s
}
