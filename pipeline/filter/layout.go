package filter

import (
	"image"
	"iter"
	"slices"

	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// layout is the tiles and bands of W×H pixels.
type layout struct {
	W, H   int
	across int // tiles in a row
	bands  int
	// The bands lie above each other, unless this is a list of points: one row, with no kernel on a grid.
	list bool
}

func newLayout(size image.Point, terms []Term) layout {
	const least = 16 // rows of a band, or tiles of a list's
	l := layout{W: size.X, H: size.Y, across: scene.Across(size.X), list: size.Y == 1 && !slices.ContainsFunc(terms, Term.separable)}
	length := l.H
	if l.list {
		length = l.across
	}
	l.bands = max(1, min(simd.Threads(), length/least))
	return l
}

func (l layout) sides() image.Point { return image.Pt(l.W, l.H) }

// Tiles returns how many tiles the photo has.
func (l layout) Tiles() int { return l.H * l.across }

// Bands returns how many bands the tiles are grouped in.
func (l layout) Bands() int { return l.bands }

func (l layout) firstRow(band int) int { return band * l.H / l.bands }

// region returns a band's columns and rows of tiles.
func (l layout) region(band int) image.Rectangle {
	if l.list {
		return image.Rect(band*l.across/l.bands, 0, (band+1)*l.across/l.bands, 1)
	}
	return image.Rect(0, l.firstRow(band), l.across, l.firstRow(band+1))
}

// EachBand calls visit on all cores with each band and its tiles. Those run down the band and then
// across it, since a tile shares most vertices with the one above it.
func (l layout) EachBand(visit func(band int, tiles iter.Seq[int])) {
	simd.Parallel(l.bands, func(band int) {
		visit(band, func(yield func(int) bool) {
			r := l.region(band)
			for x := r.Min.X; x < r.Max.X; x++ {
				for y := r.Min.Y; y < r.Max.Y; y++ {
					if !yield(y*l.across + x) {
						return
					}
				}
			}
		})
	})
}

// Next returns the tile that a band most likely visits after one.
func (l layout) Next(tile int) int {
	if l.list {
		return (tile + 1) % l.Tiles()
	}
	return (tile + l.across) % l.Tiles()
}

// Pixels returns the position of a tile's first pixel, and how many it has.
func (l layout) Pixels(tile int) (x, y, n int) {
	x = tile % l.across * simd.Span
	return x, tile / l.across, min(simd.Span, l.W-x)
}

// onesThenZeros has the mask of every length of tile in it.
var onesThenZeros = append(slices.Repeat([]float32{1}, simd.Span), make([]float32, simd.Span)...)

// Mask returns a plane that is 1 on a tile's pixels and 0 on its padding. It must not be changed.
func (l layout) Mask(tile int) *simd.Plane {
	_, _, n := l.Pixels(tile)
	return (*simd.Plane)(onesThenZeros[simd.Span-n:])
}
