package cli

import (
	"errors"
	"fmt"
	"os"

	"streetcut/app/engine"
	"streetcut/app/outlines"
	"streetcut/data/disk"
	"streetcut/data/hub"
)

type maskCommand struct {
	Photo string `arg:"" help:"The photo."`
	outlines.Prompt
	Out string `required:"" placeholder:"MASK.png" help:"The PNG to write: 255 on the object and 0 elsewhere, at the photo's size."`
}

func (*maskCommand) Help() string {
	return `Segment Anything (375 MB) is downloaded the first time.

Examples:
  streetcut mask dog.jpg --box 120,80,300,220 --out dog.png
  streetcut mask dog.jpg --point 260,190 --not 255,110 --out dog.png`
}

func (c *maskCommand) Run(a *invocation) error {
	photo, _ := os.Stat(c.Photo) // Mask reports a missing one
	if out, err := os.Stat(c.Out); err == nil && (out.IsDir() || os.SameFile(out, photo)) {
		return fmt.Errorf("%s is a folder or the photo itself; give --out the name of another file", c.Out)
	}
	png, score, err := outlines.Mask(a.ctx, a.engine, c.Photo, c.Prompt, a.downloading(hub.SAM))
	if errors.As(err, new(engine.BadPhoto)) {
		return fmt.Errorf("%s: %w", c.Photo, err)
	} else if err != nil {
		return err
	}
	if err := disk.Write(c.Out, disk.Bytes(png)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, "%s: score %.2f\n", c.Out, score)
	return err
}
