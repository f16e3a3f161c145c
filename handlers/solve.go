package handlers

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"

	"streetcut/app/photos"
	"streetcut/app/refine"
	"streetcut/data/disk"
	"streetcut/data/export"
	"streetcut/data/store"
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
	values, formErr := receivePhoto(w, r, upload, []string{store.PhotoFile, store.UnaryFile}, photos.Truth)
	q, err := parseSolve(values, filter.Usual())
	if err := cmp.Or(formErr, err); err != nil {
		return err
	}
	p, solved, err := s.Photos.Refine(r.Context(), upload, q.Settings, q.watch, q.output == "")
	if err != nil {
		return err
	}
	return s.writeSolved(w, r, p, q, solved)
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
	switch q.output {
	case "labels":
		return download(w)(s.Photos.Labels(r.Context(), p, solved))
	case "marginals":
		return stream(w, r, photos.Stem(p)+".marginals.npy", func(w io.Writer) error { return export.Marginals(w, solved.Marginals) })
	case "trace":
		return stream(w, r, photos.Stem(p)+".trace.csv", disk.Bytes(q.trace.Bytes()))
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
