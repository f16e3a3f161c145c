package templates

import (
	"fmt"

	"streetcut/pipeline/filter"
	"streetcut/pipeline/scene"
)

// PhotoSetup is what the scripts of a photo's pages start from.
type PhotoSetup struct {
	ID        string         `json:"id"`
	API       string         `json:"api"`
	Name      string         `json:"name"`
	Width     int            `json:"width"`
	Height    int            `json:"height"`
	Own       bool           `json:"own"`       // it came with its own unaries
	Labelling bool           `json:"labelling"` // it is a data set's, and has no model
	Panorama  bool           `json:"-"`
	Classes   scene.Classes  `json:"classes"`
	Kernels   filter.Kernels `json:"kernels"`
	Scale     float64        `json:"scale"` // filter.Scale of the size that it is solved at
	Model     string         `json:"-"`     // what to call the one that segmented it, if any has
	Truth     string         `json:"truth"` // the name of its ground truth, if it has one
}

// HistoryURL returns the address of a page of the history.
func HistoryURL(page int) string { return fmt.Sprint("/photos?page=", max(page, 1)) }

// photoOption is a value of a select or of a row of radio buttons, with its text.
type photoOption struct{ value, text string }

// photoTypes is what a file input for photos accepts.
const photoTypes = "image/*,.heic,.heif,.hif,.avif,.tif,.tiff"

// surveyTypes is what one for a batch does.
const surveyTypes = photoTypes + ",video/*,.mkv,.mts,.m2ts,.ts,.csv,.tsv,.gpx"
