package handlers

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"

	"streetcut/data/album"
	"streetcut/data/export"
	"streetcut/data/fault"
	"streetcut/data/mask"
	"streetcut/data/refine"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/templates"
)

func unariesPage(w http.ResponseWriter, r *http.Request) error {
	return writePage(w, r, templates.Unaries())
}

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

// refine answers POST /api/v1/crf. It keeps the upload only if the answer has links to it.
func (p *Photos) refine(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	form, err := p.receive(w, r, []string{album.Photo, album.Unary}, truthField)
	if err != nil {
		return err
	}
	defer form.Discard()
	q, err := parseCRF(form.values, filter.Usual())
	if err != nil {
		return err
	}
	e, err := form.entry()
	if err != nil {
		return err
	}
	e.Unary, e.Kernels = &q.Unary, q.Kernels
	u, err := p.readUnaries(ctx, e, form.Path)
	if err != nil {
		if u.photo == nil {
			return form.about(album.Photo, err)
		}
		return form.about(album.Unary, err)
	}
	if q.output != "" {
		defer p.filters.forget(e.ID)
		return p.answerSolve(w, r, e, u, q)
	}
	for label, value := range u.Values {
		e.Classes = append(e.Classes, scene.Class{Name: fmt.Sprint("label ", value), Color: u.Colors[label]})
	}
	if form.names[truthField] != "" {
		truth, err := p.readTruth(ctx, e, u, form)
		if err != nil {
			return err
		}
		if err := form.SetTruth(truth); err != nil {
			return err
		}
	}
	e, err = queued(ctx, p.queue, 0, func() (album.Entry, error) { return form.Keep(e, pipeline.Working(u.photo), nil) })
	if err != nil {
		return err
	}
	p.scores.put(unariesKey(e.ID), u, u.bytes())
	return p.answerSolve(w, r, e, u, q)
}

// readUnaries reads a photo and its own unaries. If it fails, the photo is nil unless that was read.
func (p *Photos) readUnaries(ctx context.Context, e album.Entry, path func(file string) string) (u unaries, err error) {
	file, err := os.Open(path(album.Unary))
	if err != nil {
		return u, err
	}
	defer func() { _ = file.Close() }()
	// How many labels there are is known only afterwards, so this is admitted as if there were most.
	err = p.queue.run(ctx, decodeBytes(e)+4*scene.MaxClasses*pixelsOf(e), func() (err error) {
		if u.photo, err = readPhoto(path(album.Photo)); err != nil {
			return err
		}
		read, err := unary.Read(file, u.photo.Rect.Size(), *e.Unary)
		if err == nil {
			u.Unary = *read
		}
		return err
	})
	return u, err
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

// legendOf lets a model's labels stand for their own numbers.
func legendOf(classes scene.Classes) unary.Legend {
	legend := unary.Legend{Colors: render.Colors(classes)}
	for label := range classes {
		legend.Values = append(legend.Values, mask.Value(label))
	}
	return legend
}

// readTruth reads a form's ground truth, at the size that the photo is solved at.
func (p *Photos) readTruth(ctx context.Context, e album.Entry, u unaries, form *photoForm) (scene.LabelMap, error) {
	truth, err := queued(ctx, p.queue, decodeBytes(e), func() (truth scene.LabelMap, err error) {
		data, err := os.ReadFile(form.Path(truthField))
		if err != nil {
			return truth, err
		}
		if truth, err = u.ReadTruth(bytes.NewReader(data), image.Pt(e.Width, e.Height)); err != nil {
			return truth, err
		}
		if e.Unary == nil && slices.ContainsFunc(truth.Pix, func(l uint8) bool { return int(l) >= len(e.Classes) && l != scene.Void }) {
			return truth, fault.Malformed.Errorf("the truth must hold the model's classes, 0 to %d, or 255 to ignore a pixel "+
				"(for Cityscapes: train ids, not label ids)", len(e.Classes)-1)
		}
		return truth.Resize(u.Energies.W, u.Energies.H), nil
	})
	return truth, form.about(truthField, err)
}

func (p *Photos) putTruth(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	form, err := p.receive(w, r, []string{truthField})
	if err != nil {
		return err
	}
	defer form.Discard()
	u, err := p.unaries(r.Context(), e)
	if err != nil {
		return err
	}
	truth, err := p.readTruth(r.Context(), e, u, form)
	if err != nil {
		return err
	}
	return noContent(w, p.album.SetTruth(e, truth))
}
