package handlers

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/data/refine"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

// The values of the option "output". With none, the answer is the report.
const (
	labelsOutput    = "labels"
	marginalsOutput = "marginals"
	traceOutput     = "trace"
)

// crfRequest is the options of a solve.
type crfRequest struct {
	refine.Settings
	none   bool // the solver "none": each pixel takes its least unary
	output string
	query  url.Values // those options that choose the labelling
}

func parseCRF(values url.Values, defaults filter.Kernels) (q crfRequest, err error) {
	options := refine.FromValues(values)
	if q.none = options.Solver == "none"; q.none {
		options.Solver = ""
	}
	if q.Settings, err = options.Parse(defaults); err != nil {
		return q, err
	}
	q.output, q.query = values.Get("output"), maps.Clone(values)
	q.query.Del("output")
	switch q.Method.Marginals = q.output == marginalsOutput; {
	case !slices.Contains([]string{"", labelsOutput, marginalsOutput, traceOutput}, q.output):
		err = fault.Malformed.Errorf("the output is %q; it must be labels, marginals or trace", q.output)
	case q.none && q.Method.Marginals:
		err = fault.Malformed.Errorf("without a solver there are no marginals")
	}
	return q, err
}

// solved is the end of a solve.
type solved struct {
	*crf.Result
	refine.Report
}

// solve waits for its turn. The report's time includes that of the filter. The observer may be nil.
func (p *Photos) solve(ctx context.Context, problem problem, q crfRequest, observe crf.Observer) (solved, error) {
	return queued(ctx, p.queue, problem.bytes, func() (s solved, err error) {
		if q.none {
			s.Result = &crf.Result{Labels: problem.Unary.ArgMin()}
		} else if s.Result, err = crf.Solve(ctx, problem.Problem, q.Method, observe); err != nil {
			return s, err
		}
		s.Report = refine.NewReport(problem.Problem, s.Result)
		s.Report.Seconds += problem.setUp
		return s, nil
	})
}

// solveAgain answers GET /api/v1/photos/{id}/crf.
func (p *Photos) solveAgain(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	q, err := parseCRF(r.URL.Query(), e.Kernels)
	if err != nil {
		return err
	}
	u, err := p.unaries(r.Context(), e)
	if err != nil {
		return err
	}
	return p.answerSolve(w, r, e, u, q)
}

func (p *Photos) answerSolve(w http.ResponseWriter, r *http.Request, e album.Entry, u unaries, q crfRequest) error {
	problem, err := p.problem(r.Context(), e.ID, u, q.Kernels)
	if err != nil {
		return err
	}
	var trace bytes.Buffer
	var observe crf.Observer
	if q.output == traceOutput {
		observe = refine.Trace(&trace, problem.Problem)
	}
	s, err := p.solve(r.Context(), problem, q, observe)
	if err != nil {
		return err
	}
	switch q.output {
	case labelsOutput:
		return p.sendFile(w, r, e, export.File{Name: e.Stem() + ".labels.png", Write: func(w io.Writer) error {
			return export.PNG(w, u.Picture(s.Labels))
		}})
	case marginalsOutput:
		offerDownload(w, "application/octet-stream", e.Stem()+".marginals.npy")
		_ = export.Marginals(w, s.Marginals) // it fails only if the client has left
		return nil
	case traceOutput:
		offerDownload(w, "text/csv", e.Stem()+".trace.csv")
		_, _ = trace.WriteTo(w)
		return nil
	}
	outcome, err := p.outcome(e, s)
	if err != nil {
		return err
	}
	links := map[string]string{"page": "/photos/" + e.ID + "/compare", "solve": photoAPI(e.ID) + "/solve"}
	for _, output := range []string{labelsOutput, marginalsOutput, traceOutput} {
		q.query.Set("output", output)
		links[output] = photoAPI(e.ID) + "/crf?" + q.query.Encode()
	}
	return writeJSON(w, http.StatusOK, struct {
		ID string `json:"id"`
		solveOutcome
		Links map[string]string `json:"links"`
	}{e.ID, outcome, links})
}
