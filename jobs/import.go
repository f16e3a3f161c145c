package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"streetcut/data/dataset"
)

// samples is how many photos an import report shows.
const samples = 12

func importDataset(ctx context.Context, t *turn) error {
	d, err := decode[DatasetSpec, DatasetSummary](t.task)
	if err != nil {
		return err
	}
	if d.Summary.Report == "" { // or else an earlier turn did all but the last step
		if err := t.inspect(ctx, d); err != nil {
			return err
		}
	}
	return os.RemoveAll(t.path(archive))
}

// inspect unpacks a data set, reads every photo, and writes the report.
func (t *turn) inspect(ctx context.Context, d Dataset) error {
	t.discardEarlier("*")
	if d.Spec.Corrections {
		d.Summary.Files = corrected
	} else if d.Spec.Folder == "" {
		d.Summary.Files = t.own("files")
		if err := t.unpack(ctx, d); err != nil {
			return err
		}
	}
	t.report(ctx, Stage{Stage: "Looking for photos and labels"})
	set, err := t.openFiles(d)
	if err != nil {
		return err
	}
	report, err := set.Report(ctx, func(done, total int) {
		t.report(ctx, Stage{Stage: "Checking the photos", Completed: int64(done), Total: int64(total)})
		t.Yield(ctx)
	})
	if err != nil {
		return err
	}
	if report.Photos == 0 {
		return fmt.Errorf("none of the photos can be read (%s: %s)", report.Skipped[0].Name, report.Skipped[0].Reason)
	}
	set.HoldOut()
	summary := DatasetSummary{
		Layout: set.Layout, Photos: report.Photos, Training: len(set.Train), Validation: len(set.Val), HeldOut: len(set.Val) > report.Validation,
		Classes: len(set.Classes), Skipped: len(report.Skipped), Files: d.Summary.Files,
	}
	report.Training, report.Validation = summary.Training, summary.Validation
	examples := set.Examples(set.Items, set.Classes)
	for i, n := 0, min(samples, examples.Len()); i < n; i++ {
		example, err := examples.Load(i * examples.Len() / n)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		pictures, err := t.drawExample(fmt.Sprint("sample-", i), example, set.Classes)
		if err != nil {
			return err
		}
		summary.Samples = append(summary.Samples, pictures)
	}
	if summary.Report, err = t.writeJSON("report.json", report); err != nil {
		return err
	}
	return t.summarise(ctx, summary)
}

func (t *turn) unpack(ctx context.Context, d Dataset) error {
	zip := cmp.Or(d.Spec.Zip, t.path(archive))
	if _, err := os.Stat(zip); d.Spec.KITTI && errors.Is(err, fs.ErrNotExist) {
		t.report(ctx, Stage{Stage: "Connecting"})
		if err := t.KITTI.Fetch(ctx, zip, t.transfer(ctx, "Downloading")); err != nil {
			return fmt.Errorf("the download failed: %w; try again, or fetch the zip elsewhere and upload it", err)
		}
	}
	err := dataset.Unpack(ctx, zip, t.path(d.Summary.Files), t.transfer(ctx, "Unpacking"))
	if err != nil && d.Spec.KITTI && ctx.Err() == nil {
		_ = os.Remove(zip) // so that trying again fetches it again
	}
	return err
}
