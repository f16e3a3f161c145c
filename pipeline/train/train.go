// Package train trains a model's two modules on cached features of the frozen backbone.
//
// A run first caches the features of a fixed set of augmented views, then takes one view a step,
// and ends by choosing the CRF's settings and calibrating the scores. It can stop after any step and go on from its State.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
)

// Source is a data set to train on, in the model's classes.
type Source struct {
	Examples scene.Examples
	// Weight is its share of the steps, against the others'. At 0 it is the root of its length.
	Weight float64
}

// Problem is what a run trains on.
type Problem struct {
	Backbone   *backbone.Backbone
	Cache      Cache
	Train      []Source
	Validation []scene.Examples
}

// Event is one of Caching, Tick, Progress, Validation and Tuning.
type Event interface{ event() }

// Caching counts the views whose features are ready.
type Caching struct{ Done, Total int }

// Tick comes before each step and each validation photo. It has no news.
type Tick struct{}

// Progress gives the means over the steps since the last one.
type Progress struct {
	Step           int
	Losses         model.Losses
	Rate           float64
	Seconds        float64 // spent on steps so far
	StepsPerSecond float64
}

// Tuning counts the photos that the search for the CRF's settings has been through.
type Tuning struct{ Done, Total int }

func (Caching) event()    {}
func (Tick) event()       {}
func (Progress) event()   {}
func (Validation) event() {}
func (Tuning) event()     {}

// Observer watches a run, which waits for it. It may read and save the State. Its error ends the run.
type Observer func(Event) error

// Run trains from state.Step to state.Steps and returns the finished model. After an error, or when
// the context ends, the state is as the last whole step left it. A loss or gradient that is not finite
// gives nn.ErrNotFinite.
func Run(ctx context.Context, p Problem, state *State, observe Observer) (*model.Model, error) {
	for _, source := range p.Train {
		if source.Examples.Len() == 0 {
			return nil, errors.New("a data set has no photos to train on")
		}
	}
	if err := state.Model.RunsOn(p.Backbone.Spec); err != nil {
		return nil, err
	}
	r := &run{library: newLibrary(p, state.Model.Card, state.Settings, state.Part > 0), State: state, observe: observe, graphs: map[graphKey]*graph{}}
	r.objective, r.heatMaps = newObjective(state), &heatMaps{}
	if err := r.prepare(ctx, observe); err != nil {
		return nil, err
	}
	if err := r.needInstances(ctx); err != nil {
		return nil, err
	}
	if err := r.weighClasses(ctx); err != nil {
		return nil, err
	}
	if err := r.measureLikeness(ctx); err != nil {
		return nil, err
	}
	if err := r.steps(ctx); err != nil {
		return nil, err
	}
	m := r.averaged()
	err := r.tune(ctx, m, r.Part == 0, observe) // a stack has the kernels of its base
	return r.stacked(m), err
}

type run struct {
	*library
	*State
	objective *objective
	heatMaps  *heatMaps
	observe   Observer
	graphs    map[graphKey]*graph
}

// report shows an event to the observer, unless its losses are not finite.
func (r *run) report(e Event, losses model.Losses) error {
	if overflown(losses.Total()) {
		return nn.ErrNotFinite
	}
	return r.observe(e)
}

// ErrNoInstances refuses a run whose second stage would have nothing to learn from.
var ErrNoInstances = errors.New("the thesis's method learns to split instances, and the data has none of the class that it splits: " +
	"choose the default preset, or a data set with instances")

func (r *run) needInstances(ctx context.Context) error {
	if r.Model.Preset != model.Thesis || r.Step > 0 {
		return nil
	}
	found := false
	err := r.sampleViews(ctx, func(v *view) {
		found = found || slices.ContainsFunc(v.Objects, func(o model.Object) bool { return o.Class == model.Subject(r.Model.Classes) })
	})
	if err == nil && !found {
		err = ErrNoInstances
	}
	return err
}

func (r *run) weighClasses(ctx context.Context) error {
	if r.ClassWeights != nil {
		return nil
	}
	var counts [256]float64
	err := r.sampleViews(ctx, func(v *view) {
		for _, label := range v.labels.Pix {
			counts[label]++
		}
	})
	if err == nil {
		r.ClassWeights = balance(counts[:len(r.Model.Classes)])
	}
	return err
}

// sampleViews visits up to a few hundred of the training views.
func (r *run) sampleViews(ctx context.Context, visit func(*view)) error {
	const sampled = 300
	var buffer []uint8
	for i := 0; i < len(r.training); i += 1 + len(r.training)/sampled {
		v, err := r.fetch(ctx, r.training[i], &buffer)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		visit(v)
	}
	return nil
}

// reportEvery is how many steps a Progress covers.
const reportEvery = 10

func (r *run) steps(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	views, wait := r.prefetch(ctx, r.Step)
	defer func() { stop(); _ = wait() }() // its error is of interest only where the views run out

	// Validation takes at most about a tenth of the time.
	validateEvery := min(max(r.Steps/40, 20*len(r.validation)), max(r.Steps/4, 1)+reportEvery-1) / reportEvery * reportEvery
	for since, seconds := 0, 0.0; ; {
		if due := r.Step%max(validateEvery, reportEvery) == 0 || r.Step == r.Steps; due && r.Step > r.Validated {
			if err := r.validate(ctx); err != nil {
				return err
			}
		}
		if err := cmp.Or(r.observe(Tick{}), ctx.Err()); err != nil || r.Step == r.Steps {
			return err
		}
		start, rate := time.Now(), r.rate()
		v, ok := <-views
		if !ok {
			return wait()
		}
		if err := r.step(v); err != nil {
			return fmt.Errorf("step %d: %w", r.Step+1, err)
		}
		took := time.Since(start).Seconds()
		r.Step, r.Seconds, since, seconds = r.Step+1, r.Seconds+took, since+1, seconds+took
		if r.Step%reportEvery == 0 || r.Step == r.Steps {
			losses := r.objective.mean()
			if err := r.report(Progress{r.Step, losses, rate, r.Seconds, float64(since) / seconds}, losses); err != nil {
				return err
			}
			since, seconds = 0, 0
		}
	}
}

// prefetch reads the view of each step while the one before it is in use.
func (r *run) prefetch(ctx context.Context, first int) (views <-chan *view, wait func() error) {
	out := make(chan *view)
	var err error
	go func() {
		defer close(out)
		err = fault.Guard(func() error { return r.readViews(ctx, first, out) })
	}()
	return out, func() error {
		for range out {
		}
		return err
	}
}

func (r *run) readViews(ctx context.Context, first int, out chan<- *view) error {
	var buffers [2][]uint8
	var order []int
	for step, n := first, len(r.training); step < r.Steps; step++ {
		if order == nil || step%n == 0 {
			order = rand.New(rand.NewPCG(r.Seed, ^uint64(step/n))).Perm(n)
		}
		recipe := r.training[order[step%n]]
		v := r.heatMaps.kept(recipe.key)
		if v == nil {
			var err error
			if v, err = r.fetch(ctx, recipe, &buffers[step%2]); err != nil {
				return err
			}
		}
		select {
		case out <- v:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
