package train

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/tensorfile"
)

// Settings are a run's choices. A zero field takes its default.
type Settings struct {
	Steps     int       `json:"steps"` // of one view each
	Seed      uint64    `json:"seed"`
	Optimiser nn.Method `json:"optimiser"`
	Rate      float64   `json:"rate"`  // the learning rate at its peak
	Views     int       `json:"views"` // augmented views whose features are cached
}

// The defaults and limits of Settings.
const (
	DefaultSteps = 4000
	MaxSteps     = 10_000_000
	MaxViews     = 1_000_000
)

// WithDefaults fills in the zero fields, and returns an error for one that is out of range.
func (s Settings) WithDefaults() (Settings, error) {
	s.Steps, s.Optimiser = cmp.Or(s.Steps, DefaultSteps), cmp.Or(s.Optimiser, nn.Muon)
	rate, known := map[nn.Method]float64{nn.Muon: 1e-3, nn.AdamW: 1e-3, nn.Momentum: 1e-2}[s.Optimiser]
	s.Rate = cmp.Or(s.Rate, rate)
	switch {
	case !known:
		return s, fmt.Errorf("the optimiser is %q; it must be %s, %s or %s", s.Optimiser, nn.Muon, nn.AdamW, nn.Momentum)
	case s.Steps < 1 || s.Steps > MaxSteps:
		return s, fmt.Errorf("a run has 1 to %d steps, not %d", MaxSteps, s.Steps)
	case s.Views < 0 || s.Views > MaxViews:
		return s, fmt.Errorf("a run has up to %d views, not %d", MaxViews, s.Views)
	case !(s.Rate > 0) || math.IsInf(s.Rate, 0):
		return s, fmt.Errorf("the learning rate is %g; it must be above 0", s.Rate)
	}
	return s, nil
}

// State is all that a run needs to go on. Its random numbers and its place in the data follow from
// the seed and the step.
type State struct {
	Settings
	Step         int       `json:"step"`    // how many are done
	Seconds      float64   `json:"seconds"` // spent on them
	ClassWeights []float32 `json:"classWeights"`
	Validated    int       `json:"validated"` // the step of the latest validation
	BestScore    float64   `json:"bestScore"`
	// Origin is for the caller to note what the run is of, and to know its checkpoint by.
	Origin string `json:"origin,omitempty"`
	// Model has the weights as the optimiser left them. Result is the model to use.
	Model *model.Model `json:"-"`
	// Part is the place of Model in a stack, whose other parts stay as they are.
	Part int `json:"part,omitempty"`

	parts     []*model.Model
	optimiser *nn.Optimiser
}

const weightDecay, gradientClip = 0.1, 4

// NewState starts a run from a model, which it takes over.
func NewState(settings Settings, m *model.Model) (*State, error) {
	return NewStateInStack(settings, []*model.Model{m}, 0)
}

// NewStateInStack is NewState for one of the parts that model.Extend returns.
func NewStateInStack(settings Settings, parts []*model.Model, trained int) (*State, error) {
	m := parts[trained]
	settings.Optimiser = cmp.Or(settings.Optimiser, m.Architecture().Optimiser)
	settings, err := settings.WithDefaults()
	decay := weightDecay
	if settings.Optimiser == nn.Momentum {
		decay = 5e-4
	}
	return &State{Settings: settings, Model: m, Part: trained, parts: parts, optimiser: nn.NewOptimiser(settings.Optimiser, m.Params, decay, gradientClip)}, err
}

// Result returns the whole model, with the trained weights averaged over the latest steps.
func (s *State) Result() *model.Model { return s.stacked(s.averaged()) }

// stacked returns the whole model with other weights in place of the trained ones.
func (s *State) stacked(trained *model.Model) *model.Model {
	parts := slices.Clone(s.parts)
	parts[s.Part] = trained
	m, err := model.Stack(parts...)
	if err != nil {
		panic(err) // they came from a stack
	}
	return m
}

func (s *State) averaged() *model.Model {
	m := s.Model.Clone()
	for i, p := range m.Params {
		copy(p.Data, s.optimiser.Moments[s.Model.Params[i]].Average)
	}
	m.Architecture().Finish(&m.Card)
	return m
}

func (s *State) moments() (tensors []tensorfile.Tensor) {
	for _, p := range s.Model.Params {
		m := s.optimiser.Moments[p]
		for name, data := range map[string][]float32{"first": m.First, "second": m.Second, "average": m.Average} {
			tensors = append(tensors, tensorfile.Tensor{Name: "optimiser." + name + "." + p.Name, Shape: p.Shape, Data: data})
		}
	}
	return tensors
}

// Write saves a checkpoint. Call it from the observer, or after Run has returned.
// Weights that are not finite give nn.ErrNotFinite, so that they never replace good ones.
func (s *State) Write(w io.Writer) error {
	for _, p := range s.Model.Params {
		if slices.ContainsFunc(p.Data, overflown) {
			return nn.ErrNotFinite
		}
	}
	return s.stacked(s.Model).WriteWith(w, s, s.moments())
}

func overflown[T float32 | float64](x T) bool { return !(math.Abs(float64(x)) <= math.MaxFloat32) }

// ReadState loads a checkpoint.
func ReadState(data []byte) (*State, error) {
	var saved State
	m, file, err := model.ReadWith(data, &saved)
	if err != nil {
		return nil, err
	}
	if saved.Steps == 0 || saved.Part < 0 || saved.Part >= len(m.Parts()) {
		return nil, errors.New("the file is a model, not a checkpoint")
	}
	fresh, err := NewStateInStack(saved.Settings, m.Parts(), saved.Part)
	if err != nil {
		return nil, err
	}
	saved.Model, saved.parts, saved.optimiser = fresh.Model, fresh.parts, fresh.optimiser
	for _, t := range saved.moments() {
		copy(t.Data, file.Tensor(t.Name, t.Shape...))
	}
	return &saved, file.Err
}

// stage returns how many steps of the present stage are done, and how many it has.
func (s *State) stage() (done, steps float64) {
	first, end := 0, s.Steps
	if staged, ok := s.Model.Network.(model.Staged); ok {
		if split := staged.ContextSteps(s.Steps); s.Step < split {
			end = split
		} else {
			first = split
		}
	}
	return float64(s.Step - first), float64(end - first)
}

// rate returns the learning rate of the next step: in each stage a warm-up, and then half a cosine down to 1%.
func (s *State) rate() float64 {
	done, steps := s.stage()
	warm := min(1, (done+1)/min(300, steps/20))
	return s.Rate * warm * (0.505 + 0.495*math.Cos(math.Pi*done/steps))
}

// follow returns the share of the next step in the average, which then covers the last 3% of the steps.
func (s *State) follow() float64 { return min(1, 30/float64(s.Step+1)) }
