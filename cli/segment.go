package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"streetcut/app/batches"
	"streetcut/app/engine"
	"streetcut/data/batch"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/data/hub"
)

type segmentCommand struct {
	Photos    []string      `arg:"" name:"photo-or-folder" help:"Photos, and folders to search for photos."`
	Out       string        `required:"" placeholder:"DIR" help:"Folder for the results. Those that it already has are kept."`
	Model     string        `default:"street" placeholder:"FILE" help:"The model to use: a file, or the embedded street or thesis (street)."`
	Format    export.Format `enum:"files,coco,cityscapes" default:"files" help:"files: masks, JSON and an overlay for each photo. coco: also coco.json. cityscapes: the benchmark's files instead."`
	Instances int           `placeholder:"K" help:"Cut each photo's objects into K instances, not into as many as it finds."`
	MinScore  *float64      `placeholder:"X" help:"Leave out the instances that score below this (the model's threshold; 0 with --instances)."`
	preciseFlag
	SummaryOnly bool `help:"Write no files for single photos, only summary.csv."`
}

type preciseFlag struct {
	Precise bool `help:"Redraw each instance with Segment Anything: better outlines, in several times the time."`
}

func (f preciseFlag) loadSAM(a *invocation) (err error) {
	if f.Precise {
		_, err = a.engine.SAM(a.ctx, a.downloading(hub.SAM))
	}
	return err
}

func (*segmentCommand) Help() string {
	return "Examples:\n  streetcut segment street.jpg --out results\n  streetcut segment survey/ --out results --summary-only"
}

func (c *segmentCommand) Run(a *invocation) error {
	start := time.Now()
	if c.Instances < 0 {
		return errors.New("--instances must be above 0")
	}
	if err := engine.CheckMinScore(c.MinScore); err != nil {
		return err
	}
	photos, unread := batch.Find(c.Photos, c.Out, c.Format)
	if len(photos) == 0 {
		return errors.New(strings.TrimSpace(fmt.Sprintf("%s: no photos there. %v", strings.Join(c.Photos, ", "), unread)))
	}
	if len(unread) > 0 {
		a.note("%v", unread)
	}

	m, err := home.Model(c.Model)
	if err != nil {
		return err
	}
	// The backbone loads while the first photos do. They meet any error of it themselves.
	var loading sync.WaitGroup
	defer loading.Wait()
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	loading.Go(func() { _, _ = a.engine.Home.Backbone(ctx, m.Tuning, a.downloading(hub.Backbone)) })

	if err := c.loadSAM(a); err != nil {
		return err
	}
	options := engine.Options{Instances: c.Instances, Precise: c.Precise, MinScore: c.MinScore}
	folder, err := batches.NewFolder(batch.Folder{Dir: c.Out, Format: c.Format, SummaryOnly: c.SummaryOnly}, a.engine, m, options)
	if err != nil {
		return err
	}
	if len(photos) == 1 {
		var failure error
		t, err := folder.Run(a.ctx, photos, func(_ batch.Photo, err error) { failure = err })
		if failure != nil {
			return fmt.Errorf("%s: %w", photos[0].Path, failure)
		}
		return a.conclude(c.Out, "segmented", t, start, err)
	}
	bar := a.progress("Segmenting")
	t, err := folder.Run(a.ctx, photos, func(p batch.Photo, failure error) {
		if failure != nil {
			bar.note("streetcut: %s: %v", p.Path, failure)
		}
		bar.advance(len(photos))
	})
	bar.close()
	return a.conclude(c.Out, "segmented", t, start, err)
}

// conclude says what has been done to the photos of a folder of results.
func (a *invocation) conclude(out, verb string, t engine.Tally, start time.Time, err error) error {
	if err != nil {
		if done := t.Done + t.Kept; done > 0 {
			a.note("%s done; the same command goes on from there.", english.Plural(done, "photo is", "photos are"))
		}
		return err
	}
	line := fmt.Sprintf("%s: %s %s in %.1f s", out, english.Plural(t.Done, "photo", "photos"), verb, time.Since(start).Seconds())
	if t.Kept > 0 {
		line += fmt.Sprintf(", %d already done", t.Kept)
	}
	if _, err := fmt.Fprintln(a.stdout, line); err != nil || t.Failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %s failed", t.Failed, english.Plural(t.Total(), "photo", "photos"))
}
