package sam

import (
	"cmp"
	"context"
	"image"
	"slices"

	"streetcut/pipeline/scene"
)

// Boxes returns the photo's map of the objects in boxes, with i+1 on that of boxes[i]. None leaves its box.
func (s *Session) Boxes(ctx context.Context, boxes []image.Rectangle) (scene.InstanceMap, error) {
	contest := NewContest(s.photo.Rect.Size())
	for i, box := range boxes {
		mask, err := s.Outline(ctx, Prompt{Box: box})
		if err != nil {
			return contest.Owners, err
		}
		contest.Enter(mask.Field(s.photo.Rect.Size(), 0), box, uint16(i+1))
	}
	return contest.Owners, nil
}

// A model is right about most of a large instance, while a box alone may be read as a part of it, such as a
// hat without the face. So if no answer is this alike, the network is shown the model's mask too.
const (
	largeCells = 100 * cellsPerToken
	alike      = 0.8
	shownLogit = 4
)

// Redraw returns the object that is most like an instance of a map that covers the photo.
func (s *Session) Redraw(ctx context.Context, owners scene.InstanceMap, instance scene.Instance) (*Mask, error) {
	size := s.photo.Rect.Size()
	p := Prompt{Box: scene.ScaleBox(instance.Box, owners.Size(), size)}
	e, _, err := s.embeddingFor(ctx, p.Box, false)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	own, area := &Mask{view: e.view, logits: slices.Repeat([]float32{-shownLogit}, e.rows*e.cols*cellsPerToken)}, 0
	cells := own.cells()
	for y := range cells.Y {
		for x := range cells.X {
			if pixel := own.centre(x, y); int(owners.Row(pixel.Y * owners.H / size.Y)[pixel.X*owners.W/size.X]) == instance.ID {
				own.logits[own.cell(x, y)], area = shownLogit, area+1
			}
		}
	}
	best := func(earlier *Mask) *Mask {
		all := s.network.decode(e, p, earlier)
		return ranked(all[:], func(m *Mask) float64 { return m.overlap(own) })[0]
	}
	mask := best(nil)
	if overlap := mask.overlap(own); overlap < alike && area > largeCells {
		mask = best(own)
		mask.Score *= overlap
	}
	mask.photo = size
	mask.tidy(nil)
	return mask, nil
}
