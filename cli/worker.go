package cli

import (
	"errors"
	"log/slog"

	"streetcut/jobs"
)

type workerCommand struct{ workFlags }

func (*workerCommand) Help() string {
	return `The worker's --home must be the folder that the server has.

Example:
  streetcut worker --home /shared/streetcut --database postgres://streetcut@db/streetcut`
}

func (c *workerCommand) Run(a *app) error {
	if c.Database == "" {
		return errors.New("a worker needs --database, with the URL that the server has")
	}
	log := a.logger()
	return c.withQueue(a, log, func(q *jobs.Queue) error {
		q.Patience = c.Patience
		log.Info("waiting for jobs", "home", a.home.Dir)
		return q.Work(a.ctx)
	})
}

func (f databaseFlag) withQueue(a *app, log *slog.Logger, use func(*jobs.Queue) error) error {
	q, err := jobs.Open(a.ctx, a.home, f.Database, log)
	if err != nil {
		return err
	}
	return errors.Join(use(q), q.Close())
}
