package refine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"streetcut/app/budget"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
)

// Files are those of one solve, or the folders of many.
type Files struct {
	Photo     string `arg:"" help:"A photo, or a folder of them."`
	Unary     string `arg:"" help:"A .npy of scores or a rough mask; or a folder of them, named as the photos are."`
	Out       string `required:"" placeholder:"LABELS.png" help:"The labels to write; for folders, a folder."`
	Marginals string `placeholder:"Q.npy" help:"Also write the last iterate, as H×W×L; for folders, a folder."`
	Trace     string `placeholder:"FILE.csv" help:"Also write a row for each iteration; for folders, a folder."`
}

// check refuses outputs that would replace an input or each other.
func (f Files) check() error {
	if !strings.EqualFold(filepath.Ext(f.Out), ".png") {
		return fmt.Errorf("%s: the labels are a PNG, so --out must end in .png", f.Out)
	}
	paths := slices.DeleteFunc([]string{f.Photo, f.Unary, f.Out, f.Marginals, f.Trace}, func(path string) bool { return path == "" })
	for i, output := range paths[2:] {
		for _, other := range paths[:2+i] {
			if sameFile(output, other) {
				return fmt.Errorf("%s would be overwritten; choose another name for the result", other)
			}
		}
	}
	return nil
}

// Solve reads the inputs, solves, and writes the outputs.
func (f Files) Solve(ctx context.Context, b *budget.Budget, s Settings) (Report, error) {
	header, err := photo.InspectFile(f.Photo)
	if err := cmp.Or(f.check(), fault.About(f.Photo, err)); err != nil {
		return Report{}, err
	}
	in, err := Read(ctx, b, File{f.Photo, f.Photo}, File{f.Unary, f.Unary}, header.Size(), s)
	if err != nil {
		return Report{}, err
	}
	defer in.Energies.Release()
	k, err := NewFilter(ctx, b, in, s)
	if err != nil {
		return Report{}, fault.About(f.Photo, err)
	}
	var rows bytes.Buffer
	var watch Watch
	if f.Trace != "" {
		watch = Trace(&rows)
	}
	solved, err := Solve(ctx, b, in, k, s, watch)
	k.Release()
	if err != nil {
		return Report{}, err
	}
	write := func(path string, content func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		return disk.Write(path, content)
	}
	return solved.Report, cmp.Or(
		write(f.Out, func(w io.Writer) error { return export.PNG(w, in.Picture(solved.Labels)) }),
		write(f.Marginals, func(w io.Writer) error {
			defer solved.Marginals.Release()
			return export.Marginals(w, solved.Marginals)
		}),
		write(f.Trace, disk.Bytes(rows.Bytes())),
	)
}
