package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"streetcut/app/engine"
	"streetcut/data/disk"
	"streetcut/data/hub"
	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// ToFile is a run without the store, whose checkpoint lies beside the model that it writes.
type ToFile struct {
	Data
	From     *model.Model // nil for random weights
	Preset   model.Preset
	Settings train.Settings
	Origin   string // stands for the data and the starting model
	Out      string
}

// Checkpoint returns its path.
func (r ToFile) Checkpoint() string { return r.Out + ".checkpoint" }

// Start returns a new state, or the checkpoint of the same run.
func (r ToFile) Start(ctx context.Context, e *engine.Engine, download hub.Progress) (*train.State, error) {
	saved, err := readCheckpoint(r.Checkpoint())
	if errors.Is(err, fs.ErrNotExist) {
		saved = &train.State{}
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Checkpoint(), err)
	}
	if saved.Step > 0 {
		r.Settings.Steps = cmp.Or(r.Settings.Steps, saved.Steps)
	}
	var from *model.Card
	if r.From != nil {
		from = &r.From.Card
	}
	preset, settings, err := withDefaults(from, r.Preset, r.Settings)
	if err := cmp.Or(err, r.split(e.Home)); err != nil {
		return nil, err
	}
	b, err := e.Home.Backbone(ctx, nil, download)
	if err != nil {
		return nil, err
	}
	state, err := r.begin(b.Spec, r.From, preset, settings)
	switch {
	case err != nil:
		return nil, err
	case saved.Step == 0:
		state.Origin = r.Origin
		return state, nil
	case saved.Settings != settings || saved.Origin != r.Origin || saved.Model.Preset != preset || !slices.Equal(saved.Model.Classes, state.Model.Classes):
		return nil, fmt.Errorf("%s is from a run with other settings: give those, or delete it, or choose another --out", r.Checkpoint())
	}
	return saved, nil
}

// Train goes on from a state, and writes the model.
func (r ToFile) Train(ctx context.Context, e *engine.Engine, state *train.State, observe train.Observer) error {
	save := func() error { return disk.Write(r.Checkpoint(), state.Write) }
	if err := save(); err != nil { // finds an unwritable folder before the work and not after it
		return err
	}
	m, err := r.train(ctx, e, state, observe, save)
	if err == nil {
		err = disk.Write(r.Out, m.Write)
	}
	if err != nil {
		return err
	}
	return os.Remove(r.Checkpoint())
}

func readCheckpoint(path string) (*train.State, error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return train.ReadState(file)
}
