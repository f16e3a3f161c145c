// Package hexagon gathers places in a grid of hexagons.
//
// The grid is regular on a Mercator map, with corners to the north and south. Its hexagons have their
// stated width on the ground at one latitude, and shrink toward the poles.
package hexagon

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/project"

	"streetcut/pipeline/fault"
)

// The widths that a hexagon may have, in metres between opposite sides.
const (
	MinWidth = 5
	MaxWidth = 100_000
)

// CheckWidth refuses any other.
func CheckWidth(metres float64) error {
	if !(metres >= MinWidth && metres <= MaxWidth) {
		return fault.Malformed.Errorf("the hexagons are %g m wide; they must be from %d m to %d km", metres, MinWidth, MaxWidth/1000)
	}
	return nil
}

// Grid covers the earth.
type Grid struct{ width float64 } // on the map

// NewGrid returns one whose width holds near a latitude. That is rounded to a degree, so surveys of one town mostly share a grid.
func NewGrid(metres, latitude float64) Grid {
	const farthest = 85 // where the map ends
	return Grid{metres / math.Cos(min(math.Abs(math.Round(latitude)), farthest)*math.Pi/180)}
}

// Cell is a hexagon. Each row lies half a width further east than the one south of it.
type Cell struct{ Row, Column int }

// rowHeight is the distance between rows, in widths.
var rowHeight = math.Sqrt(3) / 2

func (g Grid) centre(c Cell) orb.Point {
	return orb.Point{g.width * (float64(c.Column) + float64(c.Row)/2), g.width * rowHeight * float64(c.Row)}
}

// At returns the hexagon around a longitude and latitude: that of the nearest centre, in the row below or above.
func (g Grid) At(place orb.Point) (nearest Cell) {
	p, least := project.WGS84.ToMercator(place), math.Inf(1)
	below := int(math.Floor(p[1] / g.width / rowHeight))
	for _, row := range []int{below, below + 1} {
		cell := Cell{row, int(math.Round(p[0]/g.width - float64(row)/2))}
		centre := g.centre(cell)
		if distance := math.Hypot(p[0]-centre[0], p[1]-centre[1]); distance < least {
			nearest, least = cell, distance
		}
	}
	return nearest
}

// Outline returns a hexagon's corners as a closed ring, anticlockwise.
func (g Grid) Outline(c Cell) orb.Ring {
	ring, centre, radius := make(orb.Ring, 7), g.centre(c), g.width/math.Sqrt(3)
	for i := range ring {
		sin, cos := math.Sincos(math.Pi / 6 * float64(1+2*(i%6)))
		ring[i] = project.Mercator.ToWGS84(orb.Point{centre[0] + radius*cos, centre[1] + radius*sin})
	}
	return ring
}
