package metrics

// panoptic counts one class's segments: its instances, or all its pixels in a photo if it has none.
type panoptic struct {
	right, found, truths int
	overlap              int64 // the right ones' summed IoU, in units that make the sum the same in any order
}

const overlapUnit = 1 << 32

func (p *panoptic) add(iou float64) {
	p.found++
	if iou > threshold(0) {
		p.right, p.overlap = p.right+1, p.overlap+int64(iou*overlapUnit)
	}
}

func (p *panoptic) merge(q panoptic) {
	*p = panoptic{p.right + q.right, p.found + q.found, p.truths + q.truths, p.overlap + q.overlap}
}

// matchSegments counts those of a single photo.
func (a *Accumulator) matchSegments(minScore float64) []panoptic {
	all := make([]panoptic, len(a.classes))
	for class, c := range a.classes {
		p := &all[class]
		if c.HasInstances() && a.matches != nil {
			p.truths = a.matches[class].instances
			for _, d := range a.matches[class].detections {
				if _, judged := d.verdict(threshold(0)); judged && d.score >= minScore {
					p.add(d.iou)
				}
			}
		} else if union := a.pixels.union[class]; !c.HasInstances() && union > 0 {
			both, truth := a.pixels.intersection[class], a.pixels.truth[class]
			p.truths = int(min(truth, 1))
			if both > 0 || union > truth {
				p.add(float64(both) / float64(union))
			}
		}
	}
	return all
}

// scorePanoptic fills in PQ = Σ IoU/(TP + FP/2 + FN/2) (Kirillov et al.), and for instances F1 and the count's error.
// A class with no truth has none.
func (a *Accumulator) scorePanoptic(s *Scores) {
	s.PQ, s.F1, s.CountError = map[string]float64{}, map[string]float64{}, map[string]float64{}
	for class, p := range a.panoptic {
		if p.truths == 0 {
			continue
		}
		name, segments := a.classes[class].Name, float64(p.found+p.truths)/2
		s.PQ[name] = float64(p.overlap) / overlapUnit / segments
		s.MPQ += s.PQ[name]
		if a.classes[class].HasInstances() {
			s.F1[name], s.CountError[name] = float64(p.right)/segments, float64(p.found-p.truths)/float64(p.truths)
		}
	}
	s.MPQ /= float64(max(len(s.PQ), 1))
}
