package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"streetcut/app/runs"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/train"
)

type trainCommand struct {
	Datasets  []string     `arg:"" name:"dataset" help:"Folders of labelled photos, or 'synthetic' for generated scenes."`
	Out       string       `required:"" placeholder:"MODEL.safetensors" help:"The model to write."`
	Val       string       `placeholder:"DATASET" help:"Validate on this, and hold back nothing from training."`
	Preset    string       `enum:",default,fine,thesis" default:"" placeholder:"default|fine|thesis" help:"The architecture."`
	Steps     int          `placeholder:"N" help:"Steps of one view each (4000; 1500 with --from)."`
	Seed      uint64       `placeholder:"N" help:"Seed of the starting weights and the order of the views."`
	From      string       `placeholder:"MODEL" help:"Start from this model's weights; 'street' is the embedded one."`
	Classes   runs.Classes `enum:"all,own,street" default:"all" help:"The model's classes. all: the data sets' and the starting model's. own: only the data sets'. street: only the street classes."`
	Optimiser string       `placeholder:"muon|adamw|sgd" help:"Muon, the default, AdamW, or SGD with momentum."`
	Rate      float64      `placeholder:"X" help:"The peak learning rate (0.001; 0.01 with sgd)."`
	Views     int          `placeholder:"N" help:"Augmented views to cache (one for every 12 steps; 4 when classes are added)."`
	Weights   []float64    `placeholder:"X" help:"Each data set's share of the steps (the root of its size)."`
	Terms     string       `placeholder:"TEXT" help:"Terms of use to store in the model, after those that it inherits."`
}

func (*trainCommand) Help() string {
	return `An interrupted run goes on from MODEL.safetensors.checkpoint when the same command is given again.

Example:
  streetcut train my-photos --from street --out mine.safetensors`
}

func (c *trainCommand) Run(a *invocation) error {
	if info, err := os.Stat(c.Out); err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(c.Out), "/") {
		return fmt.Errorf("%s is a folder; give --out the name of a file", c.Out)
	}
	run, err := c.open(a)
	if err != nil {
		return err
	}
	state, err := run.Start(a.ctx, a.engine, a.downloading(hub.Backbone))
	if err != nil {
		return err
	}
	if state.Step > 0 {
		a.note("Going on from step %d.", state.Step)
	}
	bars := &trainingBars{stages: stages{invocation: a}, steps: state.Steps}
	err = run.Train(a.ctx, a.engine, state, func(event train.Event) error { bars.show(event); return nil })
	bars.close()
	switch {
	case err == nil:
		_, err = fmt.Fprintln(a.stdout, c.Out)
	case errors.Is(err, nn.ErrNotFinite):
		err = fmt.Errorf("%w; try a lower --rate. The last good checkpoint is %s", err, run.Checkpoint())
	case errors.Is(err, context.Canceled):
		a.note("Step %d is saved. Give the same command to go on.", state.Step)
	}
	return err
}

func (c *trainCommand) open(a *invocation) (run runs.ToFile, err error) {
	run = runs.ToFile{
		Data: runs.Data{Weights: c.Weights, Terms: c.Terms, Classes: c.Classes}, Preset: model.Preset(c.Preset), Out: c.Out,
		Settings: train.Settings{Steps: c.Steps, Seed: c.Seed, Optimiser: nn.Method(c.Optimiser), Rate: c.Rate, Views: c.Views},
		Origin:   fmt.Sprintf("%q %q %q %v", c.Datasets, c.Val, c.From, c.Weights),
	}
	for _, path := range c.Datasets {
		set, err := a.openMasks(path)
		if err != nil {
			return run, err
		}
		run.Sets = append(run.Sets, set)
	}
	if c.Val != "" {
		run.Val, err = a.openMasks(c.Val)
	}
	if c.From != "" && err == nil {
		run.From, err = home.Model(c.From)
	}
	return run, err
}
