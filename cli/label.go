package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"streetcut/app/outlines"
	"streetcut/data/hub"
)

type labelCommand struct {
	Dataset string `arg:"" help:"A folder of photos with boxes: YOLO, COCO or Pascal VOC."`
	Out     string `required:"" placeholder:"DIR" help:"Folder for the new data set. The photos that it already has are kept."`
}

func (*labelCommand) Help() string {
	return `Segment Anything (375 MB) is downloaded the first time. The masks are model-labelled, and the new set says so.

Example:
  streetcut label boxes/ --out masks/`
}

func (c *labelCommand) Run(a *invocation) error {
	start := time.Now()
	source, sourceErr := filepath.Abs(c.Dataset)
	out, err := filepath.Abs(c.Out)
	if err := errors.Join(sourceErr, err); err != nil {
		return err
	}
	if within, err := filepath.Rel(source, out); err == nil && filepath.IsLocal(within) {
		return fmt.Errorf("%s lies in the data set, and would be read as a part of it; choose a folder beside it", c.Out)
	}
	set, err := a.openDataset(c.Dataset)
	if err != nil {
		return err
	}
	bar := a.progress("Making masks")
	t, err := outlines.Conversion{Set: set, Source: source, Out: c.Out}.Run(a.ctx, a.engine, a.downloading(hub.SAM), func(name string, done, total int, failure error) {
		if failure != nil {
			bar.note("streetcut: %s: %v", name, failure)
		}
		bar.show(int64(done), int64(total))
	})
	bar.close()
	return a.conclude(c.Out, "labelled", t, start, err)
}
