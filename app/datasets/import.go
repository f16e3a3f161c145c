package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"streetcut/app/budget"
	"streetcut/app/queue"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/simd"
)

// samples is how many photos an import report shows.
const samples = 12

func (s *Datasets) work(ctx context.Context, a *queue.Attempt) error {
	d, err := s.Decode(a.Task)
	if err != nil {
		return err
	}
	if d.Spec.Labelling {
		return s.Labeller.Work(ctx, a, d)
	}
	if d.Summary.Report == "" { // or else an earlier attempt did all but the last step
		if err := s.inspect(ctx, a, d); err != nil && d.Spec == (Spec{}) { // an upload stays as it is
			return queue.FinalIfInput(err)
		} else if err != nil {
			return err
		}
	}
	return os.RemoveAll(a.Path(archive))
}

// inspect unpacks a data set, reads every photo, and writes the report.
func (s *Datasets) inspect(ctx context.Context, a *queue.Attempt, d Dataset) (err error) {
	a.DiscardEarlier("*")
	var skipped []dataset.Skip
	switch {
	case d.Spec.Corrections:
		d.Summary.Files = corrected
	case d.Spec.Source != "":
		d.Summary.Files = outlined
		skipped, err = s.outline(ctx, a, d)
	case d.Spec.Folder == "":
		d.Summary.Files = a.Own("files")
		err = s.unpack(ctx, a, d)
	}
	if err != nil {
		return err
	}
	a.Count(ctx, "Looking for photos and labels", 0, 0)
	set, err := s.openFiles(d)
	if err != nil {
		return err
	}
	set.Skipped = append(set.Skipped, skipped...)
	each := 2 * budget.Photo(set.Largest()) // with its masks
	atOnce := min(max(int(s.budget.LongShare()/3/each), 1), simd.Threads())
	return s.budget.RunLong(ctx, min(int64(atOnce)*each, s.budget.LongShare()), func(lease *budget.Lease) error {
		report, err := set.Report(ctx, atOnce, func(done, total int) {
			a.Count(ctx, "Checking the photos", done, total)
			lease.Pause(ctx)
		})
		if err != nil {
			return err
		}
		if err := s.engine.Home.HoldOut(set); err != nil {
			return err
		}
		return summarise(ctx, a, set, report, d.Summary.Files)
	})
}

// summarise draws some of the photos, and writes the report.
func summarise(ctx context.Context, a *queue.Attempt, set *dataset.Set, report *dataset.Report, files string) (err error) {
	if report.Photos+report.Boxed == 0 {
		return fault.Malformed.Errorf("none of the photos can be read (%s: %s)", report.Skipped[0].Name, report.Skipped[0].Reason)
	}
	summary := Summary{
		Layout: set.Layout, Photos: report.Photos, Training: len(set.Train), Validation: len(set.Val), Test: len(set.Test), HeldOut: set.HeldOut,
		Classes: len(set.Classes), Skipped: len(report.Skipped), Files: files, Boxed: report.Boxed,
	}
	report.Training, report.Validation = summary.Training, summary.Validation
	examples := set.Examples(set.Items, set.Classes)
	for i, n := 0, min(samples, examples.Len()); i < n; i++ {
		example, err := examples.Load(i * examples.Len() / n)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		pictures, err := DrawExample(a, fmt.Sprint("sample-", i), example, set.Classes)
		if err != nil {
			return err
		}
		summary.Samples = append(summary.Samples, pictures)
	}
	if summary.Report, err = a.Write("report.json", disk.JSON(report)); err != nil {
		return err
	}
	return a.Summarise(ctx, summary)
}

func (s *Datasets) unpack(ctx context.Context, a *queue.Attempt, d Dataset) error {
	zip := cmp.Or(d.Spec.Zip, a.Path(archive))
	if _, err := os.Stat(zip); d.Spec.KITTI && errors.Is(err, fs.ErrNotExist) {
		a.Count(ctx, "Connecting", 0, 0)
		if err := s.KITTI.Fetch(ctx, zip, a.Transfer(ctx, "Downloading")); err != nil {
			return fmt.Errorf("the download failed: %w; try again, or fetch the zip elsewhere and upload it", err)
		}
	}
	err := dataset.Unpack(ctx, zip, a.Path(d.Summary.Files), a.Transfer(ctx, "Unpacking"))
	if err != nil && d.Spec.KITTI && ctx.Err() == nil {
		_ = os.Remove(zip) // so that trying again fetches it again
	}
	return err
}
