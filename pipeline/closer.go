package pipeline

import (
	"context"
	"image"
	"math"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// A far car or person is smaller than a patch or two. A model with a second look runs once more on the part of
// the photo that has most such objects, at twice the scale. Attention is cheap there, as the part is small.

const (
	zoom = 2
	// smallSide is the length in cells up to which an object gains from a second look.
	smallSide = 6 * model.CellsPerPatch
	// fewestSmall is how many small objects must be expected for a second look to be taken.
	fewestSmall = 0.15
	// closerShare is the second look's part of the energies, away from the window's edges.
	closerShare = 0.5
)

// lookCloser returns a prediction on grids that are zoom times finer, or first itself. It takes first over.
func (s Segmenter) lookCloser(ctx context.Context, photo *image.RGBA, first model.Prediction) (model.Prediction, error) {
	patches := image.Pt(first.Similarity.W, first.Similarity.H).Div(model.CellsPerPatch)
	window := chooseWindow(smallObjects(first, s.Model.Classes), patches, s.Model.SecondLook/(zoom*zoom))
	if window.Empty() {
		return first, nil
	}
	defer first.Release()
	// The photo is resized to whole patches first, as the window's edges would otherwise fall inside its pixels.
	perPatch := (photo.Rect.Dx() + patches.X - 1) / patches.X
	part := resample.Photo(photo, perPatch*patches.X, perPatch*patches.Y).SubImage(scaled(window, perPatch)).(*image.RGBA)
	second, err := s.predict(ctx, part, zoom*window.Dy(), zoom*window.Dx())
	if err != nil {
		return second, err
	}
	defer second.Release()
	return model.Prediction{
		Energies:   mergeEnergies(first, second.Energies, s.Model.Classes, window, patches),
		Similarity: mergeBoxes(first.Similarity, second.Similarity, window, patches),
		Zoom:       zoom,
	}, nil
}

func scaled(r image.Rectangle, factor int) image.Rectangle {
	return image.Rectangle{r.Min.Mul(factor), r.Max.Mul(factor)}
}

// leastEnergies returns a cell's least energy of a class with instances, and that of the others.
func leastEnergies(energies []float32, classes scene.Classes) (object, other float32) {
	object, other = math.MaxFloat32, math.MaxFloat32
	for label, energy := range energies[:len(classes)] {
		if classes[label].HasInstances() {
			object = min(object, energy)
		} else {
			other = min(other, energy)
		}
	}
	return object, other
}

// smallObjects returns how many small objects each patch is expected to hold: a cell counts as its share of its box.
func smallObjects(p model.Prediction, classes scene.Classes) []float64 {
	outputs, finer := p.Similarity, p.Energies.W/p.Similarity.W
	cols := outputs.W / model.CellsPerPatch
	counts := make([]float64, cols*outputs.H/model.CellsPerPatch)
	simd.Ranges(outputs.H, model.CellsPerPatch, func(from, to int) {
		for cell := from * outputs.W; cell < to*outputs.W; cell++ {
			x, y := cell%outputs.W, cell/outputs.W
			object, other := leastEnergies(p.Energies.Data[(y*p.Energies.W+x)*finer*p.Energies.C:], classes)
			if object > other+3 {
				continue
			}
			box := ncut.BoxAt(outputs.Data[cell*outputs.C:], x, y)
			area := float64(box.Area())
			smallness := max(0, 1-area/(smallSide*smallSide))
			counts[y/model.CellsPerPatch*cols+x/model.CellsPerPatch] += smallness / (1 + math.Exp(float64(object-other))) / (area + 8)
		}
	})
	return counts
}

// chooseWindow returns the rectangle of up to so many patches that holds most of the counts, or none if those are few.
func chooseWindow(counts []float64, grid image.Point, patches int) (best image.Rectangle) {
	const leastSide = 5
	stride := grid.X + 1
	sums := make([]float64, stride*(grid.Y+1)) // of all that lies above and to the left
	for i, count := range counts {
		at := (i/grid.X+1)*stride + i%grid.X + 1
		sums[at] = count + sums[at-1] + sums[at-stride] - sums[at-stride-1]
	}
	within := func(r image.Rectangle) float64 {
		return sums[r.Max.Y*stride+r.Max.X] - sums[r.Max.Y*stride+r.Min.X] - sums[r.Min.Y*stride+r.Max.X] + sums[r.Min.Y*stride+r.Min.X]
	}
	most := 2 * fewestSmall
	for rows := leastSide; rows <= min(grid.Y, patches/leastSide); rows++ {
		cols := min(patches/rows, grid.X)
		for y := range grid.Y - rows + 1 {
			for x := range grid.X - cols + 1 {
				// What lies at an edge has little context, and counts half.
				window := image.Rect(x, y, x+cols, y+rows)
				if count := within(window) + within(window.Inset(1)); count > most {
					best, most = window, count
				}
			}
		}
	}
	return best
}

// openSides returns the window as a box in cells, with no bound on the sides where the photo ends too.
func openSides(window image.Rectangle, grid image.Point, cellsPerPatch int) (b ncut.Box) {
	limits := [4]int{0, 0, grid.X, grid.Y}
	for side, edge := range [4]int{-window.Min.X, -window.Min.Y, window.Max.X, window.Max.Y} {
		b[side] = float32(edge * cellsPerPatch)
		if edge == limits[side] {
			b[side] = math.MaxFloat32
		}
	}
	return b
}

// room returns how far a box stays inside another on its nearest side.
func room(outer, inner *ncut.Box) float32 {
	return min(outer[0]-inner[0], outer[1]-inner[1], outer[2]-inner[2], outer[3]-inner[3])
}

// enlarged returns a value zoom times finer, interpolated, and calls row for each of its rows.
func enlarged(v nn.Value, row func(y int, values []float32)) nn.Value {
	out := nn.Value{Shape: nn.Shape{H: zoom * v.H, W: zoom * v.W, C: v.C}}
	out.Data = simd.Borrow[float32](out.Len())
	simd.Ranges(out.H, 8, func(from, to int) {
		line := simd.Borrow[float32](v.W * v.C)
		defer simd.Return(line)
		for y := from; y < to; y++ {
			above, below, ty := resample.Linear(y, v.H, out.H)
			simd.Mix(line, v.Data[above*len(line):], v.Data[below*len(line):], 1-ty, ty)
			values := out.Data[y*out.W*v.C:][:out.W*v.C]
			for x := range out.W {
				left, right, tx := resample.Linear(x, v.W, out.W)
				simd.Mix(values[x*v.C:][:v.C], line[left*v.C:], line[right*v.C:], 1-tx, tx)
			}
			row(y, values)
		}
	})
	return out
}

// mergeEnergies fades the second look in over a patch from the window's edges. It leaves alone an object that
// reaches past the window: a strip of a bus looks like a building.
func mergeEnergies(first model.Prediction, second nn.Value, classes scene.Classes, window image.Rectangle, grid image.Point) nn.Value {
	perPatch, outputs := zoom*first.Energies.W/grid.X, first.Similarity
	cells, sides, boxSides := scaled(window, perPatch), openSides(window, grid, perPatch), openSides(window, grid, model.CellsPerPatch)
	return enlarged(first.Energies, func(y int, energies []float32) {
		for x := cells.Min.X; x < cells.Max.X && y >= cells.Min.Y && y < cells.Max.Y; x++ {
			own, at := energies[x*second.C:][:second.C], image.Pt(x, y).Mul(model.CellsPerPatch).Div(perPatch)
			if object, other := leastEnergies(own, classes); object < other {
				box := ncut.BoxAt(outputs.Data[(at.Y*outputs.W+at.X)*outputs.C:], at.X, at.Y)
				if room(&boxSides, &box) < 0 {
					continue
				}
			}
			cell := ncut.CellBox(x, y)
			share := closerShare * min(1, 2*(room(&sides, &cell)+0.5)/float32(perPatch))
			simd.Mix(own, own, second.Data[((y-cells.Min.Y)*second.W+x-cells.Min.X)*second.C:], 1-share, share)
		}
	})
}

// mergeBoxes takes a cell's outputs from the second look if its object lies wholly in the window.
func mergeBoxes(first, second nn.Value, window image.Rectangle, grid image.Point) nn.Value {
	const perPatch = zoom * model.CellsPerPatch
	cells, sides := scaled(window, perPatch), openSides(window, grid, perPatch)
	return enlarged(first, func(y int, row []float32) {
		for x := range zoom * first.W {
			own := row[x*first.C:][:first.C]
			ncut.ScaleBox(own, zoom)
			if !image.Pt(x, y).In(cells) {
				continue
			}
			closer := second.Data[((y-cells.Min.Y)*second.W+x-cells.Min.X)*second.C:]
			if before, after := ncut.BoxAt(own, x, y), ncut.BoxAt(closer, x, y); room(&sides, &after) > 1 && room(&sides, &before) > -perPatch/2 {
				copy(own, closer)
			}
		}
	})
}
