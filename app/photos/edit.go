package photos

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"streetcut/app/budget"
	"streetcut/app/refine"
	"streetcut/data/disk"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// MaxUndo is how many steps can be undone.
const MaxUndo = 100

// Edit is one correction. Its lengths are in the photo's own pixels.
type Edit struct {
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

// Edit changes a photo's result and saves it, unless the photo has changed since it was read.
func (s *Photos) Edit(ctx context.Context, p *store.Photo, e Edit) (*edit.State, error) {
	switch {
	case p.Unary != nil:
		return nil, errOwnUnaries
	case e.Revision != nil && *e.Revision != p.Revision:
		return nil, store.ErrChanged
	case e.Action == "undo":
		return s.move(ctx, p, p.At-1, e.Action)
	case e.Action == "redo":
		return s.move(ctx, p, p.At+1, e.Action)
	}
	state, err := s.State(ctx, *p)
	if err != nil {
		return nil, err
	}
	work, err := s.prepare(ctx, *p, state, e)
	if err != nil {
		return nil, err
	}
	state, err = budget.Get(ctx, s.budget, budget.Edit(p.Size(), len(p.Classes)), func(*budget.Lease) (*edit.State, error) { return work() })
	if err != nil {
		return nil, err
	}
	return state, s.push(ctx, p, e, state)
}

// move makes another of the steps the result.
func (s *Photos) move(ctx context.Context, p *store.Photo, to int, action string) (*edit.State, error) {
	if to < 0 || to >= len(p.Steps) {
		return nil, fault.Conflict.Errorf("there is nothing to %s", action)
	}
	p.At = to
	state, readErr := s.State(ctx, *p)
	if readErr == nil && p.Task != "" {
		full, err := s.Full(ctx, *p)
		if err != nil {
			return nil, err
		}
		p.SetFigures(full)
	}
	if fault.KindOf(readErr) != fault.None || ctx.Err() != nil {
		return nil, cmp.Or(readErr, ctx.Err())
	}
	return state, cmp.Or(s.store.Revise(ctx, p), readErr) // a damaged step can be passed on the way to a sound one
}

// push makes a state the result, and forgets what was undone.
func (s *Photos) push(ctx context.Context, p *store.Photo, e Edit, state *edit.State) (err error) {
	step, before, kept := p.Step(), p.Steps, p.At+1
	if step.Action == "cut" && e.Action == "cut" { // one undo takes back the whole drag
		kept--
	}
	step.File, step.Action, step.Instances = store.NewID()+result.Suffix, e.Action, len(state.Instances)
	switch e.Action {
	case "cut":
		step.K = e.K
	case "solve":
		step.K, step.Settings = 0, e.Settings
	default:
		step.Corrected = true
	}
	p.Steps = append(slices.Clone(before[max(0, kept-MaxUndo):kept]), step)
	p.At, p.Issued = len(p.Steps)-1, state.Issued

	var full *scene.Segmentation
	if p.Task != "" { // its row has the figures
		if full, err = s.enlarge(ctx, *p, state); err != nil {
			return err
		}
		p.SetFigures(full)
	}
	path := s.store.PhotoPath(p.ID, step.File)
	if err = disk.Write(path, func(w io.Writer) error { return result.Write(w, state, full) }); err == nil {
		err = s.store.Revise(context.WithoutCancel(ctx), p)
	}
	// Files that cannot be removed stay until the photo is deleted.
	if errors.Is(err, store.ErrChanged) {
		_, _ = os.Remove(path), os.Remove(filepath.Dir(path)) // the folder is empty if the photo has been deleted
	}
	for _, old := range before {
		if err == nil && !slices.Contains(p.Steps, old) {
			_ = os.Remove(s.store.PhotoPath(p.ID, old.File))
		}
	}
	return err
}

// prepare gathers what a correction needs, and returns the rest of it, to run under a lease.
func (s *Photos) prepare(ctx context.Context, p store.Photo, state *edit.State, e Edit) (func() (*edit.State, error), error) {
	class := p.Classes.Index(e.Class)
	switch {
	case !slices.Contains([]string{"brush", "merge", "split", "class", "delete", "cut", "solve"}, e.Action):
		return nil, fault.Malformed.Errorf("the action is %q; it must be brush, merge, split, class, delete, cut, solve, undo or redo", e.Action)
	case class < 0 && (e.Action == "brush" || e.Action == "class"):
		return nil, fault.Malformed.Errorf("the model has no class %q", e.Class)
	case e.Action == "merge":
		return func() (*edit.State, error) { return state.Merge(e.Instances) }, nil
	case e.Action == "class":
		return func() (*edit.State, error) { return state.Classify(e.Instances, class) }, nil
	case e.Action == "split" && len(e.Instances) != 1:
		return nil, fault.Malformed.Errorf("splitting takes one instance")
	case e.K < 0:
		return nil, fault.Malformed.Errorf("k is %d; it must be 0 or more", e.K)
	}
	a, err := s.analysis(ctx, p)
	if err != nil {
		return nil, err
	}
	switch e.Action {
	case "brush":
		return func() (*edit.State, error) { return state.Brush(ctx, a.Photo, a.Unary, e.stroke(p, state, class)) }, nil
	case "delete":
		return func() (*edit.State, error) { return state.Delete(e.Instances, a.Unary) }, nil
	case "split":
		cut, err := s.cut(ctx, p, state.Base)
		return func() (*edit.State, error) { return state.Split(ctx, a.Photo, cut, e.Instances[0]) }, err
	case "cut":
		rest, err := s.cut(ctx, p, state.Uncorrected())
		var earlier *edit.State
		if p.Step().Action == "cut" && p.At > 0 { // K is being dragged
			p.At--
			earlier, _ = s.State(ctx, p) // if it is damaged, only its ids are lost
		}
		return func() (*edit.State, error) { return state.Recut(rest, e.K, earlier), nil }, err
	}
	const longest = 1 << 10
	values, err := url.ParseQuery(e.Settings)
	if err != nil || len(e.Settings) > longest {
		return nil, fault.Malformed.Errorf("the settings must be a short query, such as solver=convex&iterations=10")
	}
	settings, err := refine.FromValues(values).Parse(s.Kernels(ctx, p))
	if err != nil {
		return nil, err
	}
	solved, err := s.Solve(ctx, p, settings, nil)
	return func() (*edit.State, error) { return state.Relabel(a, solved.Labels) }, err
}

// stroke brings the brush's line to the working size.
func (e Edit) stroke(p store.Photo, state *edit.State, class int) edit.Stroke {
	sx, sy := float64(state.Labels.W)/float64(p.Width), float64(state.Labels.H)/float64(p.Height)
	stroke := edit.Stroke{Radius: e.Radius * sx, Class: class, Exact: e.Exact}
	whole := func(x float64) int { return int(math.Floor(min(max(x, -1e9), 1e9))) }
	for _, point := range e.Points {
		stroke.Points = append(stroke.Points, image.Pt(whole(point[0]*sx), whole(point[1]*sy)))
	}
	return stroke
}
