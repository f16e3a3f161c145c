package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"streetcut/app"
	"streetcut/app/batches"
	"streetcut/web"
)

// serverCommands are the commands that use the store.
type serverCommands struct {
	Serve   serveCommand   `cmd:"" default:"withargs" help:"Serve the web app and the API. This is the default command."`
	Worker  workerCommand  `cmd:"" help:"Take batches, imports, runs and evaluations from a shared database."`
	Dataset datasetCommand `cmd:"" help:"Add, list and delete the web app's data sets."`
}

// databaseFlag is the flag of every command that uses the store.
type databaseFlag struct {
	Database string `env:"STREETCUT_DATABASE" placeholder:"URL" help:"A postgres:// URL, in place of SQLite in the home folder."`
}

// workFlags are the flags of the commands that work on jobs.
type workFlags struct {
	databaseFlag
	Patience time.Duration `env:"STREETCUT_PATIENCE" default:"12s" placeholder:"TIME" help:"Take over a job whose worker has been silent for this long (${default})."`
}

// Validate is called by kong.
func (f workFlags) Validate() error {
	if f.Patience < time.Second {
		return errors.New("--patience must be at least 1s")
	}
	return nil
}

type serveCommand struct {
	Addr      string   `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen (${default}). Any address but loopback needs the printed token."`
	PublicURL *url.URL `name:"public-url" placeholder:"URL" help:"The address of a proxy before the server, such as https://streetcut.example.org. The token is then always needed."`
	workFlags
	Dataset []string `placeholder:"DIR" sep:"none" help:"Offer this folder of labelled photos for training. May be repeated."`
	NoJobs  bool     `help:"Leave batches, imports, runs and evaluations to workers."`

	BaseMap       string `env:"STREETCUT_BASE_MAP" default:"https://tile.openstreetmap.org/{z}/{x}/{y}.png" placeholder:"URL" help:"Tiles that a person may turn on under a batch's map (OpenStreetMap's). Empty offers none."`
	BaseMapCredit string `env:"STREETCUT_BASE_MAP_CREDIT" default:"© OpenStreetMap contributors" placeholder:"TEXT" help:"What the map says about those tiles (${default})."`
}

func (*serveCommand) Help() string {
	return "Examples:\n  streetcut\n  streetcut serve --dataset my-photos --addr 127.0.0.1:9000"
}

func (c *serveCommand) Run(a *invocation) error {
	if c.NoJobs && c.Database == "" {
		return errors.New("--no-jobs needs --database, where the workers find the jobs")
	}
	if u := c.PublicURL; u != nil && (u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || len(u.Path) > 1) {
		return errors.New("--public-url must have the form https://host or https://host:port, without a path")
	}
	baseMap := batches.BaseMap{Tiles: c.BaseMap, Credit: c.BaseMapCredit}
	if err := baseMap.Check(); err != nil {
		return err
	}
	slog.SetDefault(a.logger())
	return c.withApp(a, slog.Default(), func(opened *app.App) error {
		opened.Queue.Patience, opened.Batches.BaseMap = c.Patience, baseMap
		for _, path := range c.Dataset {
			if err := opened.Datasets.EnsurePath(a.ctx, path); err != nil {
				return err
			}
		}
		ready := func(link string) { _, _ = fmt.Fprintln(a.stdout, "streetcut is at", link) }
		return web.Serve(a.ctx, opened, web.Config{Addr: c.Addr, Public: c.PublicURL, NoJobs: c.NoJobs, Ready: ready})
	})
}

func (a *invocation) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.stderr, nil)) }
