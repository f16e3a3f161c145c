// Package app joins the use cases, each of which has a package below it. Commands and handlers parse
// their input, call one, and render what it returns. An error's fault.Kind says whose fault it is.
package app

import (
	"context"
	"errors"
	"log/slog"

	"streetcut/app/batches"
	"streetcut/app/datasets"
	"streetcut/app/engine"
	"streetcut/app/evaluations"
	"streetcut/app/labelling"
	"streetcut/app/models"
	"streetcut/app/photos"
	"streetcut/app/queue"
	"streetcut/app/runs"
	"streetcut/data/store"
)

// App is all the use cases that need the store.
type App struct {
	Engine      *engine.Engine
	Queue       *queue.Queue
	Models      *models.Models
	Datasets    *datasets.Datasets
	Runs        *runs.Runs
	Evaluations *evaluations.Evaluations
	Photos      *photos.Photos
	Batches     *batches.Batches
	Labelling   *labelling.Labelling
}

// Open opens the store, in the engine's home folder or at a Postgres URL.
func Open(ctx context.Context, e *engine.Engine, databaseURL string, log *slog.Logger) (*App, error) {
	s, err := store.Open(ctx, e.Home.Dir, databaseURL)
	if err != nil {
		return nil, err
	}
	q, err := queue.New(s, log)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	a := &App{Engine: e, Queue: q, Models: models.New(q), Datasets: datasets.New(q, e)}
	a.Runs = runs.New(q, e, a.Models, a.Datasets)
	a.Evaluations = evaluations.New(q, e, a.Models, a.Datasets)
	a.Photos = photos.New(s, e, a.Models, a.Datasets)
	a.Batches = batches.New(q, e, a.Models, a.Photos)
	a.Labelling = labelling.New(q, e, a.Models, a.Datasets, a.Photos)
	a.Datasets.Labeller = a.Labelling
	return a, nil
}

// Close closes the store. The queue's Work must have returned.
func (a *App) Close() error { return a.Queue.Store.Close() }
