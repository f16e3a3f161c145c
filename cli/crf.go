package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/dustin/go-humanize/english"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

type crfCommand struct {
	refine.Files
	JSON bool `help:"Print the energy, the bound, the iterations and the seconds as JSON; for folders, a line a photo."`
	refine.Options
}

func (*crfCommand) Help() string {
	return `No backbone is needed.

Examples:
  streetcut crf street.jpg scores.npy --out labels.png
  streetcut crf street.jpg scores.npy --out labels.png --solver meanfield --bilateral 4,67,3 --spatial 3,1
  streetcut crf room.jpg scores.npy --out labels.png --features depth.png --kernel w=5,xy=40,rgb=13,f=200
  streetcut crf volume.npy scores.npy --out labels.npy
  streetcut crf photos/ masks/ --out refined/
  streetcut crf photos/ masks/ --tune truths/`
}

func (c *crfCommand) Run(a *invocation) error {
	settings, err := c.Parse(filter.Usual())
	if err != nil {
		return err
	}
	if c.Out == "" && (c.Tune == "" || c.Marginals != "" || c.Trace != "") {
		return fmt.Errorf("missing flags: --out=LABELS.png")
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
	if err := c.tune(a, []refine.Pair{{Files: c.Files}}, &settings); err != nil || c.Out == "" {
		return err
	}
	return c.solve(a, c.Files, settings, "")
}

// tune, if it is asked for, gives the settings the kernels that are best on the photos that have a truth.
func (c *crfCommand) tune(a *invocation, pairs []refine.Pair, settings *refine.Settings) error {
	if c.Tune == "" {
		return nil
	}
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(p refine.Pair) bool { return p.Err != nil || p.Tune == "" })
	if len(pairs) == 0 {
		return fmt.Errorf("%s: no photo that has unaries has a ground truth there, as NAME.png", c.Tune)
	}
	header, err := photo.InspectFile(pairs[0].Photo)
	if err != nil {
		return fault.About(pairs[0].Photo, err)
	}
	ctx, bar := budget.InBackground(a.ctx), a.progress("Finding settings")
	var photos []refine.Scored
	for _, pair := range pairs {
		photos = append(photos, pair.Scored(ctx, a.engine.Budget, *settings))
	}
	tuned, err := refine.Tune(ctx, a.engine.Budget, photos, settings.Sized(header.Size()), bar.advance)
	bar.close()
	if err != nil {
		return err
	}
	*settings = settings.With(tuned)
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(tuned)
	}
	_, err = fmt.Fprintf(a.stdout, "On %s, %v\n", english.Plural(tuned.Photos, "photo", "photos"), tuned)
	return err
}

// solveFolder goes on after a photo that fails.
func (c *crfCommand) solveFolder(a *invocation, settings refine.Settings) error {
	pairs, err := c.Pairs()
	if err != nil {
		return err
	}
	if err := c.tune(a, pairs, &settings); err != nil || c.Out == "" {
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
		return fmt.Errorf("%d of %s failed", failed, english.Plural(len(pairs), "photo", "photos"))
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
