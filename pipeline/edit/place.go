package edit

import (
	"context"
	"image"
	"slices"

	"streetcut/pipeline"
	"streetcut/pipeline/sam"
	"streetcut/pipeline/scene"
)

// covered is the share of an instance that a mask must take for the rest of it to be no object.
const covered = 0.75

// Place gives a class to the pixels of a mask, which become a new instance if the class has instances.
//
// An instance that the mask covers stays on top of it if it is a smaller thing of its own, such as a person
// in a bus, or anything that has been corrected. Otherwise it is the same object, or a piece of it, and goes.
// A class without instances never takes a corrected instance.
func (s *State) Place(mask sam.Field, class int, unary *scene.Scores) (*State, error) {
	shared, area := make([]int, s.LastID()+1), 0
	inside := split(mask.Inside(s.Labels.W), s.Owners)
	for _, span := range inside {
		shared[s.Owners.Pix[span.From]] += span.To - span.From
		area += span.To - span.From
	}
	if area == 0 {
		return nil, impossible("nothing was found there; click nearer the middle of the object, or drag a box around it")
	}
	corrected, _ := s.corrected()
	onTop := make([]bool, len(shared))
	var replaced []int
	for _, old := range s.Instances {
		switch {
		case corrected[old.ID] && !s.Classes[class].HasInstances():
			onTop[old.ID] = true
		case float64(shared[old.ID]) < covered*float64(old.Area):
		case 2*old.Area < area && (corrected[old.ID] || s.Classes[old.Class].Group != s.Classes[class].Group):
			onTop[old.ID] = true
		default:
			replaced = append(replaced, old.ID)
		}
	}
	next, target := s.draft(), segment{class: uint8(class)}
	if s.Classes[class].HasInstances() {
		target.owner = next.add(class, 1)
	}
	for _, span := range s.withoutSpots(inside, area, class) {
		if from, to := span.From, span.To; !onTop[s.Owners.Pix[from]] {
			scene.Fill(next.Labels.Pix[from:to], target.class)
			scene.Fill(next.Base.Pix[from:to], target.class)
			scene.Fill(next.Owners.Pix[from:to], target.owner)
			scene.Fill(next.Marks.Pix[from:to], ByClick)
		}
	}
	s.eachPixel(replaced, func(i int) {
		if next.Owners.Pix[i] == s.Owners.Pix[i] {
			next.correct(i, s.beneath(unary, i))
		}
	})
	return next.settle(), nil
}

// split cuts spans wherever a map's value changes.
func split[T uint8 | uint16](spans []sam.Span, by scene.Map[T]) (parts []sam.Span) {
	for _, span := range spans {
		for from := span.From; from < span.To; from = parts[len(parts)-1].To {
			parts = append(parts, sam.Span{From: from, To: from + scene.RunLength(by.Pix[from:span.To])})
		}
	}
	return parts
}

// withoutSpots returns the spans of a mask, each of which has one owner, less the small pieces that it covers of other classes
// without instances that a person has drawn: the rust on a bollard.
func (s *State) withoutSpots(spans []sam.Span, area, class int) []sam.Span {
	spans = split(split(spans, s.Labels), s.Marks)
	var drawn [256]bool
	for _, span := range spans {
		if i := span.From; s.Marks.Pix[i] >= ByStroke && s.Owners.Pix[i] == 0 {
			drawn[s.Labels.Pix[i]] = true
		}
	}
	for label, other := range s.Classes {
		if !drawn[label] || label == class || other.Name == scene.Background {
			continue
		}
		pieces := s.Labels.Components(uint8(label))
		all, shared := map[uint16]int{}, map[uint16]int{}
		pieces.EachRun(func(run image.Rectangle, piece uint16) { all[piece] += run.Dx() })
		for _, span := range spans {
			shared[pieces.Pix[span.From]] += span.To - span.From
		}
		spans = slices.DeleteFunc(spans, func(span sam.Span) bool {
			piece := pieces.Pix[span.From]
			return piece > 0 && s.Marks.Pix[span.From] != ByModel && 2*all[piece] < area && float64(shared[piece]) >= covered*float64(all[piece])
		})
	}
	return spans
}

// What is added to Segment Anything's logit inside an instance's own mask, and outside it.
const agreeing, disagreeing = 1.5, -1

// Redraw replaces the mask of each instance that has not been corrected by what Segment Anything finds in
// its box. A pixel that several claim goes to the strongest. A score is multiplied by the new mask's own, and
// by the IoU of the two masks; for an instance that is shown, only the part above MinScore is, so that it stays shown.
func (s *State) Redraw(ctx context.Context, session *sam.Session, unary *scene.Scores) (*State, error) {
	corrected, _ := s.corrected()
	for _, instance := range s.Instances {
		corrected[instance.ID] = corrected[instance.ID] || s.Wraps(instance) // no one box holds it
	}
	old := slices.DeleteFunc(slices.Clone(s.Instances), func(instance scene.Instance) bool { return corrected[instance.ID] })
	contest, scores := sam.NewContest(s.Labels.Size()), make([]float64, len(old))
	for n, instance := range old {
		found, err := session.Redraw(ctx, s.Owners, instance)
		if err != nil {
			return nil, err
		}
		mask := found.Field(s.Labels.Size(), -agreeing)
		for y := mask.Min.Y; y < mask.Max.Y; y++ {
			logits := mask.Row(y)
			for x, owner := range s.Owners.Row(y)[mask.Min.X:mask.Max.X] {
				if int(owner) == instance.ID {
					logits[x] += agreeing
				} else {
					logits[x] += disagreeing
				}
			}
		}
		contest.Enter(mask, mask.Rectangle, uint16(n+1))
		scores[n] = mask.Score
	}
	next, shared := s.draft(), make([]int, len(old))
	for i, winner := range contest.Owners.Pix {
		owner := s.Owners.Pix[i]
		if winner == 0 && owner == 0 || s.Marks.Pix[i] != ByModel || corrected[owner] {
			continue
		}
		var to segment
		if winner == 0 {
			to = s.beneath(unary, i)
		} else {
			to = segment{uint8(old[winner-1].Class), uint16(old[winner-1].ID)}
		}
		if to.owner == owner {
			shared[winner-1]++
			continue
		}
		next.Labels.Pix[i], next.Base.Pix[i], next.Owners.Pix[i] = to.class, to.class, to.owner
	}
	next.Measure()
	for n, before := range old {
		after := next.Instance(before.ID)
		least := s.MinScore
		if before.Score < least {
			least = 0
		}
		iou := float64(shared[n]) / float64(max(1, before.Area+after.Area-shared[n]))
		after.Score = max(1e-6, least+(before.Score-least)*scores[n]*iou)
	}
	return next.settle(), nil
}

// Renumbered returns an uncorrected state with its instances numbered by falling score, as a cut's are.
func (s *State) Renumbered() *State {
	scores := make([]float64, s.LastID())
	for _, instance := range s.Instances {
		scores[instance.ID-1] = instance.Score
	}
	next := New(s.Base, pipeline.Collect(s.Classes, s.Labels, s.Owners.Clone(), scores))
	next.MinScore, next.Projection = s.MinScore, s.Projection
	return next
}
