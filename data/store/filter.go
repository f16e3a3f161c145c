package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/paulmach/orb"

	"streetcut/data/export"
)

// Filter chooses among a task's photos. Its zero value takes all.
type Filter struct {
	Name string     // a part of it
	Box  *orb.Bound // whose west is greater than its east across the 180th meridian
	// Min and Max bound a figure, and leave out the photos that do not have it.
	Figure   export.Figure
	Min, Max *float64
}

// arguments collects those of a statement.
type arguments []any

// add returns the placeholder of one more.
func (a *arguments) add(value any) string {
	*a = append(*a, value)
	return fmt.Sprint("$", len(*a))
}

// value returns the expression for a photo's figure.
func value(f export.Figure, args *arguments) string {
	column := "share"
	if f.IsCount {
		column = "CAST(instances AS DOUBLE PRECISION)"
	}
	stored := `(SELECT ` + column + ` FROM figures WHERE photo = id AND class = ` + args.add(f.Class) + `)`
	if f.Class == export.SkyView.Class {
		return stored
	}
	return `COALESCE(` + stored + `, 0)`
}

var literal = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

// conditions returns what follows those of a WHERE.
func (f Filter) conditions(args *arguments) (clause string) {
	if f.Name != "" {
		clause += ` AND LOWER(name) LIKE LOWER(` + args.add("%"+literal.Replace(Text(f.Name))+"%") + `) ESCAPE '!'`
	}
	if b := f.Box; b != nil {
		both := "AND"
		if b.Left() > b.Right() {
			both = "OR"
		}
		clause += fmt.Sprintf(` AND latitude BETWEEN %s AND %s AND (longitude >= %s %s longitude <= %s)`,
			args.add(b.Bottom()), args.add(b.Top()), args.add(b.Left()), both, args.add(b.Right()))
	}
	if f.Min != nil {
		clause += ` AND state = 'done' AND ` + value(f.Figure, args) + ` >= ` + args.add(*f.Min)
	}
	if f.Max != nil {
		clause += ` AND state = 'done' AND ` + value(f.Figure, args) + ` <= ` + args.add(*f.Max)
	}
	return clause
}

// IsZero reports whether it takes all photos.
func (f Filter) IsZero() bool { return f.Name == "" && f.Box == nil && f.Min == nil && f.Max == nil }

// CountFiltered returns how many of a task's photos pass a filter.
func (s *Store) CountFiltered(ctx context.Context, task string, f Filter) (int, error) {
	args := arguments{task}
	query := `SELECT COUNT(*) FROM photos WHERE task = $1` + f.conditions(&args)
	counts, err := all(ctx, s.reader, scanValue[int], query, args...)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// Spot is a photo on a map.
type Spot struct {
	Number int
	orb.Point
	Value *float64 // of the filter's figure
}

// Spots returns the task's photos that are done, have a place and pass a filter, by number.
func (s *Store) Spots(ctx context.Context, task string, f Filter) ([]Spot, error) {
	args := arguments{task}
	query := `SELECT number, longitude, latitude, ` + value(f.Figure, &args) + ` FROM photos WHERE ` + placed + f.conditions(&args) + ` ORDER BY number`
	return all(ctx, s.reader, func(rows *sql.Rows, spot *Spot) error {
		return rows.Scan(&spot.Number, &spot.Point[0], &spot.Point[1], &spot.Value)
	}, query, args...)
}

const placed = `task = $1 AND state = 'done' AND latitude IS NOT NULL`

// MeanLatitude returns that of all of a task's spots, or 0.
func (s *Store) MeanLatitude(ctx context.Context, task string) (float64, error) {
	return one(ctx, s.reader, scanValue[float64], "task", `SELECT COALESCE(AVG(latitude), 0) FROM photos WHERE `+placed, task)
}
