package sam

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"sync"
)

// The sizes of views. More tokens gave no better masks on COCO and KITTI.
const (
	wholeTokens = 56 * 42    // about 600,000 pixels
	cropSide    = 2 * window // in tokens
	// A crop is so many times as wide as its object, and at least so many of the photo's pixels.
	surroundings, leastCrop = 8, 192
	// A view will do for an object if its resolution is within these factors of such a crop's.
	coarsest, finest = 0.7, 3
	keptCrops        = 12
)

// SessionBytes is the most memory that a session's embeddings take.
const SessionBytes = 4 * channels * (trainedGrid*trainedGrid + keptCrops*cropSide*cropSide)

// Session answers prompts on one photo. It is safe for concurrent use.
type Session struct {
	network *Network
	photo   *image.RGBA

	mu    sync.Mutex
	whole *embedding
	crops []*embedding // the latest first
}

// Open returns a session, which has not run the encoder yet.
func (n *Network) Open(photo *image.RGBA) *Session { return &Session{network: n, photo: photo} }

// Prepare embeds the whole photo now, so that the first prompt is quick.
func (s *Session) Prepare(ctx context.Context) error {
	_, _, err := s.embeddingFor(ctx, s.photo.Rect, false)
	return err
}

// Outline returns the object that a prompt points at.
func (s *Session) Outline(ctx context.Context, p Prompt) (*Mask, error) {
	if err := cmp.Or(p.Check(s.photo.Rect.Size()), ctx.Err()); err != nil {
		return nil, err
	}
	p.Box = p.Box.Intersect(s.photo.Rect)
	pointed := p.Box
	for _, click := range p.Clicks {
		pointed = pointed.Union(image.Rectangle{click.Point, click.Add(image.Pt(1, 1))})
	}
	guess := pointed
	if p.Box.Empty() {
		guess = guess.Inset(-cmp.Or(p.Seen, surroundings*longest(s.photo.Rect)) / surroundings / 2)
	}
	mask, err := s.answer(ctx, p, guess, nil)
	if err != nil || !p.Box.Empty() {
		return mask, err
	}
	// Only now is the size of a clicked object known.
	if s.isCutOff(mask) {
		if mask, err = s.answer(ctx, p, s.photo.Rect, nil); err != nil {
			return nil, err
		}
	}
	closer, err := s.answer(ctx, p, mask.Bounds(0).Union(pointed), mask)
	if err != nil || s.isCutOff(closer) || closer.Bounds(0).Empty() {
		return mask, err
	}
	return closer, nil
}

// answer decodes a prompt on a view that suits an object in a box. If that shows no more than the one of
// an earlier mask, it returns that mask, and otherwise the reading that is most like it.
func (s *Session) answer(ctx context.Context, p Prompt, object image.Rectangle, earlier *Mask) (*Mask, error) {
	e, rough, err := s.embeddingFor(ctx, object, p.Quick)
	if err != nil {
		return nil, err
	}
	mask := earlier
	if earlier == nil || e.resolution() > earlier.resolution() {
		mask = s.network.answer(e, p, earlier)
		mask.photo = s.photo.Rect.Size()
		mask.tidy(p.Clicks)
	}
	mask.Rough = mask.Rough || rough
	return mask, nil
}

// isCutOff reports whether a mask reaches an edge of its view that is not the photo's.
func (s *Session) isCutOff(m *Mask) bool {
	return !m.Bounds(0).Inset(-1).Intersect(s.photo.Rect).In(m.part)
}

func longest(box image.Rectangle) int { return max(box.Dx(), box.Dy()) }

// resolution returns the tokens that a pixel of the photo takes.
func (v view) resolution() float64 { return float64(max(v.rows, v.cols)) / float64(longest(v.part)) }

func newView(part image.Rectangle, resolution float64) view {
	tokens := func(pixels int) int { return max(1, int(math.Round(resolution*float64(pixels)))) }
	return view{part, tokens(part.Dy()), tokens(part.Dx())}
}

func (s *Session) wholeView() view {
	all := s.photo.Rect
	return newView(all, min(math.Sqrt(wholeTokens/float64(all.Dx()*all.Dy())), trainedGrid/float64(longest(all))))
}

// cropAround returns the view for an object, moved to lie within the photo.
func (s *Session) cropAround(object image.Rectangle) view {
	side, size := max(surroundings*longest(object), leastCrop), s.photo.Rect.Size()
	corner := object.Min.Add(object.Max).Sub(image.Pt(side, side)).Div(2)
	corner = image.Pt(max(0, min(corner.X, size.X-side)), max(0, min(corner.Y, size.Y-side)))
	return newView(image.Rectangle{corner, corner.Add(image.Pt(side, side))}.Intersect(s.photo.Rect), cropSide/float64(side))
}

// embeddingFor returns one that shows an object well enough, and makes it if need be. With quick it makes
// no crop, and reports when the whole photo's has to stand in for one.
func (s *Session) embeddingFor(ctx context.Context, object image.Rectangle, quick bool) (_ *embedding, rough bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	whole, crop := s.wholeView(), s.cropAround(object)
	if rough = whole.resolution() < coarsest*crop.resolution(); rough {
		needed := object.Inset(-longest(object)).Intersect(s.photo.Rect)
		for _, e := range s.crops {
			if factor := e.resolution() / crop.resolution(); needed.In(e.part) && factor >= coarsest && factor <= finest {
				return e, false, nil
			}
		}
	}
	if rough && !quick {
		e, err := s.network.embed(ctx, s.photo, crop)
		if err == nil {
			s.crops = slices.Insert(s.crops[:min(len(s.crops), keptCrops-1)], 0, e)
		}
		return e, false, err
	}
	if s.whole == nil {
		s.whole, err = s.network.embed(ctx, s.photo, whole)
	}
	return s.whole, rough, err
}
