// Package web starts and stops the server, and routes its requests.
package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"streetcut/app"
	"streetcut/handlers"
)

// Config says where to serve, and how.
type Config struct {
	Addr   string
	Public *url.URL // as in Access
	NoJobs bool     // leaves the jobs to workers
	// Ready is told the link to open, once the server answers.
	Ready func(link string)
}

// requestsWithin is how long open requests get to end. Jobs save their work meanwhile.
const requestsWithin = 2 * time.Second

// Serve answers requests and works on jobs until the context ends. It then stops taking both, and
// lets the jobs save their work.
func Serve(ctx context.Context, a *app.App, c Config) error {
	listener, err := net.Listen("tcp", c.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer func() { _ = listener.Close() }()
	access, link := NewAccess(listener.Addr(), c.Public)
	group, ctx := errgroup.WithContext(ctx)
	server := &http.Server{
		Handler:           Router(access, handlers.Routes(a)),
		ReadHeaderTimeout: 20 * time.Second,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx }, // ends sockets and solves too
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	if !c.NoJobs {
		group.Go(func() error { a.Queue.Work(ctx); return nil })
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
