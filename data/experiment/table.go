package experiment

import (
	"context"
	"slices"
	"sync"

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

// NewTable scores the baselines and each rule for K on the class that the thesis's method splits. The
// segmenters have the same classes, and the first gives the foreground of the connected components.
func NewTable(ctx context.Context, segmenters []pipeline.Segmenter, examples scene.Examples, advance func()) (Table, error) {
	classes := segmenters[0].Model.Classes
	subject := model.Subject(classes)
	if subject < 0 {
		return Table{}, fault.Malformed.Errorf("the model has no class with instances")
	}
	var mu sync.Mutex
	var predictors []Predictor
	var scores []*metrics.Accumulator
	err := Each(ctx, examples, func(ctx context.Context, _ int, e *scene.Example) error {
		if e.Truth.Owners.Pix == nil {
			return fault.Malformed.Errorf("%s has no instance labels", e.Name)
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
		defer advance()
		return t.run(ctx, segmenters)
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
	score        func(Predictor, *scene.Segmentation)
}

func (t *trial) run(ctx context.Context, segmenters []pipeline.Segmenter) error {
	cars := scene.NewMap[uint16](t.Truth.Owners.W, t.Truth.Owners.H)
	for i, owner := range t.Truth.Owners.Pix {
		if owner > 0 && t.Truth.Objects[owner-1].Class == t.subject && !t.Truth.Objects[owner-1].Crowd {
			cars.Pix[i] = owner
		}
	}
	for _, factor := range []int{2, 4, 8, 16} {
		t.score(Predictor{"truth", factor, ofTruth, ""}, t.instances(cars.Majority(factor), factor))
	}
	for i, s := range segmenters {
		a, err := s.Analyse(ctx, t.Photo)
		if err != nil {
			return err
		}
		labels, err := a.Labels(ctx, a.Kernels())
		if err != nil {
			return err
		}
		if i == 0 {
			full := labels.Resize(cars.W, cars.H)
			for _, factor := range []int{1, 16} {
				t.score(Predictor{"connected components", factor, ofModel, ""}, t.instances(full.Majority(factor).Components(uint8(t.subject)), factor))
			}
		}
		t.cuts(a, labels)
		a.Release()
	}
	return nil
}

// cuts scores a model under each rule for K, and with the true pixels of the class.
func (t *trial) cuts(a *pipeline.Analysis, labels scene.LabelMap) {
	cut, name, rule := a.Cut(labels), string(a.Card.Preset)+" cut", "eigenvalues"
	score := func(p Predictor, s *scene.Segmentation) { t.score(p, pipeline.Enlarge(s, a.Photo, t.Photo)) }
	k := 0
	for _, object := range t.Truth.Objects {
		if !object.Crowd && object.Class >= 0 && (object.Class == t.subject || a.Card.Preset != model.Thesis) {
			k++
		}
	}
	if boxes, ok := cut.Spectrum.(*ncut.BoxSpectrum); ok {
		score(Predictor{"default boxes, greedy", 0, ofModel, ""}, cut.Instances(boxes.Greedy()))
	} else {
		rule = "rank"
	}
	score(Predictor{name, 0, ofModel, ofTruth}, cut.Instances(cut.Cut(k)))
	score(Predictor{name, 0, ofModel, rule}, cut.Segmentation(0))
	known := scene.LabelMap{W: labels.W, H: labels.H, Pix: slices.Clone(labels.Pix)}
	for i, label := range t.Truth.Labels.Resize(labels.W, labels.H).Pix {
		if int(label) < len(t.classes) {
			known.Pix[i] = label
		}
	}
	score(Predictor{name, 0, ofTruth, rule}, a.Cut(known).Segmentation(0))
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
