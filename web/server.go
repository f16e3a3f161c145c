// Package web starts and stops the server, and routes its requests.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"streetcut/data/home"
	"streetcut/handlers"
	"streetcut/jobs"
)

// Config says what to serve, and where.
type Config struct {
	Home     *home.Home
	Addr     string
	Database string   // a Postgres URL, or empty for SQLite in the home folder
	Datasets []string // folders to offer for training
	NoJobs   bool     // leaves the jobs to workers
	// Patience replaces that of jobs.Queue, unless it is 0.
	Patience time.Duration
	// Ready is told the link to open, once the server answers.
	Ready func(link string)
}

// requestsWithin is how long open requests get to end. Jobs save their work meanwhile.
const requestsWithin = 2 * time.Second

// Serve answers requests and works on jobs until the context ends. It then stops taking both, lets
// the jobs save their work, and closes the store last.
func Serve(ctx context.Context, c Config) (err error) {
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer func() { _ = listener.Close() }()
	queue, err := jobs.Open(ctx, c.Home, c.Database, slog.Default())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, queue.Close()) }()
	queue.Patience = cmp.Or(c.Patience, queue.Patience)
	for _, path := range c.Datasets {
		if err := queue.EnsurePath(ctx, path); err != nil {
			return err
		}
	}

	studio := handlers.NewStudio(queue)
	photos := handlers.NewPhotos(c.Home, studio)
	queue.Yield = func(ctx context.Context) { _ = photos.Yield(ctx) } // the job sees its context end
	access, link := NewAccess(listener.Addr())
	group, ctx := errgroup.WithContext(ctx)
	server := &http.Server{
		Handler:           Router(access, photos, studio),
		ReadHeaderTimeout: 20 * time.Second,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx }, // ends sockets and solves too
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	if !c.NoJobs {
		group.Go(func() error { return queue.Work(ctx) })
	}
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	c.Ready(link)

	<-ctx.Done()
	slog.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestsWithin)
	defer cancel()
	_ = server.Shutdown(grace) // Close cuts off what is still open
	return errors.Join(server.Close(), group.Wait())
}
