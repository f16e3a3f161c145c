package edit

import (
	"image"
	"slices"

	"streetcut/pipeline"
	"streetcut/pipeline/scene"
)

// corrected reports, by id, which instances have a corrected pixel, and counts them.
func (s *State) corrected() (byID []bool, count int) {
	byID = make([]bool, s.LastID()+1)
	s.Owners.EachRun(func(run image.Rectangle, owner uint16) {
		marks := s.Marks.Row(run.Min.Y)[run.Min.X:run.Max.X]
		if owner > 0 && !byID[owner] && (marks[0] != ByModel || scene.RunLength(marks) < len(marks)) {
			byID[owner], count = true, count+1
		}
	})
	return byID, count
}

// Uncorrected returns the labelling that is cut again: Base, with Void on all that a person has corrected.
func (s *State) Uncorrected() scene.LabelMap {
	rest := s.Base.Clone()
	corrected, _ := s.corrected()
	for i, mark := range s.Marks.Pix {
		if mark != ByModel || corrected[s.Owners.Pix[i]] {
			rest.Pix[i] = scene.Void
		}
	}
	return rest
}

// Spectrum is what a new K chooses from.
type Spectrum struct {
	Eigenvalues []float64 `json:"eigenvalues"`
	K           int       `json:"k"`         // that they show
	Corrected   int       `json:"corrected"` // instances, which stay for any K
}

// Spectrum returns that of the whole photo, given the cut of Uncorrected. Each corrected instance is a
// component of its own, and so adds the eigenvalue 1.
func (s *State) Spectrum(rest *pipeline.Cut) Spectrum {
	_, count := s.corrected()
	return Spectrum{append(slices.Repeat([]float64{1}, count), rest.Eigenvalues()...), count + rest.K(), count}
}

// Recut keeps the corrected instances, and rounds the cut of Uncorrected so that there are k in all,
// none of them hidden, or as many as its spectrum shows if k is 0. An object that s has lost since an earlier state, if
// that is not nil, gets its id back.
func (s *State) Recut(rest *pipeline.Cut, k int, earlier *State) *State {
	parts := rest.K()
	_, count := s.corrected()
	if k > 0 {
		parts = max(k-count, 0)
	}
	next, found := s.draft(), rest.Instances(rest.Cut(parts))
	next.MinScore = rest.MinScore(k)
	ids, lost := make([]uint16, found.LastID()+1), make([]uint16, len(found.Instances))
	if earlier != nil {
		lost = earlier.predecessors(found)
	}
	for i, old := range s.predecessors(found) {
		instance := found.Instances[i]
		if old == 0 && lost[i] > 0 && s.Instance(int(lost[i])) == nil {
			old, next.Instances = lost[i], append(next.Instances, scene.Instance{ID: int(lost[i])})
		}
		if old == 0 {
			ids[instance.ID] = next.add(instance.Class, instance.Score)
			continue
		}
		same := next.Instance(int(old))
		ids[instance.ID], same.Class, same.Score = old, instance.Class, instance.Score
	}
	for i, label := range found.Labels.Pix {
		if label != scene.Void {
			next.Labels.Pix[i], next.Owners.Pix[i] = label, ids[found.Owners.Pix[i]]
		}
	}
	return next.settle()
}

// predecessors returns, for each instance that was found, the id of the one that it is the same object
// as, or 0. The two have classes of one group and an IoU above ½, which makes the match unique.
func (s *State) predecessors(found *scene.Segmentation) []uint16 {
	ids := make([]uint16, len(found.Instances))
	for i, instance := range found.Instances {
		shared := map[uint16]int{}
		for y := instance.Box.Min.Y; y < instance.Box.Max.Y; y++ {
			for x := instance.Box.Min.X; x < instance.Box.Max.X; x++ {
				if int(found.Owners.Row(y)[x]) == instance.ID {
					shared[s.Owners.Row(y)[x]]++
				}
			}
		}
		for id, both := range shared {
			old := s.Instance(int(id))
			if old != nil && 3*both > old.Area+instance.Area && s.Classes[old.Class].Group == s.Classes[instance.Class].Group {
				ids[i] = id
			}
		}
	}
	return ids
}

// Relabel gives all that is not corrected the classes of another labelling, and cuts it.
func (s *State) Relabel(a *pipeline.Analysis, labels scene.LabelMap) (*State, error) {
	next := s.draft()
	for i, label := range s.Uncorrected().Pix {
		if label != scene.Void {
			next.Base.Pix[i] = labels.Pix[i]
		}
	}
	rest, err := a.Cut(next.Uncorrected())
	if err != nil {
		return nil, err
	}
	next = next.Recut(rest, 0, nil)
	next.MinScore = s.MinScore
	return next, nil
}
