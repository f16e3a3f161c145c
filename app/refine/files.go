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
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// Files are those of one solve, or the folders of many.
type Files struct {
	Photo         string `arg:"" help:"A photo, or a folder of them; or an array of the features of a volume or of points."`
	Unary         string `arg:"" help:"A .npy or .npz of scores or a rough mask; or a folder of them, named as the photos are."`
	Out           string `placeholder:"LABELS.png" help:"The labels to write, as .png or .npy; for folders, a folder."`
	Features      string `placeholder:"FILE" help:"An array or a picture of what else the kernels compare, such as depth; for folders, a folder."`
	Compatibility string `placeholder:"MU.npy" help:"What each pair of labels costs, as a symmetric L×L array or a diagonal, in place of the Potts model."`
	Marginals     string `placeholder:"Q.npy" help:"Also write the last iterate, as H×W×L; for folders, a folder."`
	Trace         string `placeholder:"FILE.csv" help:"Also write a row for each iteration; for folders, a folder."`
	Tune          string `placeholder:"TRUTH" help:"First find the kernels that best match this ground truth; for folders, a folder. --out is then optional."`
}

// check refuses outputs that would replace an input or each other.
func (f Files) check() error {
	if !strings.EqualFold(filepath.Ext(f.Out), ".png") && !f.toArray() {
		return fmt.Errorf("%s: the labels are a PNG or an array, so --out must end in .png or .npy", f.Out)
	}
	paths := []string{f.Photo, f.Unary, f.Tune, f.Features, f.Compatibility, f.Out, f.Marginals, f.Trace}
	for i, output := range paths[5:] {
		for _, other := range paths[:5+i] {
			if sameFile(output, other) {
				return fmt.Errorf("%s would be overwritten; choose another name for the result", other)
			}
		}
	}
	return nil
}

func (f Files) toArray() bool { return strings.EqualFold(filepath.Ext(f.Out), ".npy") }

func (f Files) sources() Sources {
	file := func(path string) File { return File{Path: path, Name: path} }
	return Sources{file(f.Photo), file(f.Unary), file(f.Features), file(f.Compatibility)}
}

// Scored returns what reads the inputs with a ground truth, for Tune.
func (f Files) Scored(ctx context.Context, b *budget.Budget, s Settings) Scored {
	return func() (Inputs, scene.LabelMap, error) {
		in, _, err := f.sources().Read(ctx, b, s)
		if err != nil {
			return in, scene.LabelMap{}, err
		}
		data, err := photo.ReadBytes(f.Tune)
		if err != nil {
			return in, scene.LabelMap{}, err
		}
		truth, err := in.ReadTruth(bytes.NewReader(data), in.size())
		return in, truth, fault.About(f.Tune, err)
	}
}

// Solve reads the inputs, solves, and writes the outputs.
func (f Files) Solve(ctx context.Context, b *budget.Budget, s Settings) (Report, error) {
	if err := f.check(); err != nil {
		return Report{}, err
	}
	var rows bytes.Buffer
	var watch Watch
	if f.Trace != "" {
		watch = Trace(&rows)
	}
	solved, err := f.sources().Solve(ctx, b, s, watch)
	if err != nil {
		return Report{}, err
	}
	defer solved.Release()
	write := func(path string, content func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		return disk.Write(path, content)
	}
	if err := write(f.Out, func(w io.Writer) error { return solved.WriteLabels(w, f.toArray()) }); err != nil {
		return Report{}, err
	}
	return solved.Report, cmp.Or(write(f.Marginals, solved.WriteMarginals), write(f.Trace, disk.Bytes(rows.Bytes())))
}
