package photos

import (
	"cmp"
	"context"
	"image"

	"streetcut/app/budget"
	"streetcut/app/outlines"
	"streetcut/data/store"
	"streetcut/pipeline/edit"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/sam"
)

// Pointing is the part of an Edit that shows Segment Anything an object. See sam.Prompt.
type Pointing struct {
	Clicks []struct {
		X, Y    float64
		Outside bool
	}
	Box     *[4]float64 // x, y, width and height
	Reading int
	Seen    int
	Quick   bool
	Refine  bool // it redraws the object of the latest step, and gives all of its clicks
}

func (p Pointing) prompt(size image.Point) (prompt sam.Prompt, err error) {
	prompt = sam.Prompt{Reading: p.Reading, Seen: min(max(p.Seen, 0), max(size.X, size.Y)), Quick: p.Quick}
	if p.Box != nil {
		prompt.Box, err = outlines.Box(*p.Box)
	}
	for _, click := range p.Clicks {
		prompt.Clicks = append(prompt.Clicks, sam.Click{Point: outlines.Pixel(click.X, click.Y), Outside: click.Outside})
	}
	return prompt, cmp.Or(err, prompt.Check(size))
}

func (s *Photos) session(ctx context.Context, p store.Photo) (*sam.Session, error) {
	network, err := s.engine.SAM(ctx, nil)
	if err != nil {
		return nil, err
	}
	return remember(ctx, s.cache, p.ID+" session", func() (*sam.Session, int64, error) {
		both, err := s.pictures(ctx, p)
		if err != nil {
			return nil, 0, err
		}
		return network.Open(both.full), int64(sam.SessionBytes + len(both.full.Pix)), nil
	})
}

// Prepare does the slow part of a photo's first click now, the download of Segment Anything included. It
// goes on when its caller leaves, who is then often on the way to this photo. With ahead, it lets other
// work go first.
func (s *Photos) Prepare(ctx context.Context, p store.Photo, ahead bool) error {
	if p.Unary != nil {
		return errOwnUnaries
	}
	ctx = context.WithoutCancel(ctx)
	if ahead {
		ctx = budget.Light(ctx)
	}
	session, err := s.session(ctx, p)
	if err == nil {
		_, _, err = s.guides(ctx, p)
	}
	if err != nil {
		return err
	}
	return s.budget.Run(ctx, budget.Outline(image.Point{}), func(*budget.Lease) error { return session.Prepare(ctx) })
}

// beforeObject returns the photo at the step before the one that began its latest object.
func beforeObject(p store.Photo) (store.Photo, error) {
	if p.Step().Action != "click" {
		return p, fault.Conflict.Errorf("there is no object to refine: the latest step is no click")
	}
	for p.Step().Refines {
		p.At--
	}
	if p.At--; p.At < 0 {
		return p, fault.Conflict.Errorf("the object has been redrawn too often; begin it again")
	}
	return p, nil
}

func (s *Photos) click(ctx context.Context, p *store.Photo, e Edit) (*edit.State, error) {
	prompt, err := e.prompt(p.Size())
	base, class := *p, p.Classes.Index(e.Class)
	if err == nil && e.Refine {
		base, err = beforeObject(*p)
	}
	if err != nil {
		return nil, err
	}
	state, stateErr := s.State(ctx, base)
	session, sessionErr := s.session(ctx, *p)
	_, unary, err := s.guides(ctx, *p)
	if err := cmp.Or(stateErr, sessionErr, err); err != nil {
		return nil, err
	}
	if e.Refine && p.Issued > 0 && state.Instance(p.Issued) == nil && p.Classes[class].HasInstances() {
		state.Issued = p.Issued - 1 // so that the object keeps its id, and its colour
	}
	step := nextStep(*p, e.Action)
	state, err = budget.Get(ctx, s.budget, editBytes(*p, e.Action), func(*budget.Lease) (*edit.State, error) {
		mask, err := session.Outline(ctx, prompt)
		if err == nil && mask.Rough && mask.Bounds(0).Empty() {
			prompt.Quick = false
			mask, err = session.Outline(ctx, prompt)
		}
		if err != nil {
			return nil, err
		}
		step.Rough = mask.Rough
		return state.Place(mask.Field(state.Labels.Size(), 0), class, unary)
	})
	if err != nil {
		return nil, err
	}
	// Undo takes back one click at a time. Another reading or a closer look is no step of its own.
	same := e.Refine && len(e.Clicks) == p.Step().Clicks
	step.Corrected, step.Clicks, step.Refines = true, len(e.Clicks), e.Refine && (!same || p.Step().Refines)
	return state, s.push(ctx, p, step, same, state)
}
