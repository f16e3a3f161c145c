package handlers

import (
	"cmp"
	"mime"
	"net/http"
	"strings"

	"streetcut/data/store"
	"streetcut/jobs"
	"streetcut/pipeline/train"
	"streetcut/templates"
)

func (s *Studio) catalogue(r *http.Request) (c templates.Catalogue, _ error) {
	var errs [3]error
	c.Datasets, errs[0] = s.jobs.Datasets(r.Context())
	c.Models, errs[1] = s.jobs.Models(r.Context())
	c.Runs, errs[2] = s.jobs.Runs(r.Context())
	return c, cmp.Or(errs[:]...)
}

func (s *Studio) trainPage(w http.ResponseWriter, r *http.Request) error {
	c, err := s.catalogue(r)
	if err != nil {
		return err
	}
	return writePage(w, r, templates.Train(c, r.FormValue("dataset"), r.FormValue("from")))
}

func (s *Studio) runPage(w http.ResponseWriter, r *http.Request) error {
	run, runErr := s.jobs.Run(r.Context(), pathID(r))
	c, err := s.catalogue(r)
	if err := cmp.Or(runErr, err); err != nil {
		return err
	}
	return writePage(w, r, templates.Run(run, c))
}

func (s *Studio) startRun(w http.ResponseWriter, r *http.Request) error {
	var body struct {
		Name string
		jobs.RunSpec
	}
	if err := readJSON(r, &body); err != nil {
		return err
	}
	return reply(w, http.StatusCreated)(s.jobs.StartRun(r.Context(), body.Name, body.RunSpec))
}

// curves gives the run with its points. The run is read first, so a socket that follows from its seq
// misses nothing.
func (s *Studio) curves(w http.ResponseWriter, r *http.Request, t store.Task) error {
	from, err := wholeNumber(r, "from", 0)
	if err != nil {
		return err
	}
	to, err := wholeNumber(r, "to", train.MaxSteps)
	if err != nil {
		return err
	}
	progress, validation, err := s.jobs.Curves(r.Context(), t, from, to)
	return reply(w, http.StatusOK)(map[string]any{"run": t, "progress": progress, "validation": validation}, err)
}

func (s *Studio) curvesCSV(w http.ResponseWriter, r *http.Request) error {
	run, err := s.jobs.Run(r.Context(), pathID(r))
	if err != nil {
		return err
	}
	offerDownload(w, "text/csv", run.Name+".csv")
	if s.jobs.WriteCSV(r.Context(), w, run) != nil {
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
	return nil
}

// offerDownload names a file after something that a user named.
func offerDownload(w http.ResponseWriter, contentType, name string) {
	name = strings.NewReplacer("/", "-", `\`, "-", ":", "").Replace(name)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
