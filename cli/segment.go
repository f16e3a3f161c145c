package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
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
	"streetcut/pipeline/scene"
)

type segmentCommand struct {
	Photos     []string      `arg:"" name:"photo-or-folder" help:"Photos, videos, and folders to search for them."`
	Out        string        `required:"" placeholder:"DIR" help:"Folder for the results. Those that it already has are kept."`
	Model      string        `default:"street" placeholder:"FILE" help:"The model to use: a file, or the embedded street or thesis (street)."`
	Format     export.Format `enum:"files,coco,cityscapes" default:"files" help:"files: masks, JSON and an overlay for each photo. coco: also coco.json. cityscapes: the benchmark's files instead."`
	Instances  int           `placeholder:"K" help:"Cut each photo's objects into K instances, not into as many as it finds."`
	MinScore   *float64      `placeholder:"X" help:"Leave out the instances that score below this (the model's threshold; 0 with --instances)."`
	Projection string        `enum:"auto,flat,equirectangular" default:"auto" help:"Take every photo as flat, or as an equirectangular 360° panorama. auto tells them apart."`
	preciseFlag
	SummaryOnly bool `help:"Write no files for single photos, only the summary."`

	Metadata   []string `placeholder:"FILE" sep:"none" help:"A CSV table or a GPX track that says where the photos were taken. May be repeated."`
	TimeOffset string   `placeholder:"TIME" help:"How far the camera's clock is ahead of the track's, such as 2h, or --time-offset=-90s."`
	Every      string   `placeholder:"2s" help:"Take a video's frames this far apart: 2s, 1min, 10m along a track, or none (2s)."`
	Hexagons   float64  `placeholder:"METRES" help:"Also write hexagons.geojson, with the means in hexagons of this width."`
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
	return "Examples:\n  streetcut segment street.jpg --out results\n  streetcut segment survey/ --out results --summary-only\n" +
		"  streetcut segment survey/ --metadata places.csv --hexagons 100 --out results\n  streetcut segment drive.mp4 --metadata drive.gpx --every 10m --out results"
}

func (c *segmentCommand) Run(a *invocation) error {
	start := time.Now()
	if c.Instances < 0 {
		return errors.New("--instances must be above 0")
	}
	if err := engine.CheckMinScore(c.MinScore); err != nil {
		return err
	}
	photos, err := c.find(a)
	if err != nil {
		return err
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
	if options.Projection, err = scene.ParseProjection(c.Projection); err != nil {
		return err
	}
	folder, err := batches.NewFolder(batch.Folder{Dir: c.Out, Format: c.Format, SummaryOnly: c.SummaryOnly, Hexagons: c.Hexagons}, a.engine, m, options)
	if err != nil {
		return err
	}
	if len(photos) == 1 {
		var failure error
		t, err := folder.Run(a.ctx, photos, func(_ batch.Photo, err error) { failure = err })
		if failure != nil {
			return fmt.Errorf("%s: %w", source(photos[0]), failure)
		}
		return a.conclude(c.Out, "segmented", t, start, err)
	}
	bar := a.progress("Segmenting")
	t, err := folder.Run(a.ctx, photos, func(p batch.Photo, failure error) {
		if failure != nil {
			bar.note("streetcut: %s: %v", source(p), failure)
		}
		bar.advance(len(photos))
	})
	bar.close()
	return a.conclude(c.Out, "segmented", t, start, err)
}

// find lists the photos and the frames, and says what it has left out or could not place.
func (c *segmentCommand) find(a *invocation) ([]batch.Photo, error) {
	var plan batches.Plan
	photos, unread, err := batch.FindSurvey(c.Photos, c.Out, c.Format, func(files []batch.Photo, unread batch.Unread) (_ []batch.Photo, err error) {
		for _, file := range c.Metadata {
			files = append(files, batch.Photo{Path: file, Name: file, IsMetadata: true})
		}
		plan, err = batches.Survey{Every: c.Every, TimeOffset: c.TimeOffset}.Plan(a.ctx, files, unread, batches.Disk{Locate: filepath.Clean, Origin: origin})
		return plan.Photos, err
	})
	if err != nil {
		return nil, err
	}
	if len(photos) == 0 {
		return nil, errors.New(strings.TrimSpace(fmt.Sprintf("%s: no photos there. %v", strings.Join(c.Photos, ", "), unread)))
	}
	if len(unread) > 0 {
		a.note("%v", unread)
	}
	for _, note := range plan.Notes {
		a.note("%s", note)
	}
	return photos, nil
}

func origin(p batch.Photo) string {
	whole, _ := filepath.Abs(p.Path) // it fails only without a working folder
	return filepath.ToSlash(whole)
}

// source names a photo's file, or a frame's video and time.
func source(p batch.Photo) string {
	if p.Frame != nil {
		return fmt.Sprint(p.Path, " at ", p.Frame.At)
	}
	return p.Path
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
