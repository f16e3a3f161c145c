package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize/english"

	"streetcut/data/batch"
	"streetcut/data/export"
	"streetcut/data/home"
	"streetcut/pipeline"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

type segmentCommand struct {
	Photos      []string      `arg:"" name:"photo-or-folder" help:"Photos, and folders to search for photos."`
	Out         string        `required:"" placeholder:"DIR" help:"Folder for the results. Those that it already has are kept."`
	Model       string        `default:"street" placeholder:"FILE" help:"The model to use (the embedded one)."`
	Format      export.Format `enum:"files,coco,cityscapes" default:"files" help:"files: masks, JSON and an overlay for each photo. coco: also coco.json. cityscapes: the benchmark's files instead."`
	Instances   int           `placeholder:"K" help:"Cut each photo's objects into K instances, not into as many as it finds."`
	SummaryOnly bool          `help:"Write no files for single photos, only summary.csv."`
}

func (*segmentCommand) Help() string {
	return "Examples:\n  streetcut segment street.jpg --out results\n  streetcut segment survey/ --out results --summary-only"
}

func (c *segmentCommand) Run(a *app) error {
	start := time.Now()
	if c.Instances < 0 {
		return errors.New("--instances must be above 0")
	}
	photos := batch.Find(c.Photos, c.Out, c.Format)
	if len(photos) == 0 {
		return fmt.Errorf("%s: no photos there", strings.Join(c.Photos, ", "))
	}

	// The backbone loads while the model does, and the first photos.
	loading := *a
	ctx, cancel := context.WithCancel(a.ctx)
	loading.ctx = ctx
	backbone := sync.OnceValues(loading.backbone)
	go func() { _, _ = backbone() }()
	defer func() { cancel(); _, _ = backbone() }()

	m, err := home.Model(c.Model)
	if err != nil {
		return err
	}
	folder := batch.Folder{
		Dir: c.Out, Format: c.Format, SummaryOnly: c.SummaryOnly, Classes: m.Classes,
		Segment: func(ctx context.Context, photo *image.RGBA) (*scene.Segmentation, error) {
			b, err := backbone()
			if err != nil {
				return nil, err
			}
			return pipeline.Segmenter{Backbone: b, Model: m}.Segment(ctx, photo, c.Instances)
		},
	}
	if folder.Settings, err = c.settings(a.home, m); err != nil {
		return err
	}
	if len(photos) == 1 {
		var failure error
		t, err := folder.Run(a.ctx, photos, func(_ batch.Photo, err error) { failure = err })
		if failure != nil {
			return fmt.Errorf("%s: %w", photos[0].Path, failure)
		}
		return c.conclude(a, t, start, err)
	}
	bar := a.progress("Segmenting")
	t, err := folder.Run(a.ctx, photos, func(p batch.Photo, failure error) {
		if failure != nil {
			bar.note("streetcut: %s: %v", p.Path, failure)
		}
		bar.advance(len(photos))
	})
	bar.close()
	return c.conclude(a, t, start, err)
}

// settings stands for all that decides a photo's result: the program, the weights and the flags.
func (c *segmentCommand) settings(h *home.Home, m *model.Model) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, c.Instances, h.Precision)
	if build, ok := debug.ReadBuildInfo(); ok {
		_, _ = fmt.Fprintln(hash, build.Main.Version)
	}
	if file, err := os.Stat(h.BackboneFile); err == nil {
		_, _ = fmt.Fprintln(hash, file.Size(), file.ModTime().UnixNano())
	}
	err := m.Write(hash)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (c *segmentCommand) conclude(a *app, t batch.Tally, start time.Time, err error) error {
	if err != nil {
		if done := t.Segmented + t.Kept; done > 0 {
			a.note("%s done; the same command goes on from there.", english.Plural(done, "photo is", "photos are"))
		}
		return err
	}
	line := fmt.Sprintf("%s: %s segmented in %.1f s", c.Out, english.Plural(t.Segmented, "photo", "photos"), time.Since(start).Seconds())
	if t.Kept > 0 {
		line += fmt.Sprintf(", %d already done", t.Kept)
	}
	if _, err := fmt.Fprintln(a.stdout, line); err != nil || t.Failed == 0 {
		return err
	}
	return fmt.Errorf("%d of %d photos failed", t.Failed, t.Segmented+t.Kept+t.Failed)
}
