package datasets

import (
	"errors"
	"image"
	"image/jpeg"
	"io"

	"streetcut/app/queue"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// Pictures names the files, in a task's folder, that show one photo.
type Pictures struct {
	Name       string `json:"name"`
	Photo      string `json:"photo"`
	Truth      string `json:"truth"`
	Prediction string `json:"prediction,omitempty"`
	Width      int    `json:"width"` // of the photo itself
	Height     int    `json:"height"`
}

// Draw writes a picture, shrunk, as one of an attempt's files.
func Draw(a *queue.Attempt, name string, picture *image.RGBA) (string, error) {
	return a.Write(name+".jpg", func(w io.Writer) error {
		return jpeg.Encode(w, render.Thumbnail(picture, 960, 640), &jpeg.Options{Quality: 82})
	})
}

// DrawExample writes a photo without and with its labels.
func DrawExample(a *queue.Attempt, name string, e *scene.Example, classes scene.Classes) (Pictures, error) {
	photo, photoErr := Draw(a, name+"-photo", e.Photo)
	truth, err := Draw(a, name+"-truth", render.Truth(e, classes))
	return Pictures{Name: e.Name, Photo: photo, Truth: truth, Width: e.Photo.Rect.Dx(), Height: e.Photo.Rect.Dy()}, errors.Join(photoErr, err)
}
