package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/pipeline/filter"
)

type crfCommand struct {
	refine.Files
	JSON bool `help:"Print the energy, the bound, the iterations and the seconds as JSON; for folders, a line a photo."`
	refine.Options
}

func (*crfCommand) Help() string {
	return `The model is Potts. No backbone is needed.

Examples:
  streetcut crf street.jpg scores.npy --out labels.png
  streetcut crf street.jpg scores.npy --out labels.png --solver meanfield --bilateral 4,67,3 --spatial 3,1
  streetcut crf photos/ masks/ --out refined/ --confidence 0.8`
}

func (c *crfCommand) Run(a *invocation) error {
	settings, err := c.Parse(filter.Usual())
	if err != nil {
		return err
	}
	if c.Marginals != "" {
		if err := settings.KeepMarginals(); err != nil {
			return err
		}
	}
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
	return c.solve(a, c.Files, settings, "")
}

// solveFolder goes on after a photo that fails.
func (c *crfCommand) solveFolder(a *invocation, settings refine.Settings) error {
	pairs, err := c.Pairs()
	if err != nil {
		return err
	}
	bar, failed := a.progress("Refining"), 0
	defer bar.close()
	for _, pair := range pairs {
		if err = pair.Err; err == nil {
			err = c.solve(a, pair.Files, settings, pair.Name)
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

func (c *crfCommand) solve(a *invocation, f refine.Files, s refine.Settings, name string) error {
	report, err := f.Solve(budget.InBackground(a.ctx), a.engine.Budget, s)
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
