package sam

import (
	"image"

	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// Mask is one answer to a prompt: logits, which are above 0 on the object, over a part of the photo.
type Mask struct {
	Score float64 // the IoU that the network expects it to have
	view
	logits []float32 // cellsPerToken for each token
}

func (m *Mask) cells() image.Point { return image.Pt(m.cols, m.rows).Mul(cellsPerSide) }

// cell returns the position in logits of the cell at (x, y).
func (m *Mask) cell(x, y int) int {
	return (y/4*m.cols+x/4)*cellsPerToken + y&2<<2 + x&2<<1 + y&1<<1 + x&1
}

// extent returns the box around the cells above a level, and their number.
func (m *Mask) extent(level float32) (box image.Rectangle, area int) {
	size := m.cells()
	for y := range size.Y {
		for x := range size.X {
			if m.logits[m.cell(x, y)] > level {
				box, area = box.Union(image.Rect(x, y, x+1, y+1)), area+1
			}
		}
	}
	return box, area
}

// Bounds returns a box of the photo's pixels that holds all whose logit is above a level.
func (m *Mask) Bounds(level float32) image.Rectangle {
	box, _ := m.extent(level)
	if box.Empty() {
		return box
	}
	return scene.ScaleBox(box.Inset(-1), m.cells(), m.part.Size()).Add(m.part.Min).Intersect(m.part)
}

// Field is a mask's logits on some pixels of a map.
type Field struct {
	image.Rectangle
	Logits []float32 // the pixel at (x, y) has Logits[(y-Min.Y)*Dx() + x-Min.X]
}

// Row returns the logits of a row of the map, from Min.X on.
func (f Field) Row(y int) []float32 { return f.Logits[(y-f.Min.Y)*f.Dx():][:f.Dx()] }

// Field interpolates the logits for a map of a size that covers the photo, wherever they may be above a level.
func (m *Mask) Field(photo, size image.Point, level float32) Field {
	f := Field{Rectangle: scene.ScaleBox(m.Bounds(level), photo, size)}
	f.Logits = make([]float32, f.Dx()*f.Dy())
	cells := m.cells()
	between := func(i, size, photo, start, length, cells int) (first, second int, weight float32) {
		return resample.Between(((float64(i)+0.5)*float64(photo)/float64(size)-float64(start))*float64(cells)/float64(length), cells)
	}
	columns, fractions := make([][2]int, f.Dx()), make([]float32, f.Dx())
	for x := range columns {
		columns[x][0], columns[x][1], fractions[x] = between(f.Min.X+x, size.X, photo.X, m.part.Min.X, m.part.Dx(), cells.X)
	}
	simd.Ranges(f.Dy(), 32, func(from, to int) {
		line := make([]float32, cells.X)
		for y := f.Min.Y + from; y < f.Min.Y+to; y++ {
			above, below, t := between(y, size.Y, photo.Y, m.part.Min.Y, m.part.Dy(), cells.Y)
			for x := range line {
				line[x] = (1-t)*m.logits[m.cell(x, above)] + t*m.logits[m.cell(x, below)]
			}
			row := f.Row(y)
			for x, pair := range columns {
				row[x] = line[pair[0]] + fractions[x]*(line[pair[1]]-line[pair[0]])
			}
		}
	})
	return f
}
