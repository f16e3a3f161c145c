package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"
	"github.com/schollz/progressbar/v3"

	"streetcut/app"
	"streetcut/app/datasets"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/pipeline/fault"
)

type datasetCommand struct {
	Add    datasetAddCommand    `cmd:"" help:"Import a folder or a zip of labelled photos, and print its report."`
	List   datasetListCommand   `cmd:"" help:"List the data sets."`
	Delete datasetDeleteCommand `cmd:"" help:"Delete a data set. A folder that was added is left as it is."`
}

var unlogged = slog.New(slog.DiscardHandler)

type datasetAddCommand struct {
	Path string `arg:"" help:"A folder, which is read in place, or a zip, which is unpacked into the home folder."`
	Name string `help:"What the pages call it."`
	databaseFlag
}

func (*datasetAddCommand) Help() string { return "Example:\n  streetcut dataset add boats.zip" }

func (c *datasetAddCommand) Run(a *invocation) error {
	return c.withApp(a, unlogged, func(opened *app.App) error {
		task, err := opened.Datasets.AddPath(a.ctx, c.Name, c.Path)
		if err != nil {
			return err
		}
		bars := stages{invocation: a}
		err = opened.Queue.Await(a.ctx, task, func(s queue.Stage) {
			if s.Total > 0 {
				bars.of(s.Stage, progressbar.OptionShowBytes(s.Bytes)).show(s.Completed, s.Total)
			}
		})
		bars.close()
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", c.Path, err), opened.Queue.Delete(context.WithoutCancel(a.ctx), task.ID))
		}
		return printReport(a, opened.Datasets, task.ID)
	})
}

func printReport(a *invocation, sets *datasets.Datasets, id string) error {
	d, err := sets.Get(a.ctx, id)
	if err != nil {
		return err
	}
	report, err := sets.Report(a.ctx, d)
	if err != nil {
		return err
	}
	for _, skip := range report.Skipped {
		a.note("skipped %s: %s", skip.Name, skip.Reason)
	}
	for _, note := range report.Notes {
		a.note("%s", note)
	}
	a.noteBoxes(d.Name, report.Boxed)
	others := english.Plural(report.Validation, "validation photo", "validation photos")
	if report.Test > 0 {
		others += ", " + english.Plural(report.Test, "test photo", "test photos")
	}
	table := tabwriter.NewWriter(a.stdout, 8, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s (id %s): %s layout, %d training and %s, %s skipped\n\nclass\tphotos\tinstances\tpixels\n",
		d.Name, d.ID, report.Layout, report.Training, others, english.Plural(len(report.Skipped), "file", ""))
	for _, class := range report.Classes {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", class.Name, class.Photos, class.Instances, class.Pixels)
	}
	if origins := dataset.DescribeOrigins(report.Origins); origins != "" {
		_, _ = fmt.Fprintf(table, "\n%s\n", origins)
	}
	return table.Flush()
}

type datasetListCommand struct{ databaseFlag }

func (c *datasetListCommand) Run(a *invocation) error {
	return c.withApp(a, unlogged, func(opened *app.App) error {
		sets, err := opened.Datasets.List(a.ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(a.stdout, 8, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "id\tstate\tlayout\ttraining\tvalidation\tname")
		for _, d := range sets {
			_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\n", d.ID, d.State, d.Summary.Layout, d.Summary.Training, d.Summary.Validation, d.Name)
		}
		return table.Flush()
	})
}

type datasetDeleteCommand struct {
	ID string `arg:"" help:"As 'dataset list' shows it."`
	databaseFlag
}

func (c *datasetDeleteCommand) Run(a *invocation) error {
	return c.withApp(a, unlogged, func(opened *app.App) error {
		if _, err := opened.Datasets.Get(a.ctx, c.ID); fault.KindOf(err) == fault.NotFound {
			return fmt.Errorf("no data set has the id %q; 'streetcut dataset list' shows the ids", c.ID)
		} else if err != nil {
			return err
		}
		return opened.Queue.Delete(a.ctx, c.ID)
	})
}

// openDataset names the files that are left out.
func (a *invocation) openDataset(path string) (*dataset.Set, error) {
	set, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	for _, skip := range set.Skipped {
		a.note("%s: skipped %s: %s", path, skip.Name, skip.Reason)
	}
	for _, note := range set.Notes {
		a.note("%s: %s", path, note)
	}
	return set, nil
}

// openMasks is openDataset for a command that cannot use boxes.
func (a *invocation) openMasks(path string) (*dataset.Set, error) {
	set, err := a.openDataset(path)
	if err == nil && len(set.Items) > 0 {
		a.noteBoxes(path, len(set.Boxed))
	}
	return set, err
}

func (a *invocation) noteBoxes(path string, photos int) {
	if photos > 0 {
		a.note("%s: %s boxes in place of masks, and cannot be used as %s. To make the masks: streetcut label DATASET --out DIR",
			path, english.Plural(photos, "photo has", "photos have"), english.PluralWord(photos, "it is", "they are"))
	}
}
