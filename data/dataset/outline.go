package dataset

import (
	"image"
	"math"
	"slices"

	"streetcut/data/rle"
)

// outline is one object's mask, as polygons or as runs.
type outline struct {
	term     int
	crowd    bool
	polygons [][]float32 // x, y, x, y … in pixels, or in fractions of the photo if relative
	relative bool
	runs     rle.Counts
	boxed    bool              // its one polygon is only the box around it
	drawn    []image.Rectangle // replaces a box
}

// boxOutline returns that of an object of which only the box is known.
func boxOutline(term int, left, top, right, bottom float32) outline {
	return outline{term: term, boxed: true, polygons: [][]float32{{left, top, right, top, right, bottom, left, bottom}}}
}

// rectangles returns the mask as rows or columns of pixels.
func (o outline) rectangles(size image.Point) []image.Rectangle {
	out := slices.Clone(o.drawn)
	at := 0
	for i, n := range o.runs {
		for end := at + n; at < end; {
			x, y := at/size.Y, at%size.Y
			length := min(end-at, size.Y-y)
			if i%2 == 1 {
				out = append(out, image.Rect(x, y, x+1, y+length))
			}
			at += length
		}
	}
	sx, sy := 1.0, 1.0
	if o.relative {
		sx, sy = float64(size.X), float64(size.Y)
	}
	for _, polygon := range o.polygons {
		out = appendRows(out, polygon, sx, sy, size)
	}
	return out
}

// appendRows appends the pixels whose centres lie inside a polygon, scaled by sx and sy.
func appendRows(out []image.Rectangle, polygon []float32, sx, sy float64, size image.Point) []image.Rectangle {
	firstAfter := func(v float64, limit int) int { return int(min(max(math.Ceil(v-0.5), 0), float64(limit))) }
	var crossings []image.Point
	for i, n := 0, len(polygon); i < n; i += 2 {
		x0, y0 := float64(polygon[i])*sx, float64(polygon[i+1])*sy
		x1, y1 := float64(polygon[(i+2)%n])*sx, float64(polygon[(i+3)%n])*sy
		for y := firstAfter(min(y0, y1), size.Y); y < firstAfter(max(y0, y1), size.Y); y++ {
			crossings = append(crossings, image.Pt(firstAfter(x0+(x1-x0)*(float64(y)+0.5-y0)/(y1-y0), size.X), y))
		}
	}
	slices.SortFunc(crossings, func(a, b image.Point) int { return (a.Y-b.Y)*(size.X+1) + a.X - b.X })
	for pair := range slices.Chunk(crossings, 2) { // a closed polygon crosses each row an even number of times
		out = append(out, image.Rect(pair[0].X, pair[0].Y, pair[1].X, pair[0].Y+1))
	}
	return out
}
