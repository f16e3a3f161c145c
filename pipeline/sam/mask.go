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
	Rough bool    // a crop would show the object better
	view
	photo  image.Point // its size
	logits []float32   // cellsPerToken for each token
}

func (m *Mask) cells() image.Point { return image.Pt(m.cols, m.rows).Mul(cellsPerSide) }

// cell returns the position in logits of the cell at (x, y).
func (m *Mask) cell(x, y int) int {
	return (y/4*m.cols+x/4)*cellsPerToken + y&2<<2 + x&2<<1 + y&1<<1 + x&1
}

// centre returns the photo's pixel in the middle of a cell.
func (m *Mask) centre(x, y int) image.Point {
	cells := m.cells()
	return image.Pt((2*x+1)*m.part.Dx()/(2*cells.X), (2*y+1)*m.part.Dy()/(2*cells.Y)).Add(m.part.Min)
}

// cellAt returns the cell over a pixel of the photo, if there is one.
func (m *Mask) cellAt(pixel image.Point) (_ image.Point, ok bool) {
	cells, at := m.cells(), pixel.Sub(m.part.Min)
	return image.Pt(at.X*cells.X/m.part.Dx(), at.Y*cells.Y/m.part.Dy()), pixel.In(m.part)
}

// eachAbove visits the cells whose logit is above a level.
func (m *Mask) eachAbove(level float32, visit func(x, y int)) {
	size := m.cells()
	for y := range size.Y {
		for x := range size.X {
			if m.logits[m.cell(x, y)] > level {
				visit(x, y)
			}
		}
	}
}

// overlap returns about the IoU with a mask on a coarser view.
func (m *Mask) overlap(coarser *Mask) float64 {
	var own, other, both float64
	coarser.eachAbove(0, func(int, int) { other++ })
	m.eachAbove(0, func(x, y int) {
		own++
		if at, ok := coarser.cellAt(m.centre(x, y)); ok && coarser.logits[coarser.cell(at.X, at.Y)] > 0 {
			both++
		}
	})
	finer := m.resolution() / coarser.resolution()
	return both / max(own+other*finer*finer-both, 1)
}

// Bounds returns a box of the photo's pixels that holds all whose logit is above a level.
func (m *Mask) Bounds(level float32) image.Rectangle {
	var box image.Rectangle
	m.eachAbove(level, func(x, y int) { box = box.Union(image.Rect(x, y, x+1, y+1)) })
	if box.Empty() {
		return box
	}
	return scene.ScaleBox(box.Inset(-1), m.cells(), m.part.Size()).Add(m.part.Min).Intersect(m.part)
}

// Field is a mask's logits on some pixels of a map.
type Field struct {
	image.Rectangle
	Score  float64
	Logits []float32 // the pixel at (x, y) has Logits[(y-Min.Y)*Dx() + x-Min.X]
}

// Row returns the logits of a row of the map, from Min.X on.
func (f Field) Row(y int) []float32 { return f.Logits[(y-f.Min.Y)*f.Dx():][:f.Dx()] }

// Field interpolates the logits for a map of a size that covers the photo, wherever they may be above a level.
func (m *Mask) Field(size image.Point, level float32) Field {
	photo := m.photo
	f := Field{Rectangle: scene.ScaleBox(m.Bounds(level), photo, size), Score: m.Score}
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

// Picture returns the mask at the photo's size: 255 on the object, and 0 elsewhere.
func (m *Mask) Picture() *image.Gray {
	picture, f := image.NewGray(image.Rectangle{Max: m.photo}), m.Field(m.photo, 0)
	for _, span := range f.Inside(m.photo.X) {
		scene.Fill(picture.Pix[span.From:span.To], 255)
	}
	return picture
}

// Span is pixels that follow each other in a map.
type Span struct{ From, To int }

// Inside returns the object's pixels in a map of a width.
func (f Field) Inside(width int) (spans []Span) {
	for y := f.Min.Y; y < f.Max.Y; y++ {
		row, first := f.Row(y), y*width+f.Min.X
		for x := 0; x < len(row); x++ {
			from := x
			for x < len(row) && row[x] > 0 {
				x++
			}
			if x > from {
				spans = append(spans, Span{first + from, first + x})
			}
		}
	}
	return spans
}

// Contest gives each pixel of a map to the mask with the greatest logit there, if that is above 0.
type Contest struct {
	Owners    scene.InstanceMap
	strongest []float32
}

// NewContest returns one in which no pixel has an owner.
func NewContest(size image.Point) Contest {
	return Contest{scene.NewMap[uint16](size.X, size.Y), make([]float32, size.X*size.Y)}
}

// Enter lets a mask claim its pixels within a box.
func (c Contest) Enter(f Field, within image.Rectangle, owner uint16) {
	within = within.Intersect(f.Rectangle)
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x, logit := range f.Row(y)[within.Min.X-f.Min.X:][:within.Dx()] {
			if i := y*c.Owners.W + within.Min.X + x; logit > c.strongest[i] {
				c.Owners.Pix[i], c.strongest[i] = owner, logit
			}
		}
	}
}
