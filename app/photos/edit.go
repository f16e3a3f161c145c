package photos

import (
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/app/outlines"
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
	Class     string       // brush, class, click
	Points    [][2]float64 // brush, erase
	Radius    float64      // brush, erase
	Exact     bool         // brush
	K         int          // cut; 0 lets the spectrum choose
	NewStep   bool         // cut, threshold: it begins a drag, and so does not replace the step before
	MinScore  *float64     // threshold
	Settings  string       // solve: the CRF's options as a query
	Pointing               // click
}

// actions are those of an Edit. Undo, redo, done and reopen make no step.
var actions = []string{"click", "brush", "erase", "merge", "split", "class", "delete", "precise", "threshold", "cut", "solve", "undo", "redo", "done", "reopen"}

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
	case e.Action == "done", e.Action == "reopen":
		return s.markDone(ctx, p, e.Action == "done")
	case !slices.Contains(actions, e.Action):
		return nil, fault.Malformed.Errorf("the action is %q; it must be %s", e.Action, english.WordSeries(actions, "or"))
	case p.Classes.Index(e.Class) < 0 && slices.Contains([]string{"brush", "class", "click"}, e.Action):
		return nil, fault.Malformed.Errorf("the photo has no class %q", e.Class)
	case e.Action == "click":
		return s.click(ctx, p, e)
	}
	state, err := s.State(ctx, *p)
	if err != nil {
		return nil, err
	}
	work, err := s.prepare(ctx, *p, state, e)
	if err != nil {
		return nil, err
	}
	state, err = budget.Get(ctx, s.budget, editBytes(*p, e.Action), func(*budget.Lease) (*edit.State, error) { return work() })
	if err != nil {
		return nil, err
	}
	step := nextStep(*p, e.Action)
	switch e.Action {
	case "cut":
		step.K = e.K
	case "solve":
		step.K, step.Settings = 0, e.Settings
	case "precise", "threshold":
	default:
		step.Corrected = true
	}
	return state, s.push(ctx, p, step, e.continuesDrag(*p), state)
}

// continuesDrag reports whether the edit replaces the present step, so that one undo takes back a whole drag.
func (e Edit) continuesDrag(p store.Photo) bool {
	return !e.NewStep && e.Action == p.Step().Action && (e.Action == "cut" || e.Action == "threshold")
}

func editBytes(p store.Photo, action string) int64 {
	bytes := budget.Edit(p.Size(), len(p.Classes))
	if action == "click" || action == "precise" {
		bytes += budget.Outline(image.Point{})
	}
	return bytes
}

// nextStep returns one that has what stays of the present one.
func nextStep(p store.Photo, action string) store.Step {
	now := p.Step()
	return store.Step{Action: action, Corrected: now.Corrected, K: now.K, Settings: now.Settings}
}

// move makes another of the steps the result.
func (s *Photos) move(ctx context.Context, p *store.Photo, to int, action string) (*edit.State, error) {
	if to < 0 || to >= len(p.Steps) {
		return nil, fault.Conflict.Errorf("there is nothing to %s", action)
	}
	p.At = to
	state, readErr := s.State(ctx, *p)
	if readErr == nil && p.Labelling != nil {
		tally(p, state)
	} else if readErr == nil && p.Task != "" {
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

// push makes a state the result, after the present step or in its place, and forgets what was undone.
func (s *Photos) push(ctx context.Context, p *store.Photo, step store.Step, replace bool, state *edit.State) (err error) {
	before, kept := p.Steps, p.At+1
	if replace {
		kept--
	}
	step.File, step.Instances, step.Classes = store.NewID()+result.Suffix, len(state.Counted()), classKey(*p)
	p.Steps = append(slices.Clone(before[max(0, kept-MaxUndo):kept]), step)
	p.At, p.Issued = len(p.Steps)-1, state.Issued

	var full *scene.Segmentation
	if p.Labelling != nil {
		tally(p, state)
	} else if p.Task != "" { // its row has the figures
		if full, err = s.enlarge(ctx, *p, &state.Segmentation); err != nil {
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
	case e.Action == "merge":
		return func() (*edit.State, error) { return state.Merge(e.Instances) }, nil
	case e.Action == "class":
		return func() (*edit.State, error) { return state.Classify(e.Instances, class) }, nil
	case e.Action == "threshold" && (e.MinScore == nil || p.Labelling != nil):
		return nil, fault.Malformed.Errorf("a threshold takes minScore, and a photo that a model has segmented")
	case e.Action == "threshold":
		return func() (*edit.State, error) { return state.Above(*e.MinScore), nil }, engine.CheckMinScore(e.MinScore)
	case e.Action == "split" && len(e.Instances) != 1:
		return nil, fault.Malformed.Errorf("splitting takes one instance")
	case e.K < 0:
		return nil, fault.Malformed.Errorf("k is %d; it must be 0 or more", e.K)
	}
	photo, unary, err := s.guides(ctx, p)
	if err != nil {
		return nil, err
	}
	switch e.Action {
	case "brush":
		return func() (*edit.State, error) { return state.Brush(ctx, photo, unary, e.stroke(p, state, class)) }, nil
	case "erase":
		return func() (*edit.State, error) { return state.Erase(ctx, unary, e.stroke(p, state, 0)) }, nil
	case "delete":
		return func() (*edit.State, error) { return state.Delete(e.Instances, unary) }, nil
	case "precise":
		session, err := s.session(ctx, p)
		return func() (*edit.State, error) { return state.Redraw(ctx, session, unary) }, err
	case "split":
		cut, err := s.cut(ctx, p, state.Base)
		return func() (*edit.State, error) { return state.Split(ctx, photo, cut, e.Instances[0]) }, err
	case "cut":
		rest, err := s.cut(ctx, p, state.Uncorrected())
		var earlier *edit.State
		if e.continuesDrag(p) && p.At > 0 {
			p.At--
			earlier, _ = s.State(ctx, p) // if it is damaged, only its ids are lost
		}
		return func() (*edit.State, error) { return state.Recut(rest, e.K, earlier), nil }, err
	}
	a, err := s.analysis(ctx, p)
	if err != nil {
		return nil, err
	}
	const longest = 1 << 10
	values, err := url.ParseQuery(e.Settings)
	if err != nil || len(e.Settings) > longest {
		return nil, fault.Malformed.Errorf("the settings must be a short query, such as solver=convex&iterations=10")
	}
	settings, err := refine.FromValues(values).Parse(s.Kernels(ctx, p))
	if err := cmp.Or(fault.Unknown(slices.Collect(maps.Keys(values)), refine.SolverOptions), err); err != nil {
		return nil, err
	}
	solved, err := s.Solve(ctx, p, settings, nil)
	return func() (*edit.State, error) { return state.Relabel(a, solved.Labels) }, err
}

// stroke brings the brush's line to the working size.
func (e Edit) stroke(p store.Photo, state *edit.State, class int) edit.Stroke {
	sx, sy := float64(state.Labels.W)/float64(p.Width), float64(state.Labels.H)/float64(p.Height)
	stroke := edit.Stroke{Radius: e.Radius * sx, Class: class, Exact: e.Exact}
	for _, point := range e.Points {
		stroke.Points = append(stroke.Points, outlines.Pixel(point[0]*sx, point[1]*sy))
	}
	return stroke
}
