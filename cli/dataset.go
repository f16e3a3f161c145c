package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"text/tabwriter"

	"github.com/schollz/progressbar/v3"

	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/jobs"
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

func (c *datasetAddCommand) Run(a *app) error {
	return c.withQueue(a, unlogged, func(q *jobs.Queue) error {
		task, err := q.AddPath(a.ctx, c.Name, c.Path)
		if err != nil {
			return err
		}
		bars := stages{app: a}
		err = q.Await(a.ctx, task, func(s jobs.Stage) {
			if s.Total > 0 {
				bars.of(s.Stage, progressbar.OptionShowBytes(s.Bytes)).show(s.Completed, s.Total)
			}
		})
		if bars.close(); err != nil {
			return errors.Join(fmt.Errorf("%s: %w", c.Path, err), q.Store.Delete(context.WithoutCancel(a.ctx), task.ID))
		}
		return printReport(a, q, task.ID)
	})
}

func printReport(a *app, q *jobs.Queue, id string) error {
	d, err := q.Dataset(a.ctx, id)
	if err != nil {
		return err
	}
	report, err := q.Report(d)
	if err != nil {
		return err
	}
	for _, skip := range report.Skipped {
		a.note("skipped %s: %s", skip.Name, skip.Reason)
	}
	table := tabwriter.NewWriter(a.stdout, 8, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s (id %s): %s layout, %d training and %d validation photos, %d files skipped\n\nclass\tphotos\tinstances\tpixels\n",
		d.Name, d.ID, report.Layout, report.Training, report.Validation, len(report.Skipped))
	for _, class := range report.Classes {
		_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\n", class.Name, class.Photos, class.Instances, class.Pixels)
	}
	return table.Flush()
}

type datasetListCommand struct{ databaseFlag }

func (c *datasetListCommand) Run(a *app) error {
	return c.withQueue(a, unlogged, func(q *jobs.Queue) error {
		sets, err := q.Datasets(a.ctx)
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

func (c *datasetDeleteCommand) Run(a *app) error {
	return c.withQueue(a, unlogged, func(q *jobs.Queue) error {
		if _, err := q.Dataset(a.ctx, c.ID); errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf("no data set has the id %q; 'streetcut dataset list' shows the ids", c.ID)
		} else if err != nil {
			return err
		}
		return q.Delete(a.ctx, c.ID)
	})
}

// openDataset names the files that are left out.
func (a *app) openDataset(path string) (*dataset.Set, error) {
	set, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	for _, skip := range set.Skipped {
		a.note("%s: skipped %s: %s", path, skip.Name, skip.Reason)
	}
	return set, nil
}
