package pipeline

import (
	"math"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/scene"
)

// tiny is the area in cells at which a mask's raw score is halved.
const tiny = 6

// scores rates each part, as the class of most of its cells is calibrated. It also returns what speaks for each.
func (c *Cut) scores(a *ncut.Assignment) ([]float64, []model.Evidence) {
	type sums struct {
		model.Evidence
		predicted, reached ncut.Box
		votes              [256]int32
	}
	parts := make([]sums, a.Parts)
	for i, part := range a.Owner {
		if part < 0 {
			continue
		}
		s, cell, fit := &parts[part], &a.Cells[i], a.Fit(i, part)
		s.Evidence[model.Size]++
		s.Evidence[model.RawScore] += float64(c.confidence[i] * cell.Quality * fit)
		s.Evidence[model.ClassChance] += float64(c.confidence[i])
		s.Evidence[model.Quality] += float64(cell.Quality)
		s.Evidence[model.Fit] += float64(fit)
		s.votes[c.classes[i]]++
		for side, reach := range ncut.CellBox(cell.X+cell.Shift, cell.Y) {
			s.predicted[side] += (cell.Box[side] - s.predicted[side]) / float32(s.Evidence[model.Size])
			if reach > s.reached[side] || s.Evidence[model.Size] == 1 {
				s.reached[side] = reach
			}
		}
	}
	scores, evidence := make([]float64, a.Parts), make([]model.Evidence, a.Parts)
	for part := range parts {
		s, e := &parts[part], &evidence[part]
		cells := max(s.Evidence[model.Size], 1)
		e[0], e[model.Size] = 1, math.Log(cells/c.cellsPerCell)
		if c.card.Architecture().RanksByShape {
			const whole = 0.7 // of its box that a car fills
			filled := min(1, cells/(whole*float64(max(1, s.reached.Area()))))
			s.Evidence[model.RawScore] *= filled * filled
		}
		e[model.RawScore] = model.Logit(s.Evidence[model.RawScore] / (cells + tiny*c.cellsPerCell))
		for _, mean := range []int{model.ClassChance, model.Quality, model.Fit} {
			e[mean] = model.Logit(s.Evidence[mean] / cells)
		}
		e[model.BoxFit] = model.Logit(min(max(float64(ncut.IoU(&s.predicted, &s.reached)), 0.05), 0.95))
		class := slices.Index(s.votes[:], slices.Max(s.votes[:]))
		scores[part] = c.card.CalibrationOf(class).Score(*e)
	}
	return scores, evidence
}

// Evidence returns what Segmentation(0) does, and what each instance's score was made of, by that score.
func (c *Cut) Evidence() (*scene.Segmentation, map[float64]model.Evidence) {
	assignment, byScore := c.Cut(c.K()), map[float64]model.Evidence{}
	scores, evidence := c.scores(assignment)
	for part, score := range scores {
		byScore[score] = evidence[part]
	}
	return c.instances(assignment, scores), byScore
}
