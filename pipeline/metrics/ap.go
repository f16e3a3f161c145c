package metrics

import (
	"cmp"
	"slices"
)

// Thresholds is the number of IoU thresholds that AP averages over: 0.50, 0.55 … 0.95.
const Thresholds = 10

func threshold(i int) float64 { return float64(10+i) / 20 }

// Point is the precision and recall of the predictions that have at least a score.
type Point struct {
	Score     float64 `json:"score"`
	Recall    float64 `json:"recall"`
	Precision float64 `json:"precision"`
}

// Curve is a precision-recall curve. It starts at recall 0 and precision 1, and has one more point
// for each distinct score, in falling order.
type Curve struct {
	Threshold float64 `json:"threshold"` // a match needs an IoU above it
	Points    []Point `json:"points"`
}

// AP is the area under the curve, Σ pᵢ(rᵢ₊₁ − rᵢ₋₁)/2, with no precision envelope.
func (c Curve) AP() float64 {
	area := 0.0
	for i, p := range c.Points[1:] {
		area += (p.Recall - c.Points[i].Recall) * (p.Precision + c.Points[i].Precision) / 2
	}
	return area
}

// curves returns the class's curve at each threshold. It needs at least one true instance.
func (m matches) curves() []Curve {
	ranked := slices.SortedFunc(slices.Values(m.detections), func(a, b detection) int { return cmp.Compare(b.score, a.score) })
	curves := make([]Curve, Thresholds)
	for i := range curves {
		c := Curve{Threshold: threshold(i), Points: []Point{{Score: 1, Precision: 1}}}
		hits, kept := 0, 0
		for _, d := range ranked {
			matched, judged := d.verdict(c.Threshold)
			if !judged {
				continue
			}
			kept++
			if matched {
				hits++
			}
			if last := len(c.Points) - 1; last > 0 && c.Points[last].Score == d.score {
				c.Points = c.Points[:last]
			}
			c.Points = append(c.Points, Point{d.score, float64(hits) / float64(m.instances), float64(hits) / float64(kept)})
		}
		curves[i] = c
	}
	return curves
}
