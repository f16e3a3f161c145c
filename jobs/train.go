package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"streetcut/data/experiment"
	"streetcut/data/store"
	"streetcut/pipeline/backbone"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/render"
	"streetcut/pipeline/train"
)

// trainer is a turn at a run.
type trainer struct {
	*turn
	summary RunSummary
	state   *train.State
	saved   time.Time
}

func trainRun(ctx context.Context, t *turn) error {
	run, err := decode[RunSpec, RunSummary](t.task)
	if err != nil || run.Summary.Finished {
		return err
	}
	r := &trainer{turn: t, summary: run.Summary, saved: time.Now()}
	problem, err := r.prepare(ctx, run.Spec)
	if err != nil {
		return err
	}
	var recording error
	m, err := train.Run(ctx, problem, r.state, func(e train.Event) error {
		recording = errors.Join(recording, r.observe(ctx, e))
		return recording
	})
	switch {
	case errors.Is(err, nn.ErrNotFinite):
		return fmt.Errorf("the loss turned NaN near step %d; start a run with a lower learning rate. The checkpoint of step %d is kept",
			r.state.Step, r.summary.Last.Step)
	case recording != nil: // the state may be ahead of the events
		return recording
	case err != nil:
		if saveErr := r.checkpoint(ctx); saveErr != nil {
			return saveErr
		}
		return err
	}
	r.summary.Finished = true
	return r.keep(ctx, &r.summary.Last, "model", m.Write, r.commit)
}

// prepare opens the data, and the checkpoint if there is one.
func (r *trainer) prepare(ctx context.Context, spec RunSpec) (p train.Problem, err error) {
	var data experiment.Data
	for _, id := range spec.Datasets {
		set, d, err := r.openDataset(ctx, id)
		if err != nil {
			return p, err
		}
		if data.Sets = append(data.Sets, set); d.Spec.KITTI {
			data.Terms = KITTITerms
		}
	}
	r.discardEarlier("*.safetensors*", r.summary.Last.File, r.summary.Best.File)
	if r.summary.Last.File == "" {
		err = r.begin(ctx, spec, data)
	} else {
		err = r.restore()
	}
	if err != nil {
		return p, err
	}
	if p, err = data.Problem(r.state.Model.Classes); err != nil {
		return p, err
	}
	p.Cache, p.Yield = r.home.Features(), r.Yield
	p.Backbone, err = r.backbone(ctx)
	return p, err
}

func (t *turn) backbone(ctx context.Context) (*backbone.Backbone, error) {
	return t.home.Backbone(ctx, t.transfer(ctx, "Downloading the backbone"))
}

func (r *trainer) begin(ctx context.Context, spec RunSpec, data experiment.Data) (err error) {
	var from *model.Model
	if spec.From != Random {
		if from, err = r.Weights(ctx, spec.From); err != nil {
			return err
		}
	}
	m, err := data.Start(from, spec.Preset, spec.Seed)
	if err != nil {
		return err
	}
	if r.state, err = train.NewState(spec.Settings, m); err != nil {
		return err
	}
	return r.checkpoint(ctx)
}

func (r *trainer) restore() error {
	file, err := os.ReadFile(r.path(r.summary.Last.File))
	if err == nil {
		r.state, err = train.ReadState(file)
	}
	if err != nil {
		return fmt.Errorf("the checkpoint cannot be read: %w; restore it from a backup, or start a new run", err)
	}
	return nil
}

// observe records an event. After a crash the steps since the checkpoint are taken again with the
// same results, and those that are already on the curves are not added twice.
func (r *trainer) observe(ctx context.Context, event train.Event) error {
	switch e := event.(type) {
	case train.Caching:
		r.report(ctx, Stage{Stage: "Caching features", Completed: int64(e.Done), Total: int64(e.Total)})
	case train.Tuning:
		r.report(ctx, Stage{Stage: "Choosing the CRF's settings", Completed: int64(e.Done), Total: int64(e.Total)})
	case train.Progress:
		if e.Step > r.summary.Progress.Step {
			e.Seconds = max(e.Seconds, r.summary.Progress.Seconds) // steps that were taken again may have been quicker
			r.summary.Progress = newProgress(e, r.state.Steps)
			if err := r.emit(ctx, TypeProgress, e.Step, r.summary.Progress); err != nil {
				return err
			}
		}
		if time.Since(r.saved) > experiment.CheckpointEvery {
			return r.checkpoint(ctx)
		}
	case train.Validation:
		if e.Step > r.summary.Validation.Step {
			if err := r.validated(ctx, e); err != nil {
				return err
			}
		}
		return r.checkpoint(ctx)
	}
	return nil
}

func (r *trainer) validated(ctx context.Context, e train.Validation) error {
	event := newValidation(e, r.summary.Progress.Seconds)
	for i, preview := range e.Previews {
		if i == len(r.summary.Samples) || r.summary.Samples[i].Name != preview.Example.Name { // the data set may have grown
			sample, err := r.drawExample(fmt.Sprint("sample-", i), preview.Example, r.state.Model.Classes)
			if err != nil {
				return err
			}
			r.summary.Samples = append(r.summary.Samples[:i], sample)
		}
		name, err := r.draw(fmt.Sprintf("preview-%d-%d", e.Step, i), render.Overlay(preview.Example.Photo, preview.Result))
		if err != nil {
			return err
		}
		event.Previews = append(event.Previews, name)
	}
	r.summary.Validation = event
	emit := func(ctx context.Context) error { return r.emit(ctx, TypeValidation, e.Step, event) }
	if e.Best {
		return r.keep(ctx, &r.summary.Best, "best", r.state.Result().Write, emit)
	}
	return emit(ctx)
}

// emit adds an event, together with the summary.
func (r *trainer) emit(ctx context.Context, typ string, step int, event any) error {
	return r.update(ctx, func(c *store.Change) (err error) {
		c.Emit(typ, step, event)
		c.Summary, err = json.Marshal(r.summary)
		return err
	})
}

func (r *trainer) checkpoint(ctx context.Context) error {
	r.saved = time.Now()
	return r.keep(ctx, &r.summary.Last, "checkpoint", r.state.Write, r.commit)
}

// commit stores the summary after weights were saved, which shows that the run can get on.
func (r *trainer) commit(ctx context.Context) error {
	return r.update(ctx, func(c *store.Change) (err error) {
		if r.summary.Last.Step > 0 {
			c.Crashes = 0
		}
		c.Summary, err = json.Marshal(r.summary)
		return err
	})
}

// keep writes weights to a new file, has commit store the summary that names it, and only then
// removes the file that it replaces.
func (r *trainer) keep(ctx context.Context, slot *Weights, label string, write func(io.Writer) error, commit func(context.Context) error) error {
	name, err := r.write(fmt.Sprintf("%s-%d.safetensors", label, r.state.Step), write)
	if err != nil {
		return err
	}
	replaced := slot.File
	*slot = Weights{name, r.state.Step}
	if err := commit(ctx); err != nil || replaced == "" || replaced == name {
		return err
	}
	_ = os.Remove(r.path(replaced)) // it only takes up space
	return nil
}
