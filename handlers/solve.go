package handlers

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"streetcut/app/photos"
	"streetcut/app/refine"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/store"
	"streetcut/pipeline/crf"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
)

// outputs are the values of the option "output". With none, the answer is the report.
var outputs = []string{"labels", "marginals", "trace"}

// solveRequest is the options of a solve, and room for its trace.
type solveRequest struct {
	refine.Settings
	values url.Values
	output string
	watch  refine.Watch
	trace  bytes.Buffer
}

func parseSolve(values url.Values, defaults filter.Kernels) (q *solveRequest, err error) {
	q = &solveRequest{values: values, output: values.Get("output")}
	q.Settings, err = refine.FromValues(values).Parse(defaults)
	if text := values.Get("weaken"); text != "" {
		strength, bad := strconv.ParseFloat(text, 64)
		if q.Weaken = strength; bad != nil || !(strength >= 0 && strength <= 1) {
			return q, fault.Malformed.Errorf("weaken is %q; it must be from 0 to 1", text)
		}
	}
	switch q.output {
	case "", "labels":
	case "marginals":
		err = cmp.Or(err, q.KeepMarginals())
	case "trace":
		q.watch = refine.Trace(&q.trace)
	default:
		err = fault.Malformed.Errorf("the output is %q; it must be labels, marginals or trace", q.output)
	}
	return q, err
}

// refine keeps the upload only if the answer has links to it.
func (s server) refine(w http.ResponseWriter, r *http.Request) error {
	upload := s.Photos.Begin()
	defer upload.Discard()
	values, formErr := receivePhoto(w, r, upload, []string{store.PhotoFile, store.UnaryFile}, photos.Truth, photos.Features, photos.Compatibility)
	q, err := parseSolve(values, filter.Usual())
	if err := cmp.Or(formErr, err); err != nil {
		return err
	}
	if q.output != "" {
		return s.refineOnce(w, r, upload, q)
	}
	p, solved, err := s.Photos.Refine(r.Context(), upload, q.Settings, q.watch)
	if err != nil {
		return err
	}
	return s.writeSolved(w, r, p, q, solved)
}

// refineOnce answers with the file that the request's output names.
func (s server) refineOnce(w http.ResponseWriter, r *http.Request, upload photos.Upload, q *solveRequest) error {
	solved, err := s.Photos.RefineOnce(r.Context(), upload, q.Settings, q.watch)
	if err != nil {
		return err
	}
	defer solved.Release()
	stem := photos.Stem(store.Photo{Name: upload.Names[store.PhotoFile]})
	switch isPicture := len(solved.Shape) == 2; {
	case q.output == "marginals":
		return stream(w, r, stem+".marginals.npy", solved.WriteMarginals)
	case q.output == "trace":
		return stream(w, r, stem+".trace.csv", disk.Bytes(q.trace.Bytes()))
	case isPicture:
		return stream(w, r, stem+".labels.png", func(w io.Writer) error { return solved.WriteLabels(w, false) })
	}
	return stream(w, r, stem+".labels.npy", func(w io.Writer) error { return solved.WriteLabels(w, true) })
}

func (s server) solveAgain(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	q, err := parseSolve(r.URL.Query(), s.Photos.Kernels(r.Context(), p))
	if err != nil {
		return err
	}
	solved, err := s.Photos.Solve(r.Context(), p, q.Settings, q.watch)
	if err != nil {
		return err
	}
	return s.writeSolved(w, r, p, q, solved)
}

func (s server) writeSolved(w http.ResponseWriter, r *http.Request, p store.Photo, q *solveRequest, solved photos.Solved) error {
	stem := photos.Stem(p)
	if pane := q.values.Get("pane"); pane == "A" || pane == "B" {
		stem += "." + pane + "-" + cmp.Or(q.values.Get("solver"), string(crf.Nonconvex))
	}
	switch q.output {
	case "labels":
		return download(w)(s.Photos.Labels(r.Context(), p, stem+".labels.png", solved))
	case "marginals":
		return stream(w, r, stem+".marginals.npy", func(w io.Writer) error { return export.Marginals(w, solved.Marginals) })
	case "trace":
		return stream(w, r, stem+".trace.csv", disk.Bytes(q.trace.Bytes()))
	}
	links := map[string]string{"page": "/photos/" + p.ID + "/compare", "solve": photoAPI(p.ID) + "/solve"}
	for _, output := range outputs {
		q.values.Set("output", output)
		links[output] = photoAPI(p.ID) + "/crf?" + q.values.Encode()
	}
	outcome, err := s.Photos.Outcome(p, solved)
	return reply(w, http.StatusOK)(struct {
		reference
		photos.Outcome
		Links map[string]string `json:"links"`
	}{reference{p.ID}, outcome, links}, err)
}

func (s server) putTruth(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	upload := s.Photos.Begin()
	defer upload.Discard()
	if _, err := receivePhoto(w, r, upload, []string{photos.Truth}); err != nil {
		return err
	}
	return noContent(w, s.Photos.SetTruth(r.Context(), p, upload))
}

func (s server) deleteTruth(w http.ResponseWriter, _ *http.Request, p store.Photo) error {
	return noContent(w, s.Photos.RemoveTruth(p))
}

func (s server) tuneKernels(w http.ResponseWriter, r *http.Request, p store.Photo) error {
	q, err := parseSolve(r.URL.Query(), s.Photos.Kernels(r.Context(), p))
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK)(s.Photos.Tune(r.Context(), p, q.Settings))
}
