package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"

	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/experiment"
	"streetcut/data/home"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/train"
)

type trainCommand struct {
	Datasets  []string  `arg:"" name:"dataset" help:"Folders of labelled photos, or 'synthetic' for generated scenes."`
	Out       string    `required:"" placeholder:"MODEL.safetensors" help:"The model to write."`
	Val       string    `placeholder:"DATASET" help:"Validate on this, and hold back nothing from training."`
	Preset    string    `enum:",default,thesis" default:"" placeholder:"default|thesis" help:"The architecture."`
	Steps     int       `placeholder:"N" help:"Steps of one view each (4000)."`
	Seed      uint64    `placeholder:"N" help:"Seed of the starting weights and the order of the views."`
	From      string    `placeholder:"MODEL" help:"Start from this model's weights; 'street' is the embedded one."`
	Optimiser string    `placeholder:"muon|adamw|sgd" help:"Muon, the default, AdamW, or SGD with momentum."`
	Rate      float64   `placeholder:"X" help:"The peak learning rate (0.001; 0.01 with sgd)."`
	Views     int       `placeholder:"N" help:"Augmented views to cache (one for every 12 steps)."`
	Weights   []float64 `placeholder:"X" help:"Each data set's share of the steps (the root of its size)."`
	Terms     string    `placeholder:"TEXT" help:"Terms of use to store in the model."`
}

func (*trainCommand) Help() string {
	return `An interrupted run goes on from MODEL.safetensors.checkpoint when the same command is given again.

Example:
  streetcut train my-photos --from street --out mine.safetensors`
}

func (c *trainCommand) Run(a *app) error {
	data, err := c.open(a)
	if err != nil {
		return err
	}
	state, err := c.start(a, data)
	if err != nil {
		return err
	}
	problem, err := data.Problem(state.Model.Classes)
	if err != nil {
		return err
	}
	if problem.Backbone, err = a.backbone(); err != nil {
		return err
	}
	problem.Cache = a.home.Features()
	save := func() error { return disk.Write(c.checkpoint(), state.Write) }
	if err := save(); err != nil { // finds an unwritable --out before the work and not after it
		return err
	}
	watcher := &trainWatcher{app: a, steps: state.Steps, save: save, saved: time.Now()}
	m, err := train.Run(a.ctx, problem, state, watcher.observe)
	watcher.stage("")
	if err != nil {
		if errors.Is(err, nn.ErrNotFinite) {
			return fmt.Errorf("%w; try a lower --rate. The last good checkpoint is %s", err, c.checkpoint())
		}
		return errors.Join(err, save())
	}
	if err := disk.Write(c.Out, m.Write); err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, c.Out)
	return errors.Join(err, os.Remove(c.checkpoint()))
}

func (c *trainCommand) checkpoint() string { return c.Out + ".checkpoint" }

func (c *trainCommand) open(a *app) (data experiment.Data, err error) {
	data.Weights = c.Weights
	for _, path := range c.Datasets {
		set, err := a.openDataset(path)
		if err != nil {
			return data, err
		}
		data.Sets = append(data.Sets, set)
	}
	if c.Val != "" {
		data.Val, err = a.openDataset(c.Val)
	}
	return data, err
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

// start returns a new state, or the checkpoint of the same command.
func (c *trainCommand) start(a *app, data experiment.Data) (_ *train.State, err error) {
	var from *model.Model
	if c.From != "" {
		if from, err = home.Model(c.From); err != nil {
			return nil, err
		}
	}
	m, err := data.Start(from, model.Preset(c.Preset), c.Seed)
	if err != nil {
		return nil, err
	}
	m.Terms = cmp.Or(c.Terms, m.Terms)
	state, err := train.NewState(train.Settings{Steps: c.Steps, Seed: c.Seed, Optimiser: nn.Method(c.Optimiser), Rate: c.Rate, Views: c.Views}, m)
	if err != nil {
		return nil, err
	}
	state.Origin = fmt.Sprintf("%q %q %q %v", c.Datasets, c.Val, c.From, c.Weights)

	file, err := os.ReadFile(c.checkpoint())
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	} else if err != nil {
		return nil, err
	}
	saved, err := train.ReadState(file)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", c.checkpoint(), err)
	case saved.Step == 0:
		return state, nil
	case saved.Settings != state.Settings || saved.Origin != state.Origin || saved.Model.Preset != m.Preset || !slices.Equal(saved.Model.Classes, m.Classes):
		return nil, fmt.Errorf("%s is from a run with other settings: give those, or delete it, or choose another --out", c.checkpoint())
	}
	a.note("Going on from step %d.", saved.Step)
	return saved, nil
}

// trainWatcher shows a run in the terminal, and saves it now and then.
type trainWatcher struct {
	*app
	steps int
	save  func() error
	saved time.Time
	title string
	bar   *progress
}

// stage returns the bar of a stage, and ends the one before it.
func (w *trainWatcher) stage(title string) *progress {
	if title != w.title {
		if w.bar != nil {
			w.bar.close()
		}
		w.title, w.bar = title, w.progress(title)
	}
	return w.bar
}

func (w *trainWatcher) observe(event train.Event) error {
	switch e := event.(type) {
	case train.Caching:
		w.stage("Caching features").show(int64(e.Done), int64(e.Total))
	case train.Tuning:
		w.stage("Choosing the CRF's settings").show(int64(e.Done), int64(e.Total))
	case train.Progress:
		w.stage("Training").with(int64(w.steps), func(bar *progressbar.ProgressBar) {
			bar.Describe(fmt.Sprintf("loss %.3f  rate %.1e  %.0f images/s", e.Losses.Total(), e.Rate, e.StepsPerSecond))
			_ = bar.Set(e.Step)
		})
		if time.Since(w.saved) > 30*time.Second {
			w.saved = time.Now()
			return w.save()
		}
	case train.Validation:
		w.note("\nstep %d: validation loss %.3f, mIoU %.1f, AP %.1f, AP50 %.1f",
			e.Step, e.Losses.Total(), 100*e.Scores.MIoU, 100*e.Scores.MAP, 100*e.Scores.MAP50)
	}
	return nil
}
