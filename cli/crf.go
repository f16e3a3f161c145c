package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/photo"
	"streetcut/data/refine"
	"streetcut/data/unary"
	"streetcut/pipeline/filter"
)

type crfCommand struct {
	crfFiles
	JSON bool `help:"Print the energy, the bound, the iterations and the seconds as JSON; for folders, a line a photo."`
	refine.Options
}

// crfFiles are the files of one solve, or the folders of many.
type crfFiles struct {
	Photo     string `arg:"" help:"A photo, or a folder of them."`
	Unary     string `arg:"" help:"A .npy of scores or a rough mask; or a folder of them, named as the photos are."`
	Out       string `required:"" placeholder:"LABELS.png" help:"The labels to write; for folders, a folder."`
	Marginals string `placeholder:"Q.npy" help:"Also write the last iterate, as H×W×L; for folders, a folder."`
	Trace     string `placeholder:"FILE.csv" help:"Also write a row for each iteration; for folders, a folder."`
}

func (*crfCommand) Help() string {
	return `The model is Potts. No backbone is needed.

Examples:
  streetcut crf street.jpg scores.npy --out labels.png
  streetcut crf street.jpg scores.npy --out labels.png --solver meanfield --bilateral 4,67,3 --spatial 3,1
  streetcut crf photos/ masks/ --out refined/ --confidence 0.8`
}

func (c *crfCommand) Run(a *app) error {
	settings, err := c.Parse(filter.Usual())
	if err != nil {
		return err
	}
	settings.Method.Marginals = c.Marginals != ""
	switch info, err := os.Stat(c.Photo); {
	case err != nil:
		return err
	case info.IsDir():
		return c.solveFolder(a, settings)
	}
	if info, err := os.Stat(c.Unary); err != nil {
		return err
	} else if info.IsDir() {
		return fmt.Errorf("%s: a folder of unaries needs a folder of photos", c.Unary)
	}
	return c.solve(a, c.crfFiles, settings, "")
}

// solveFolder goes on after a photo that fails.
func (c *crfCommand) solveFolder(a *app, settings refine.Settings) error {
	pairs, err := refine.Pairs(c.Photo, c.Unary, c.Out)
	if err != nil {
		return err
	}
	bar, failed := a.progress("Refining"), 0
	defer bar.close()
	for _, pair := range pairs {
		in := func(folder, extension string) string {
			if folder == "" {
				return ""
			}
			return filepath.Join(folder, pair.Stem+extension)
		}
		if err = pair.Err; err == nil {
			err = c.solve(a, crfFiles{pair.Path, pair.Unary, in(c.Out, ".png"), in(c.Marginals, ".npy"), in(c.Trace, ".csv")}, settings, pair.Name)
		}
		if a.ctx.Err() != nil {
			return a.ctx.Err()
		}
		if err != nil {
			failed++
			bar.note("streetcut: %v", err)
		}
		bar.advance(len(pairs))
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d photos failed", failed, len(pairs))
	}
	return nil
}

// check refuses outputs that would replace an input or each other.
func (f crfFiles) check() error {
	if !strings.EqualFold(filepath.Ext(f.Out), ".png") {
		return fmt.Errorf("%s: the labels are a PNG, so --out must end in .png", f.Out)
	}
	paths := slices.DeleteFunc([]string{f.Photo, f.Unary, f.Out, f.Marginals, f.Trace}, func(path string) bool { return path == "" })
	for i, output := range paths[2:] {
		for _, other := range paths[:2+i] {
			if refine.SameFile(output, other) {
				return fmt.Errorf("%s would be overwritten; choose another name for the result", other)
			}
		}
	}
	return nil
}

func (c *crfCommand) solve(a *app, f crfFiles, s refine.Settings, name string) error {
	if err := f.check(); err != nil {
		return err
	}
	picture, err := photo.Read(f.Photo)
	if err != nil {
		return err
	}
	u, err := unary.ReadFile(f.Unary, picture.Rect.Size(), s.Unary)
	if err != nil {
		return err
	}
	defer u.Energies.Release()
	var trace bytes.Buffer
	var tracer io.Writer
	if f.Trace != "" {
		tracer = &trace
	}
	result, report, err := refine.Solve(a.ctx, picture, u.Energies, s, tracer)
	if err != nil {
		return err
	}
	write := func(path string, content func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		return disk.Write(path, content)
	}
	err = cmp.Or(
		write(f.Out, func(w io.Writer) error { return export.PNG(w, u.Picture(result.Labels)) }),
		write(f.Marginals, func(w io.Writer) error {
			defer result.Marginals.Release()
			return export.Marginals(w, result.Marginals)
		}),
		write(f.Trace, func(w io.Writer) error { _, err := trace.WriteTo(w); return err }),
	)
	switch {
	case err != nil:
	case c.JSON:
		err = json.NewEncoder(a.stdout).Encode(struct {
			Photo string `json:"photo,omitempty"`
			refine.Report
		}{name, report})
	case name == "":
		_, err = fmt.Fprintf(a.stdout, "%s: %v\n", f.Out, report)
	}
	return err
}
