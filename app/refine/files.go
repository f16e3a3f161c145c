package refine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"streetcut/app/budget"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Files are those of one solve, or the folders of many.
type Files struct {
	Photo     string `arg:"" help:"A photo, or a folder of them."`
	Unary     string `arg:"" help:"A .npy of scores or a rough mask; or a folder of them, named as the photos are."`
	Out       string `placeholder:"LABELS.png" help:"The labels to write; for folders, a folder."`
	Marginals string `placeholder:"Q.npy" help:"Also write the last iterate, as H×W×L; for folders, a folder."`
	Trace     string `placeholder:"FILE.csv" help:"Also write a row for each iteration; for folders, a folder."`
	Tune      string `placeholder:"TRUTH" help:"First find the kernels that best match this ground truth; for folders, a folder. --out is then optional."`
}

// check refuses outputs that would replace an input or each other.
func (f Files) check() error {
	if !strings.EqualFold(filepath.Ext(f.Out), ".png") {
		return fmt.Errorf("%s: the labels are a PNG, so --out must end in .png", f.Out)
	}
	paths := []string{f.Photo, f.Unary, f.Tune, f.Out, f.Marginals, f.Trace}
	for i, output := range paths[3:] {
		for _, other := range paths[:3+i] {
			if sameFile(output, other) {
				return fmt.Errorf("%s would be overwritten; choose another name for the result", other)
			}
		}
	}
	return nil
}

// read returns the inputs, and the settings for their size.
func (f Files) read(ctx context.Context, b *budget.Budget, s Settings) (Inputs, Settings, error) {
	header, err := photo.InspectFile(f.Photo)
	if err != nil {
		return Inputs{}, s, fault.About(f.Photo, err)
	}
	s = s.Sized(header.Size())
	in, err := Read(ctx, b, File{f.Photo, f.Photo}, File{f.Unary, f.Unary}, header.Size(), s)
	return in, s, err
}

// Scored returns what reads the inputs with a ground truth, for Tune.
func (f Files) Scored(ctx context.Context, b *budget.Budget, s Settings) Scored {
	return func() (Inputs, scene.LabelMap, error) {
		in, _, err := f.read(ctx, b, s)
		if err != nil {
			return in, scene.LabelMap{}, err
		}
		data, err := photo.ReadBytes(f.Tune)
		if err != nil {
			return in, scene.LabelMap{}, err
		}
		truth, err := in.ReadTruth(bytes.NewReader(data), in.Photo.Rect.Size())
		return in, truth, fault.About(f.Tune, err)
	}
}

// Solve reads the inputs, solves, and writes the outputs.
func (f Files) Solve(ctx context.Context, b *budget.Budget, s Settings) (Report, error) {
	if err := f.check(); err != nil {
		return Report{}, err
	}
	in, s, err := f.read(ctx, b, s)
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
