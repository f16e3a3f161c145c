package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"streetcut/app/datasets"
	"streetcut/app/queue"
	"streetcut/data/hub"
	"streetcut/data/store"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/render"
	"streetcut/pipeline/train"
)

// trainer is an attempt at a run.
type trainer struct {
	*queue.Attempt
	summary Summary
	state   *train.State
}

func (s *Runs) work(ctx context.Context, a *queue.Attempt) error {
	run, err := s.Decode(a.Task)
	if err == nil && !run.Summary.Finished {
		err = s.train(ctx, a, run)
	}
	if err != nil {
		return err
	}
	s.datasets.Release(a)
	if !run.Spec.Propose {
		return nil
	}
	kept, err := s.Keep(ctx, run.ID, "last", "") // so few photos are held out that their best score says little
	if err == nil {
		_, err = s.datasets.Propose(ctx, run.Spec.Datasets[0], kept.ID)
	}
	return err
}

func (s *Runs) train(ctx context.Context, a *queue.Attempt, run Run) error {
	r := &trainer{Attempt: a, summary: run.Summary}
	data, err := s.prepare(ctx, r, run.Spec)
	if err != nil {
		return err
	}
	m, err := data.train(ctx, s.engine, r.state, func(e train.Event) error { return r.observe(ctx, e) }, func() error { return r.checkpoint(ctx) })
	if errors.Is(err, nn.ErrNotFinite) {
		return queue.Final(fmt.Errorf("the loss turned NaN near step %d; start a run with a lower learning rate. The checkpoint of step %d is kept",
			r.state.Step, r.summary.Last.Step))
	} else if errors.Is(err, train.ErrNoInstances) {
		return queue.Final(err)
	} else if err != nil {
		return err
	}
	r.summary.Finished = true
	return r.keep(ctx, &r.summary.Last, "model", m.Write, nil)
}

// prepare opens the data, and gives the trainer a new state or its checkpoint.
func (s *Runs) prepare(ctx context.Context, r *trainer, spec Spec) (data Data, err error) {
	data.Classes = spec.Classes
	for _, id := range spec.Datasets {
		set, d, err := s.datasets.Open(ctx, r.Attempt, id)
		if err != nil {
			return data, err
		}
		data.Sets = append(data.Sets, set)
		if d.Spec.KITTI {
			data.Terms = datasets.KITTITerms
		}
	}
	r.DiscardEarlier("*.safetensors*", r.summary.Last.File, r.summary.Best.File)
	b, err := s.engine.Home.Backbone(ctx, nil, r.Downloading(ctx, hub.Backbone))
	if err := cmp.Or(err, data.split(s.engine.Home)); err != nil {
		return data, err
	}
	if r.summary.Last.File != "" {
		if r.state, err = readCheckpoint(r.Path(r.summary.Last.File)); err != nil {
			err = fmt.Errorf("the checkpoint cannot be read: %w; restore it from a backup, or start a new run", err)
		}
		return data, err
	}
	var from *model.Model
	if spec.From != Random {
		if from, err = s.models.Weights(ctx, spec.From); err != nil {
			return data, err
		}
	}
	if r.state, err = data.begin(b.Spec, from, spec.Preset, spec.Settings); err != nil {
		return data, err
	}
	return data, r.checkpoint(ctx)
}

// observe records an event. After a crash the steps since the checkpoint are taken again with the
// same results, and those that are already on the curves are not added twice.
func (r *trainer) observe(ctx context.Context, event train.Event) error {
	switch e := event.(type) {
	case train.Caching:
		r.Count(ctx, "Caching features", e.Done, e.Total)
	case train.Tuning:
		r.Count(ctx, "Choosing the CRF's settings", e.Done, e.Total)
	case train.Progress:
		if e.Step > r.summary.Progress.Step {
			e.Seconds = max(e.Seconds, r.summary.Progress.Seconds) // steps that were taken again may have been quicker
			r.summary.Progress = newProgress(e, r.state.Steps)
			return r.commit(ctx, func(c *store.Change) { c.Emit(TypeProgress, e.Step, r.summary.Progress) })
		}
	case train.Validation:
		if e.Step > r.summary.Validation.Step {
			return r.validated(ctx, e)
		}
	}
	return nil
}

func (r *trainer) validated(ctx context.Context, e train.Validation) error {
	event := newValidation(e, r.summary.Progress.Seconds)
	for i, preview := range e.Previews {
		if i == len(r.summary.Samples) || r.summary.Samples[i].Name != preview.Example.Name { // the data set may have grown
			sample, err := datasets.DrawExample(r.Attempt, fmt.Sprint("sample-", i), preview.Example, r.state.Model.Classes)
			if err != nil {
				return err
			}
			r.summary.Samples = append(r.summary.Samples[:i], sample)
		}
		name, err := datasets.Draw(r.Attempt, fmt.Sprintf("preview-%d-%d", e.Step, i), render.Overlay(preview.Example.Photo, preview.Result))
		if err != nil {
			return err
		}
		event.Previews = append(event.Previews, name)
	}
	r.summary.Validation = event
	emit := func(c *store.Change) { c.Emit(TypeValidation, e.Step, event) }
	if e.Best {
		return r.keep(ctx, &r.summary.Best, "best", r.state.Result().Write, emit)
	}
	return r.commit(ctx, emit)
}

// commit stores the summary, together with another change unless that is nil.
func (r *trainer) commit(ctx context.Context, change func(*store.Change)) error {
	return r.Update(ctx, func(c *store.Change) error {
		if change != nil {
			change(c)
		}
		return c.SetSummary(r.summary)
	})
}

func (r *trainer) checkpoint(ctx context.Context) error {
	return r.keep(ctx, &r.summary.Last, "checkpoint", r.state.Write, func(c *store.Change) {
		if r.state.Step > 0 { // the run can get on
			c.Crashes = 0
		}
	})
}

// keep writes weights to a new file, commits the summary that names it, and only then removes the file
// that it replaces.
func (r *trainer) keep(ctx context.Context, slot *Weights, label string, write func(io.Writer) error, change func(*store.Change)) error {
	name, err := r.Write(fmt.Sprintf("%s-%d.safetensors", label, r.state.Step), write)
	if err != nil {
		return err
	}
	replaced := slot.File
	*slot = Weights{name, r.state.Step}
	if err := r.commit(ctx, change); err != nil || replaced == "" || replaced == name {
		return err
	}
	_ = os.Remove(r.Path(replaced)) // it only takes up space
	return nil
}
