package cli

import (
	"errors"
	"log/slog"

	"streetcut/app"
)

type workerCommand struct{ workFlags }

func (*workerCommand) Help() string {
	return `The worker's --home must be the folder that the server has.

Example:
  streetcut worker --home /shared/streetcut --database postgres://streetcut@db/streetcut`
}

func (c *workerCommand) Run(a *invocation) error {
	if c.Database == "" {
		return errors.New("a worker needs --database, with the URL that the server has")
	}
	log := a.logger()
	return c.withApp(a, log, func(opened *app.App) error {
		opened.Queue.Patience = c.Patience
		log.Info("waiting for jobs", "home", a.engine.Home.Dir)
		opened.Queue.Work(a.ctx)
		return nil
	})
}

func (f databaseFlag) withApp(a *invocation, log *slog.Logger, use func(*app.App) error) error {
	opened, err := app.Open(a.ctx, a.engine, f.Database, log)
	if err != nil {
		return err
	}
	return errors.Join(use(opened), opened.Close())
}
