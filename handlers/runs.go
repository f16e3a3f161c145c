package handlers

import (
	"cmp"
	"io"
	"net/http"

	"streetcut/app/runs"
	"streetcut/data/store"
	"streetcut/pipeline/train"
	"streetcut/templates"
)

func (s server) catalogue(r *http.Request) (c templates.Catalogue, _ error) {
	var errs [3]error
	c.Datasets, errs[0] = s.Datasets.List(r.Context())
	c.Models, errs[1] = s.Models.List(r.Context())
	c.Runs, errs[2] = s.Runs.List(r.Context())
	return c, cmp.Or(errs[:]...)
}

func (s server) trainPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.catalogue(r)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Train(c, r.FormValue("dataset"), r.FormValue("from")))
}

func (s server) runPage(w http.ResponseWriter, r *http.Request, run runs.Run) error {
	c, err := s.catalogue(r)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Run(run, c))
}

func (s server) startRun(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Name string
		runs.Spec
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.Runs.Start(r.Context(), body.Name, body.Spec))
}

// curves gives the run with its points. The run is read first, so a socket that follows from its seq
// misses nothing.
func (s server) curves(w http.ResponseWriter, r *http.Request, t store.Task) error {
	from, err := wholeNumber(r, "from", 0)
	if err != nil {
		return err
	}
	to, err := wholeNumber(r, "to", train.MaxSteps)
	if err != nil {
		return err
	}
	progress, validation, err := s.Runs.Curves(r.Context(), t, from, to)
	return reply(w, http.StatusOK)(map[string]any{"run": t, "progress": progress, "validation": validation}, err)
}

func (s server) curvesCSV(w http.ResponseWriter, r *http.Request, run runs.Run) error {
	return stream(w, r, run.Name+".csv", func(w io.Writer) error { return s.Runs.WriteCSV(r.Context(), w, run) })
}
