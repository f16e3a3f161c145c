package templates

import (
	"fmt"

	"streetcut/app/datasets"
	"streetcut/app/labelling"
	"streetcut/app/photos"
)

// Work is where a photo stands among those of its data set.
type Work struct {
	Set     datasets.Dataset
	Entries labelling.Entries
	At      int
}

// NewWork finds a photo among the entries.
func NewWork(d datasets.Dataset, entries labelling.Entries, id string) Work {
	return Work{d, entries, max(entries.Index(id), 0)}
}

// workSetup is what the page's script needs: ids of photos, which are empty where there is none, and
// how many of the other photos are done.
type workSetup struct {
	Set        string `json:"set"`
	Previous   string `json:"previous"`
	Next       string `json:"next"`
	NextToDo   string `json:"nextToDo"`
	OthersDone int    `json:"othersDone"`
	Enough     int    `json:"enough"`
}

func (w Work) setup() workSetup {
	s := workSetup{Set: w.Set.ID, NextToDo: w.Entries.NextToDo(w.At), Enough: enoughToTrain}
	for i, e := range w.Entries {
		switch i {
		case w.At:
			continue
		case w.At - 1:
			s.Previous = e.ID
		case w.At + 1:
			s.Next = e.ID
		}
		if e.Progress == photos.Done {
			s.OthersDone++
		}
	}
	return s
}

// strip returns the entries around the photo.
func (w Work) strip() labelling.Entries {
	const reach = 100
	return w.Entries[max(0, w.At-reach):min(len(w.Entries), w.At+reach+1)]
}

func entryPicture(e labelling.Entry) string {
	if e.Progress == photos.Unlabelled {
		return "/api/v1/photos/" + e.ID + "/view/thumbnail.jpg"
	}
	return fmt.Sprintf("/api/v1/photos/%s/view/overlay.jpg?revision=%d", e.ID, e.Revision)
}

func classAPI(d datasets.Dataset, class datasets.Class) string {
	return fmt.Sprintf("%s/classes/%d", taskAPI(d.Task), class.ID)
}

// enoughToTrain is about how many photos make a first model worth its minutes.
const enoughToTrain = 10
