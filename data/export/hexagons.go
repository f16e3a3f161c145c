package export

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/paulmach/orb"

	"streetcut/pipeline/hexagon"
)

// HexagonsName is the name of the file of Hexagons.
const HexagonsName = "hexagons.geojson"

// Hexagons writes those of a grid that have photos, with their number and the mean of each figure.
func Hexagons(w io.Writer, grid hexagon.Grid, figures []Figure, lines Lines) error {
	type mean struct{ sum, n float64 }
	means, photos := map[hexagon.Cell][]mean{}, map[hexagon.Cell]int{}
	err := lines(func(l Line) error {
		if l.Position == nil {
			return nil
		}
		cell := grid.At(l.Position.Point())
		if photos[cell]++; photos[cell] == 1 {
			means[cell] = make([]mean, len(figures))
		}
		for i, figure := range figures {
			if value := figure.Of(l); value != nil {
				means[cell][i].sum += *value
				means[cell][i].n++
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	features := newCollection(w)
	for _, cell := range slices.SortedFunc(maps.Keys(photos), func(a, b hexagon.Cell) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) }) {
		properties := []property{{name: "photos", value: strconv.Itoa(photos[cell])}}
		for i, m := range means[cell] {
			properties = append(properties, property{name: figures[i].Column})
			if m.n > 0 {
				properties[i+1].value = decimal(new(m.sum / m.n))
			}
		}
		if err := features.add(orb.Polygon{grid.Outline(cell)}, properties); err != nil {
			return err
		}
	}
	return features.end(nil)
}

// MeanLatitude returns that of the photos that have a place, or 0.
func MeanLatitude(lines Lines) (mean float64, err error) {
	var n float64
	err = lines(func(l Line) error {
		if l.Position != nil {
			n++
			mean += (l.Position.Latitude - mean) / n
		}
		return nil
	})
	return mean, err
}
