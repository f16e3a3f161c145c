package cli

import (
	"fmt"

	"streetcut/app/runs"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/pipeline/train"
)

type tuneCommand struct {
	Datasets   []string `arg:"" name:"dataset" help:"Folders of labelled photos. Those are used that eval would score."`
	Model      string   `default:"street" placeholder:"FILE" help:"The model to tune (the embedded one)."`
	SecondLook *int     `placeholder:"N" help:"Give the part of a photo with small objects a second look, of up to N patches; 0 for none (the model's own)."`
	Terms      string   `placeholder:"TEXT" help:"Terms of use to add to the model's."`
	Out        string   `required:"" placeholder:"MODEL.safetensors" help:"The model to write."`
}

func (*tuneCommand) Help() string {
	return "Example:\n  streetcut tune my-town --out my-town.safetensors"
}

func (c *tuneCommand) Run(a *invocation) error {
	m, err := home.Model(c.Model)
	if err != nil {
		return err
	}
	sets := make([]*dataset.Set, len(c.Datasets))
	for i, path := range c.Datasets {
		if sets[i], err = a.openMasks(path); err != nil {
			return err
		}
	}
	if err := a.engine.Ready(a.ctx, m, a.downloading(hub.Backbone)); err != nil {
		return err
	}
	bars := &trainingBars{stages: stages{invocation: a}}
	m, err = runs.Tune(a.ctx, a.engine, m, sets, c.SecondLook, func(event train.Event) error { bars.show(event); return nil })
	bars.close()
	if err == nil {
		m.AddTerms(c.Terms)
		err = disk.Write(c.Out, m.Write)
	}
	if err == nil {
		_, err = fmt.Fprintln(a.stdout, c.Out)
	}
	return err
}
