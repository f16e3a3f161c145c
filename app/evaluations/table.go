package evaluations

import (
	"context"
	"slices"
	"sync"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/pipeline"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/scene"
)

// Predictor names a row of the thesis's Table 4.1.
type Predictor struct {
	Name       string `json:"predictor"`
	Factor     int    `json:"factor,omitempty"` // of downsampling
	Foreground string `json:"foreground"`       // where the class's pixels come from
	K          string `json:"k,omitempty"`
}

// Row is a predictor's score on the table's class.
type Row struct {
	Predictor
	AP   float64 `json:"ap"`
	AP50 float64 `json:"ap50"`
}

// Table is Table 4.1 for a data set.
type Table struct {
	Class string `json:"class"`
	Rows  []Row  `json:"rows"`
}

const ofTruth, ofModel = "truth", "model"

// Table scores the baselines and each rule for K on the class that the thesis's method splits. The
// street model gets rows too, if it has the same backbone, and the model is the thesis's with its first classes.
func (s Scoring) Table(ctx context.Context, advance func()) (Table, error) {
	classes, models := s.model.Classes, []*model.Model{s.model}
	street, err := model.Street()
	if err == nil && s.model.Preset == model.Thesis && street.StartsWith(classes) && s.engine.Ready(ctx, street, nil) == nil {
		models = append(models, street.First(len(classes)))
	}
	subject := model.Subject(classes)
	if subject < 0 {
		return Table{}, fault.Malformed.Errorf("the model has no class with instances")
	}
	var mu sync.Mutex
	var predictors []Predictor
	var scores []*metrics.Accumulator
	err = s.each(ctx, func(ctx context.Context, lease *budget.Lease, _ int, e *scene.Example) error {
		if e.Truth.Owners.Pix == nil {
			return fault.Malformed.Errorf("it has no instance labels")
		}
		t := trial{Example: e, classes: classes, subject: subject}
		t.score = func(p Predictor, result *scene.Segmentation) {
			mu.Lock()
			if t.row == len(predictors) {
				predictors, scores = append(predictors, p), append(scores, metrics.New(classes))
			}
			row := scores[t.row]
			mu.Unlock()
			row.Add(result, &e.Truth)
			t.row++
		}
		t.segment = func(m *model.Model) (*engine.Found, error) {
			return s.engine.Segment(ctx, lease, m, e.Photo, engine.Options{})
		}
		defer advance()
		return t.run(models)
	})
	table := Table{Class: classes[subject].Name}
	for i, p := range predictors {
		s := scores[i].Scores()
		table.Rows = append(table.Rows, Row{p, s.AP[table.Class], s.AP50[table.Class]})
	}
	return table, err
}

// trial makes every row's prediction for one photo.
type trial struct {
	*scene.Example
	classes      scene.Classes
	subject, row int
	segment      func(*model.Model) (*engine.Found, error)
	score        func(Predictor, *scene.Segmentation)
}

func (t *trial) run(models []*model.Model) error {
	cars := scene.NewMap[uint16](t.Truth.Owners.W, t.Truth.Owners.H)
	for i, owner := range t.Truth.Owners.Pix {
		if owner > 0 && t.Truth.Objects[owner-1].Class == t.subject && !t.Truth.Objects[owner-1].Crowd {
			cars.Pix[i] = owner
		}
	}
	for _, factor := range []int{2, 4, 8, 16} {
		t.score(Predictor{"truth", factor, ofTruth, ""}, t.instances(cars.Majority(factor), factor))
	}
	for i, m := range models {
		found, err := t.segment(m)
		if err != nil {
			return err
		}
		if i == 0 {
			full := found.Cut.Labels.Resize(cars.W, cars.H)
			for _, factor := range []int{1, 16} {
				t.score(Predictor{"connected components", factor, ofModel, ""}, t.instances(full.Majority(factor).Components(uint8(t.subject)), factor))
			}
		}
		if err := t.cuts(found.Analysis, found.Cut); err != nil {
			return err
		}
		found.Analysis.Release()
	}
	return nil
}

// cuts scores a model under each rule for K, and with the true pixels of the class.
func (t *trial) cuts(a *pipeline.Analysis, cut *pipeline.Cut) error {
	name, architecture := string(a.Card.Preset)+" cut", a.Card.Architecture()
	score := func(p Predictor, s *scene.Segmentation) { t.score(p, pipeline.Enlarge(s, a.Photo, t.Photo)) }
	k := 0
	for _, object := range t.Truth.Objects {
		if !object.Crowd && object.Class >= 0 && architecture.Cuts(t.classes, object.Class) {
			k++
		}
	}
	if boxes, ok := cut.Spectrum.(interface{ Greedy() *ncut.Assignment }); ok {
		score(Predictor{string(a.Card.Preset) + " boxes, greedy", 0, ofModel, ""}, cut.Instances(boxes.Greedy()))
	}
	score(Predictor{name, 0, ofModel, ofTruth}, cut.Instances(cut.Cut(k)))
	score(Predictor{name, 0, ofModel, architecture.RuleForK}, cut.Segmentation(0))
	known := cut.Labels.Clone()
	for i, label := range t.Truth.Labels.Resize(known.W, known.H).Pix {
		if int(label) < len(t.classes) {
			known.Pix[i] = label
		}
	}
	cut, err := a.Cut(known)
	if err == nil {
		score(Predictor{name, 0, ofTruth, architecture.RuleForK}, cut.Segmentation(0))
	}
	return err
}

// instances enlarges a map of the subject's parts by a factor. All get the same score, as in the thesis.
func (t *trial) instances(parts scene.InstanceMap, factor int) *scene.Segmentation {
	owners := scene.NewMap[uint16](t.Truth.Labels.W, t.Truth.Labels.H)
	for y := range owners.H {
		small := parts.Row(min(y/factor, parts.H-1))
		for x := range owners.W {
			owners.Pix[y*owners.W+x] = small[min(x/factor, parts.W-1)]
		}
	}
	labels := scene.LabelMap{W: owners.W, H: owners.H, Pix: slices.Repeat([]uint8{uint8(t.subject)}, len(owners.Pix))}
	return pipeline.Collect(t.classes, labels, owners, slices.Repeat([]float64{1}, int(slices.Max(parts.Pix))))
}
