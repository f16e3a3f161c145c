package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"streetcut/pipeline/model"
	"streetcut/pipeline/train"
)

// stages shows one bar after another.
type stages struct {
	invocation *invocation
	title      string
	bar        *progress
}

// of returns the bar of a stage, and ends the one before it.
func (s *stages) of(title string, options ...progressbar.Option) *progress {
	if title != s.title {
		s.close()
		s.title, s.bar = title, s.invocation.progress(title, options...)
	}
	return s.bar
}

func (s *stages) close() {
	if s.bar != nil {
		s.bar.close()
	}
}

// trainingBars show the figures that a run's page has.
type trainingBars struct {
	stages
	steps  int
	losses model.Losses // the latest, whose terms are too many for a bar's line
}

func (s *trainingBars) show(event train.Event) {
	// The bar's own estimate would count the steps before a checkpoint as taken in no time.
	training := func() *progress { return s.of("Training", progressbar.OptionSetPredictTime(false)) }
	switch e := event.(type) {
	case train.Caching:
		s.of("Caching features").show(int64(e.Done), int64(e.Total))
	case train.Tuning:
		s.of("Choosing the CRF's settings").show(int64(e.Done), int64(e.Total))
	case train.Progress:
		left := time.Duration(float64(s.steps-e.Step)*e.Seconds/float64(e.Step)) * time.Second
		training().with(int64(s.steps), func(bar *progressbar.ProgressBar) {
			bar.Describe(fmt.Sprintf("loss %.3f, rate %.1e, %.1f images/s, %v left", e.Losses.Total(), e.Rate, e.StepsPerSecond, left))
			_ = bar.Set(e.Step)
		})
		s.losses = e.Losses
	case train.Validation:
		ap, ap50 := meanAPs(e.Scores)
		training().note("step %d: %svalidation loss %.3f, mIoU %.1f, AP %s, AP50 %s", e.Step, terms(s.losses), e.Losses.Total(), 100*e.Scores.MIoU, ap, ap50)
	}
}

func terms(losses model.Losses) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(losses)) {
		fmt.Fprintf(&text, "%s loss %.3f, ", name, losses[name])
	}
	return text.String()
}
