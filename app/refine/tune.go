package refine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"streetcut/app/budget"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/filter"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

// Scored reads a photo's inputs and its ground truth.
type Scored func() (Inputs, scene.LabelMap, error)

// Tuned is the end of a search. The scores are means over the photos of their mean IoU.
type Tuned struct {
	Bilateral string  `json:"bilateral"`
	Spatial   string  `json:"spatial"`
	MIoU      float64 `json:"miou"`
	AtStart   float64 `json:"atStart"` // with the kernels that the search began at
	NoCRF     float64 `json:"noCRF"`
	Photos    int     `json:"photos"`
}

func (t Tuned) String() string {
	return fmt.Sprintf("--bilateral %s --spatial %s: mean IoU %.1f, a gain of %.1f over no CRF (%.1f) and of %.1f over the kernels it began with",
		t.Bilateral, t.Spatial, 100*t.MIoU, 100*(t.MIoU-t.NoCRF), 100*t.NoCRF, 100*(t.MIoU-t.AtStart))
}

// With returns the settings with the kernels that were found in place of those of the options.
func (s Settings) With(t Tuned) Settings {
	s.options.Bilateral, s.options.Spatial = t.Bilateral, t.Spatial
	return s
}

// mostTuned is how many photos a search looks at, spread evenly over those that it is given.
const mostTuned = 24

// noCRF stands for the labelling as it came.
var noCRF filter.Kernels

// factors are what each round of a search multiplies and divides each setting by.
var factors = []float64{2, 2, 1.4}

// Tune searches for the kernels with the best mean IoU, from those of the settings. It reads each photo
// again for each pass, so it holds only one at a time. progress is called the total of times that it is told.
func Tune(ctx context.Context, b *budget.Budget, photos []Scored, s Settings, progress func(total int)) (Tuned, error) {
	search := search{budget: b, settings: s, scores: map[filter.Kernels]float64{}, progress: progress}
	search.settings.Method.Marginals = false
	for i := range min(len(photos), mostTuned) {
		search.photos = append(search.photos, photos[i*len(photos)/min(len(photos), mostTuned)])
	}
	off := s.Kernels
	off.Bilateral.Weight, off.Spatial.Weight = 0, 0
	best, tried := s.Kernels, []filter.Kernels{s.Kernels}
	for _, factor := range factors {
		tried = append(tried, neighbours(best, factor)...)
		if err := search.score(ctx, append([]filter.Kernels{noCRF, off}, tried...)); err != nil {
			return Tuned{}, err
		}
		tried = append(tried, search.together(best, factor))
		if err := search.score(ctx, tried); err != nil {
			return Tuned{}, err
		}
		best = search.best(tried)
	}
	best = search.best([]filter.Kernels{best, off})
	return Tuned{best.Bilateral.String(), best.Spatial.String(), search.scores[best], search.scores[s.Kernels], search.scores[noCRF], len(search.photos)}, nil
}

// settingsOf lists the numbers that a search changes.
func settingsOf(k *filter.Kernels) []*float64 {
	return []*float64{&k.Bilateral.Weight, &k.Bilateral.XY, &k.Bilateral.RGB, &k.Spatial.Weight, &k.Spatial.XY}
}

// moved multiplies one setting, to two digits. A weight of 0 goes up to 1.
func moved(k filter.Kernels, setting int, factor float64) filter.Kernels {
	value := settingsOf(&k)[setting]
	if *value == 0 {
		*value = math.Floor(factor) / factor
	}
	*value, _ = strconv.ParseFloat(fmt.Sprintf("%.2g", min(*value*factor, filter.MaxWeight)), 64)
	return k
}

func neighbours(k filter.Kernels, factor float64) (all []filter.Kernels) {
	for setting := range settingsOf(&k) {
		all = append(all, moved(k, setting, factor), moved(k, setting, 1/factor))
	}
	return all
}

type search struct {
	budget   *budget.Budget
	photos   []Scored
	settings Settings
	scores   map[filter.Kernels]float64
	progress func(total int)
}

// best returns the first of those with the highest score.
func (s *search) best(tried []filter.Kernels) filter.Kernels {
	return slices.MaxFunc(tried, func(a, b filter.Kernels) int { return cmp.Compare(s.scores[a], s.scores[b]) })
}

// together makes all the moves that gained on their own.
func (s *search) together(from filter.Kernels, factor float64) filter.Kernels {
	all := from
	for setting, value := range settingsOf(&all) {
		best := s.best([]filter.Kernels{from, moved(from, setting, factor), moved(from, setting, 1/factor)})
		*value = *settingsOf(&best)[setting]
	}
	return all
}

// score takes the kernels that have no score yet through all photos.
func (s *search) score(ctx context.Context, tried []filter.Kernels) error {
	var fresh []filter.Kernels
	for _, k := range tried {
		if _, known := s.scores[k]; !known {
			s.scores[k], fresh = 0, append(fresh, k)
		}
	}
	for _, read := range s.photos {
		in, truth, err := read()
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(truth.Pix, func(label uint8) bool { return label != scene.Void }) {
			return fault.Malformed.Errorf("a ground truth has nothing but pixels to ignore")
		}
		for _, k := range fresh {
			iou, err := s.try(ctx, in, truth, k)
			if err != nil {
				return err
			}
			s.scores[k] += iou / float64(len(s.photos))
		}
		s.progress(2 * len(factors) * len(s.photos))
	}
	return nil
}

// try scores 0 for kernels that are out of range or too narrow for the memory.
func (s *search) try(ctx context.Context, in Inputs, truth scene.LabelMap, k filter.Kernels) (float64, error) {
	settings := s.settings
	settings.Kernels, settings.NoSolver = k, k == noCRF
	if k == noCRF {
		settings.Kernels.Normalisation = filter.Symmetric
	} else if k.Check() != nil {
		return 0, nil
	}
	f, err := NewFilter(ctx, s.budget, in, settings)
	if fault.KindOf(err) == fault.TooLarge && k != s.settings.Kernels {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer f.Release()
	solved, err := Solve(ctx, s.budget, in, f, settings, nil)
	if err != nil {
		return 0, err
	}
	_, iou := metrics.IoU(solved.Labels, truth)
	return iou, nil
}
