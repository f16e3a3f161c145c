package batches

import (
	"cmp"
	"context"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"

	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/hexagon"
)

// Figure returns the one that a column of the summary has. Without a name, it is the share of vegetation or of the first class.
func (s Spec) Figure(column string) (export.Figure, error) {
	figures := export.Figures(s.Classes)
	i := slices.IndexFunc(figures, func(f export.Figure) bool { return f.Column == cmp.Or(column, export.SharePrefix+"vegetation") })
	if i < 0 && column != "" {
		return export.Figure{}, fault.Malformed.Errorf("the photos have no figure %.60q: use share_CLASS, count_CLASS or %s", column, export.SkyView.Column)
	}
	return figures[max(i, 0)], nil
}

// Filter reads one from the options name, box, figure, min and max.
func (s Spec) Filter(values url.Values) (f store.Filter, err error) {
	f.Name = values.Get("name")
	if f.Figure, err = s.Figure(values.Get("figure")); err != nil {
		return f, err
	}
	for name, bound := range map[string]**float64{"min": &f.Min, "max": &f.Max} {
		if text := values.Get(name); text != "" {
			number, ok := numbers(text, 1)
			if !ok {
				return f, fault.Malformed.Errorf("%s is %.40q; it must be a number", name, text)
			}
			*bound = &number[0]
		}
	}
	if text := values.Get("box"); text != "" {
		sides, ok := numbers(text, 4)
		if !ok {
			return f, fault.Malformed.Errorf("box is %.80q; it must be west,south,east,north in degrees", text)
		}
		f.Box = &orb.Bound{Min: orb.Point(sides[:2]), Max: orb.Point(sides[2:])}
	}
	return f, nil
}

// numbers reads n finite ones with commas between them.
func numbers(text string, n int) (all []float64, ok bool) {
	for part := range strings.SplitSeq(text, ",") {
		x, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
		if err != nil || x-x != 0 {
			return nil, false
		}
		all = append(all, x)
	}
	return all, len(all) == n
}

// Map has the photos that are done and have a place, in columns.
type Map struct {
	Figure     string     `json:"figure"`
	Numbers    []int      `json:"numbers"`
	Longitudes []float64  `json:"longitudes"`
	Latitudes  []float64  `json:"latitudes"`
	Values     []*float32 `json:"values"` // of the figure; null where a photo has none
}

// Map returns those that pass a filter.
func (s *Batches) Map(ctx context.Context, b Batch, f store.Filter) (Map, error) {
	spots, err := s.store.Spots(ctx, b.ID, f)
	n := len(spots)
	m := Map{f.Figure.Column, make([]int, n), make([]float64, n), make([]float64, n), make([]*float32, n)}
	for i, spot := range spots {
		point := orb.Round(spot.Point).(orb.Point)
		m.Numbers[i], m.Longitudes[i], m.Latitudes[i] = spot.Number, point.Lon(), point.Lat()
		if spot.Value != nil {
			m.Values[i] = new(float32(*spot.Value))
		}
	}
	return m, err
}

// DefaultHexagons is their width in metres, unless one is asked for.
const DefaultHexagons = 100

// Hexagons returns what streams hexagons.geojson for the photos that pass a filter. It has all figures, or
// only the filter's, which is much quicker.
func (s *Batches) Hexagons(ctx context.Context, b Batch, f store.Filter, metres float64, allFigures bool) (func(io.Writer) error, error) {
	latitude, err := s.store.MeanLatitude(ctx, b.ID)
	if err := cmp.Or(hexagon.CheckWidth(metres), err); err != nil {
		return nil, err
	}
	grid := hexagon.NewGrid(metres, latitude)
	if allFigures {
		return func(w io.Writer) error {
			return export.Hexagons(w, grid, export.Figures(b.Spec.Classes), s.lines(ctx, b, f))
		}, nil
	}
	spots, err := s.store.Spots(ctx, b.ID, f)
	var present store.Spot
	figure := export.Figure{Column: f.Figure.Column, Of: func(export.Line) *float64 { return present.Value }}
	return func(w io.Writer) error {
		return export.Hexagons(w, grid, []export.Figure{figure}, func(add func(export.Line) error) (err error) {
			for _, present = range spots {
				err = cmp.Or(err, add(export.Line{Meta: photo.Meta{Position: &photo.Position{Latitude: present.Lat(), Longitude: present.Lon()}}}))
			}
			return err
		})
	}, err
}
