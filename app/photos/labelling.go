package photos

// The photos of a data set that is labelled in the app. They have no model, and their set's classes.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/dataset"
	"streetcut/data/disk"
	"streetcut/data/photo"
	"streetcut/data/result"
	"streetcut/data/store"
	"streetcut/pipeline"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

// Progress is how far the labelling of a photo is.
type Progress string

// The stages.
const (
	Unlabelled Progress = "unlabelled"
	Proposed   Progress = "proposed" // by a model, and not yet looked at
	Started    Progress = "started"
	Done       Progress = "done"
)

const proposeAction = "propose"

// ProgressOf returns that of a data set's photo.
func ProgressOf(p store.Photo) Progress {
	switch {
	case p.Labelling.Done:
		return Done
	case p.Step().Corrected:
		return Started
	case p.Step().Action == proposeAction:
		return Proposed
	}
	return Unlabelled
}

// classKey returns a Step's Classes.
func classKey(p store.Photo) string {
	if p.Labelling == nil {
		return ""
	}
	keys := make([]string, len(p.Classes))
	for label, class := range p.Classes {
		if keys[label] = strconv.Itoa(p.Labelling.ClassIDs[label]); class.HasInstances() {
			keys[label] += "*"
		}
	}
	return strings.Join(keys, ",")
}

// storedClasses returns the classes of the file of the photo's step, or stand-ins that only say which had instances.
func storedClasses(p store.Photo) scene.Classes {
	if p.Step().Classes == classKey(p) {
		return p.Classes
	}
	var classes scene.Classes
	for key := range strings.SplitSeq(p.Step().Classes, ",") {
		classes = append(classes, scene.Class{Group: strings.TrimLeft(key, "0123456789")})
	}
	return classes
}

// inPresentClasses follows what has been done to the set's classes since the photo's step was made.
func inPresentClasses(p store.Photo, stored *edit.State) *edit.State {
	if p.Step().Classes == classKey(p) {
		return stored
	}
	var to []int
	for key := range strings.SplitSeq(p.Step().Classes, ",") {
		id, _ := strconv.Atoi(strings.TrimSuffix(key, "*"))
		to = append(to, slices.Index(p.Labelling.ClassIDs, id))
	}
	return stored.Translate(p.Classes, to)
}

// byName returns a model's result in the classes of a set.
func byName(state *edit.State, classes scene.Classes) (_ *edit.State, wanted []bool) {
	var to []int
	for _, class := range state.Classes {
		label := dataset.Match(classes, class.Name)
		to, wanted = append(to, label), append(wanted, label > 0)
	}
	return state.Translate(classes, to), wanted
}

// labelsOf returns what a photo gives its data set. Unless it is done, that is only what a person has
// labelled, and none of it is background.
func labelsOf(state *edit.State, done bool) dataset.Labelled {
	s := state.Resize(state.Labels.Size())
	if !done {
		s.Labels, s.Owners = s.Labels.Clone(), s.Owners.Clone()
		for i, untouched := range state.Uncorrected().Pix {
			if untouched != scene.Void || s.Labels.Pix[i] == 0 {
				s.Labels.Pix[i], s.Owners.Pix[i] = scene.Void, 0
			}
		}
		s.Measure()
		s.Instances = slices.DeleteFunc(s.Instances, func(i scene.Instance) bool { return i.Area == 0 })
	}
	// The marks on each class's pixels that are of no instance, and then on each instance's.
	marks := make([][edit.ByClick + 1]int, scene.Void+1+s.LastID())
	for i, owner := range s.Owners.Pix {
		if owner > 0 {
			marks[scene.Void+int(owner)][state.Marks.Pix[i]]++
		} else if label := s.Labels.Pix[i]; label > 0 {
			marks[label][state.Marks.Pix[i]]++
		}
	}
	l := dataset.Labelled{Segmentation: s}
	add := func(class, id int, n [edit.ByClick + 1]int) {
		label := dataset.Label{Class: class, ID: id, Origin: dataset.Proposed}
		switch corrected := n[edit.ByCorrection] + n[edit.ByStroke]; {
		case n == [len(n)]int{}:
			return
		case n[edit.ByClick] >= max(corrected, n[edit.ByModel]):
			label.Origin = dataset.FromClicks
		case corrected > n[edit.ByModel] && n[edit.ByStroke] > 0: // merging a model's masks leaves them the model's
			label.Origin = dataset.ByPerson
		}
		l.Origins = append(l.Origins, label)
	}
	for class := range s.Classes {
		add(class, 0, marks[class])
	}
	for _, instance := range s.Instances {
		add(instance.Class, instance.ID, marks[scene.Void+instance.ID])
	}
	return l
}

// tally notes in the photo what its set's report needs.
func tally(p *store.Photo, state *edit.State) {
	l, tallies := labelsOf(state, p.Labelling.Done), make([]store.Tally, len(p.Classes))
	l.Labels.EachRun(func(run image.Rectangle, label uint8) {
		if label != scene.Void {
			tallies[label].Class = p.Labelling.ClassIDs[label]
			tallies[label].Pixels += run.Dx()
		}
	})
	for _, label := range l.Origins {
		if tallies[label.Class].Origins == nil {
			tallies[label.Class].Origins = map[string]int{}
		}
		tallies[label.Class].Origins[string(label.Origin)]++
	}
	p.Labelling.Tallies = slices.DeleteFunc(tallies, func(t store.Tally) bool { return t.Pixels == 0 })
}

func (s *Photos) markDone(ctx context.Context, p *store.Photo, done bool) (*edit.State, error) {
	if p.Labelling == nil {
		return nil, fault.Conflict.Errorf("only a photo of a data set that is being labelled can be marked done")
	}
	state, err := s.State(ctx, *p)
	if err != nil {
		return nil, err
	}
	p.Labelling.Done = done
	tally(p, state)
	return state, s.store.Revise(ctx, p)
}

// Adopt copies a file into the folder of a data set's new photo, which has its id, name and classes, and
// fills in the rest. It starts without labels, or with another photo's result as a proposal. An error
// that other photos would not meet is an engine.BadPhoto.
func (s *Photos) Adopt(ctx context.Context, p *store.Photo, file string, resultOf *store.Photo) error {
	header, err := photo.InspectFile(file)
	if err != nil {
		return engine.Blame(err)
	}
	p.State, p.Meta, p.Width, p.Height = store.Done, header.Meta, header.Size().X, header.Size().Y
	step := store.Step{File: store.NewID() + result.Suffix, Classes: classKey(*p)}
	var state *edit.State
	if resultOf != nil {
		if state, err = s.State(ctx, *resultOf); err != nil {
			return cmp.Or(ctx.Err(), engine.Blame(err))
		}
	}
	var working *image.RGBA
	err = s.budget.Run(ctx, budget.Photo(p.Size()), func(*budget.Lease) error {
		return fault.Guard(func() error {
			full, err := photo.DecodeFile(file)
			if err != nil {
				return err
			}
			working = pipeline.Working(full)
			if state == nil {
				state = edit.Blank(working.Rect.Size(), p.Classes)
			} else {
				state, _ = byName(state, p.Classes)
				step.Action, step.Corrected = proposeAction, resultOf.Step().Corrected
			}
			return nil
		})
	})
	if err != nil {
		return cmp.Or(ctx.Err(), engine.Blame(err))
	}
	step.Instances = len(state.Instances)
	p.Steps, p.Issued = []store.Step{step}, state.Issued
	tally(p, state)
	dir := s.store.PhotoPath(p.ID, "")
	return cmp.Or(disk.Write(s.store.PhotoPath(p.ID, store.PhotoFile), disk.Copy(file)), writePictures(*p, dir, working),
		disk.Write(s.store.PhotoPath(p.ID, step.File), func(w io.Writer) error { return result.Write(w, state, nil) }))
}

// Propose makes what a model finds in a photo its labels, unless a person has worked on it or it has had this round. With precise,
// Segment Anything redraws them.
func (s *Photos) Propose(ctx context.Context, id string, m *model.Model, round int, precise bool) error {
	p, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if progress := ProgressOf(p); progress == Started || progress == Done || p.Labelling.Round == round {
		return nil
	}
	return s.engine.SegmentFile(ctx, m, s.store.PhotoPath(p.ID, store.PhotoFile), engine.Options{Projection: scene.Flat}, func(found *engine.Found) error {
		defer found.Analysis.Release()
		state, wanted := byName(found.State, p.Classes)
		state = state.Without(func(i scene.Instance) bool { return i.Score < max(leastProposed, found.State.MinScore/2) }).Above(0)
		if precise {
			network, err := s.engine.SAM(ctx, nil)
			if err != nil {
				return err
			}
			if state, err = state.Redraw(ctx, network.Open(found.Photo), nil); err != nil {
				return err
			}
		}
		state = state.Renumbered()
		state.Issued = max(state.Issued, p.Issued)
		p.Labelling.Round, p.Labelling.Sure = round, found.Analysis.Sureness(wanted)
		return s.push(ctx, &p, store.Step{Action: proposeAction}, p.Step().Action == proposeAction, state)
	})
}

// leastProposed is the score below which an instance is a speck, and only in the way. Proposals go below a
// model's own threshold, as deleting an instance is quicker than drawing one.
const leastProposed = 0.1

// Labelled returns a photo and what it gives its data set, at its own size or at the working size.
func (s *Photos) Labelled(ctx context.Context, p store.Photo, full bool) (picture *image.RGBA, l dataset.Labelled, err error) {
	state, err := s.State(ctx, p)
	for errors.Is(err, store.ErrChanged) { // it is being edited
		classes, ids := p.Classes, p.Labelling.ClassIDs
		if p, err = s.Get(ctx, p.ID); err == nil {
			p.Classes, p.Labelling.ClassIDs = classes, ids
			state, err = s.State(ctx, p)
		}
	}
	if err != nil {
		return nil, l, fmt.Errorf("%s: %w", p.Name, err)
	}
	err = s.budget.Run(ctx, budget.Photo(p.Size())+budget.Masks(p.Size()), func(*budget.Lease) error {
		if picture, err = s.decode(p); err != nil {
			return err
		}
		working := pipeline.Working(picture)
		if l = labelsOf(state, p.Labelling.Done); full {
			l.Segmentation = pipeline.Enlarge(l.Segmentation, working, picture)
		} else {
			picture = working
		}
		return nil
	})
	return picture, l, err
}

// Remove takes a photo out of its data set, and deletes it.
func (s *Photos) Remove(ctx context.Context, id string) error {
	defer s.cache.forget(id)
	return s.store.DeletePhoto(ctx, id)
}
