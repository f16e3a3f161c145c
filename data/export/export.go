// Package export writes results in the formats that people and other tools read. Nothing that it
// writes carries a photo's EXIF data, except the time, position and heading in the summary.
package export

import (
	"encoding/json"
	"image"
	"io"

	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// File is one file of an export.
type File struct {
	Name  string // with forward slashes
	Write func(io.Writer) error
}

// What follows a photo's name in the names of its files.
const (
	ClassesSuffix   = ".classes.png"
	InstancesSuffix = ".instances.png"
	JSONSuffix      = ".json"
	OverlaySuffix   = ".overlay.jpg"
)

// Files returns the four files of one photo's result. They may be written concurrently.
func Files(name string, photo *image.RGBA, s *scene.Segmentation) []File {
	return []File{
		{name + ClassesSuffix, func(w io.Writer) error { return Classes(w, s) }},
		{name + InstancesSuffix, func(w io.Writer) error { return Instances(w, s) }},
		{name + OverlaySuffix, func(w io.Writer) error { return Overlay(w, photo, s) }},
		{name + JSONSuffix, func(w io.Writer) error { return JSON(w, s) }},
	}
}

// Result is NAME.json, and the body of the API's answer.
type Result struct {
	Instances []Instance         `json:"instances"` // by falling score
	Shares    map[string]float64 `json:"shares"`    // the fraction of the pixels or of a panorama's solid angle, for every class
	// Only a panorama has these.
	Projection    scene.Projection `json:"projection,omitempty"`
	SkyViewFactor *float64         `json:"skyViewFactor,omitempty"`
}

// Instance is one object of a Result.
type Instance struct {
	ID    int     `json:"id"` // its value in NAME.instances.png
	Class string  `json:"class"`
	Score float64 `json:"score"`
	Box   [4]int  `json:"box"` // x, y, width and height in pixels
	Area  int     `json:"area"`
}

// NewResult describes a segmentation, naming its classes and leaving out its hidden instances.
func NewResult(s *scene.Segmentation) Result {
	counted := s.Counted()
	result := Result{Instances: make([]Instance, len(counted)), Shares: map[string]float64{}}
	if s.Projection.IsPanorama() {
		result.Projection, result.SkyViewFactor = s.Projection, s.SkyViewFactor()
	}
	for i, found := range counted {
		result.Instances[i] = Instance{found.ID, s.Classes[found.Class].Name, found.Score, box(found.Box), found.Area}
	}
	for class, share := range s.Shares() {
		result.Shares[s.Classes[class].Name] = share
	}
	return result
}

// Counts returns how many instances there are of each class that has any.
func (r Result) Counts() map[string]int {
	counts := map[string]int{}
	for _, instance := range r.Instances {
		counts[instance.Class]++
	}
	return counts
}

func box(r image.Rectangle) [4]int { return [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// JSON writes a segmentation's Result.
func JSON(w io.Writer, s *scene.Segmentation) error { return json.NewEncoder(w).Encode(NewResult(s)) }

// Classes writes an 8-bit palette PNG whose index is the class.
func Classes(w io.Writer, s *scene.Segmentation) error {
	return Labels(w, s.Labels, render.Colors(s.Classes))
}

// Labels writes an 8-bit palette PNG whose index is the label.
func Labels(w io.Writer, labels scene.LabelMap, colours [][3]uint8) error {
	return PNG(w, render.Labels(labels, colours))
}

// Instances writes a 16-bit grey PNG of instance ids, 0 for none.
func Instances(w io.Writer, s *scene.Segmentation) error {
	picture := image.NewGray16(image.Rect(0, 0, s.Labels.W, s.Labels.H))
	for i, id := range s.Shown().Owners.Pix {
		picture.Pix[2*i], picture.Pix[2*i+1] = uint8(id>>8), uint8(id)
	}
	return PNG(w, picture)
}

// Overlay writes the picture to look at, as a JPEG.
func Overlay(w io.Writer, photo *image.RGBA, s *scene.Segmentation) error {
	return JPEG(w, render.Overlay(photo, s))
}
