package handlers

import (
	"context"
	"errors"
	"image"
	"math"
	"net/http"
	"net/url"

	"streetcut/data/album"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
)

// editRequest is one correction. Its lengths are in the photo's own pixels.
type editRequest struct {
	Action   string
	Revision *int // refuses the correction if the photo has changed since

	Instances []int        // merge, split, class, delete
	Class     string       // brush, class
	Points    [][2]float64 // brush
	Radius    float64      // brush
	Exact     bool         // brush
	K         int          // cut; 0 lets the spectrum choose
	Settings  string       // solve: the CRF's options as a query
}

func editStatus(err error) error {
	switch {
	case errors.Is(err, album.ErrChanged):
		return refusal{err, http.StatusConflict}
	case errors.Is(err, edit.ErrImpossible):
		return refusal{err, http.StatusBadRequest}
	}
	return err
}

func (p *Photos) editPhoto(w http.ResponseWriter, r *http.Request, e album.Entry) (err error) {
	var q editRequest
	if err := errors.Join(needModel(e), readJSON(r, &q)); err != nil {
		return err
	}
	if q.Revision != nil && *q.Revision != e.Revision {
		return album.ErrChanged
	}
	var s *edit.State
	if by := map[string]int{"undo": -1, "redo": 1}[q.Action]; by == 0 {
		e, s, err = p.pushEdit(r.Context(), e, q)
	} else if e.At+by < 0 || e.At+by >= len(e.Steps) {
		err = Refuse(http.StatusConflict, "there is nothing to %s", q.Action)
	} else if e, err = p.album.Move(e, e.At+by); err == nil {
		s, err = p.album.State(e)
	}
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, newPhotoView(e, s))
}

func (p *Photos) pushEdit(ctx context.Context, e album.Entry, q editRequest) (album.Entry, *edit.State, error) {
	s, err := p.album.State(e)
	if err != nil {
		return e, nil, err
	}
	work, err := p.prepareEdit(ctx, e, s, q)
	if err != nil {
		return e, nil, err
	}
	if s, err = queued(ctx, p.queue, 0, work); err != nil {
		return e, nil, err
	}
	step := e.Step()
	dragging := step.Action == "cut" && q.Action == "cut" // one undo takes back the whole drag
	switch step.Action = q.Action; q.Action {
	case "cut":
		step.K = q.K
	case "solve":
		step.K, step.Settings = 0, q.Settings
	default:
		step.Corrected = true
	}
	e, err = p.album.Push(e, step, s, dragging)
	return e, s, err
}

// prepareEdit gathers what a correction needs, and returns the rest of it, to be queued.
func (p *Photos) prepareEdit(ctx context.Context, e album.Entry, s *edit.State, q editRequest) (func() (*edit.State, error), error) {
	class := e.Classes.Index(q.Class)
	switch {
	case class < 0 && (q.Action == "brush" || q.Action == "class"):
		return nil, fault.Malformed.Errorf("the model has no class %q", q.Class)
	case q.Action == "merge":
		return func() (*edit.State, error) { return s.Merge(q.Instances) }, nil
	case q.Action == "class":
		return func() (*edit.State, error) { return s.Classify(q.Instances, class) }, nil
	case q.Action == "split" && len(q.Instances) != 1:
		return nil, fault.Malformed.Errorf("splitting takes one instance")
	case q.K < 0:
		return nil, fault.Malformed.Errorf("k is %d; it must be 0 or more", q.K)
	}
	a, err := p.analysis(ctx, e)
	if err != nil {
		return nil, err
	}
	switch q.Action {
	case "brush":
		return func() (*edit.State, error) { return s.Brush(ctx, a.Photo, a.Unary, q.stroke(e, s, class)) }, nil
	case "delete":
		return func() (*edit.State, error) { return s.Delete(q.Instances, a.Unary) }, nil
	case "split":
		cut, err := p.cut(ctx, e, s)
		return func() (*edit.State, error) { return s.Split(ctx, a.Photo, cut, q.Instances[0]) }, err
	case "cut":
		cut, err := p.cut(ctx, e, s)
		return func() (*edit.State, error) { return s.Recut(cut.Segmentation(q.K)), nil }, err
	case "solve":
		result, err := p.solveWith(ctx, e, q.Settings)
		return func() (*edit.State, error) { return s.Relabel(a, result.Labels), nil }, err
	}
	return nil, fault.Malformed.Errorf("the action is %q; it must be brush, merge, split, class, delete, cut, solve, undo or redo", q.Action)
}

// stroke brings the brush's line to the working size.
func (q editRequest) stroke(e album.Entry, s *edit.State, class int) edit.Stroke {
	sx, sy := float64(s.Labels.W)/float64(e.Width), float64(s.Labels.H)/float64(e.Height)
	stroke := edit.Stroke{Radius: q.Radius * sx, Class: class, Exact: q.Exact}
	whole := func(x float64) int { return int(math.Floor(min(max(x, -1e6), 1e6))) }
	for _, point := range q.Points {
		stroke.Points = append(stroke.Points, image.Pt(whole(point[0]*sx), whole(point[1]*sy)))
	}
	return stroke
}

func (p *Photos) solveWith(ctx context.Context, e album.Entry, settings string) (solved, error) {
	values, err := url.ParseQuery(settings)
	if err != nil || len(settings) > maxField {
		return solved{}, fault.Malformed.Errorf("the settings must be a short query, such as solver=convex&iterations=10")
	}
	q, err := parseCRF(values, e.Kernels)
	if err != nil {
		return solved{}, err
	}
	u, err := p.unaries(ctx, e)
	if err != nil {
		return solved{}, err
	}
	problem, err := p.problem(ctx, e.ID, u, q.Kernels)
	if err != nil {
		return solved{}, err
	}
	return p.solve(ctx, problem, q, nil)
}

// addToDataset adds the photo and its result, at the working size, to the data set of a name.
func (p *Photos) addToDataset(w http.ResponseWriter, r *http.Request, e album.Entry) error {
	var body struct{ Name string }
	if err := readJSON(r, &body); err != nil {
		return err
	}
	s, err := p.state(e)
	if err != nil {
		return err
	}
	both, err := p.pictures(r.Context(), e)
	if err != nil {
		return err
	}
	id, err := p.studio.AddCorrection(r.Context(), body.Name, e.Name, both.working, &s.Segmentation)
	return reply(w, http.StatusOK)(map[string]string{"id": id}, err)
}
