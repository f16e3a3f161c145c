// Package outlines has Segment Anything draw masks for plain files: one object's, or those of a data set's boxes.
package outlines

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"math"
	"strconv"
	"strings"

	"streetcut/app/budget"
	"streetcut/app/engine"
	"streetcut/data/export"
	"streetcut/data/hub"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/sam"
)

// Prompt is a sam.Prompt as text, for the command line and for forms.
type Prompt struct {
	Box     string   `placeholder:"X,Y,W,H" help:"A box around the object, in pixels of the upright photo."`
	Point   []string `placeholder:"X,Y" sep:"none" help:"A point on the object. May be repeated."`
	Not     []string `placeholder:"X,Y" sep:"none" help:"A point that is not on it. May be repeated."`
	Reading int      `placeholder:"0|1|2" help:"Another way to read the box or the first point, such as a part in place of the whole."`
}

func (p Prompt) parse() (prompt sam.Prompt, err error) {
	prompt.Reading = p.Reading
	if p.Box != "" {
		box, err := numbers("box", p.Box, "x,y,w,h")
		if err != nil {
			return prompt, err
		}
		if prompt.Box, err = Box([4]float64(box)); err != nil {
			return prompt, err
		}
	}
	for i, text := range append(p.Point, p.Not...) {
		point, err := numbers("point", text, "x,y")
		if err != nil {
			return prompt, err
		}
		prompt.Clicks = append(prompt.Clicks, sam.Click{Point: Pixel(point[0], point[1]), Outside: i >= len(p.Point)})
	}
	return prompt, nil
}

func numbers(name, text, form string) (values []float64, _ error) {
	fields := strings.Split(text, ",")
	for _, field := range fields {
		value, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(value) || len(fields) != len(strings.Split(form, ",")) {
			return nil, fault.Malformed.Errorf("the %s is %q; it must be %s", name, text, form)
		}
		values = append(values, value)
	}
	return values, nil
}

// Pixel returns the one that a position lies in.
func Pixel(x, y float64) image.Point {
	whole := func(x float64) int { return int(math.Floor(min(max(x, -1e9), 1e9))) }
	return image.Pt(whole(x), whole(y))
}

// Box returns the pixels of x, y, width and height.
func Box(b [4]float64) (image.Rectangle, error) {
	box := image.Rectangle{Pixel(b[0]+0.5, b[1]+0.5), Pixel(b[0]+b[2]+0.5, b[1]+b[3]+0.5)}
	if box.Empty() {
		return box, fault.Malformed.Errorf("a box is x, y, width and height, and at least a pixel wide and high")
	}
	return box, nil
}

// Mask returns a PNG of the size of the photo in a file, with 255 on an object and 0 elsewhere, and the
// IoU that the network expects it to have. progress is that of the download, and may be nil.
func Mask(ctx context.Context, e *engine.Engine, file string, p Prompt, progress hub.Progress) (_ []byte, score float64, _ error) {
	header, photoErr := photo.InspectFile(file)
	prompt, err := p.parse()
	if err := cmp.Or(engine.Blame(photoErr), err, prompt.Check(header.Size())); err != nil { // before any download
		return nil, 0, err
	}
	network, err := e.SAM(ctx, progress)
	if err != nil {
		return nil, 0, err
	}
	var png bytes.Buffer
	err = e.Budget.Run(ctx, budget.Photo(header.Size())+budget.Outline(image.Point{}), func(*budget.Lease) error {
		picture, err := photo.DecodeFile(file)
		if err != nil {
			return engine.Blame(err)
		}
		mask, err := network.Open(picture).Outline(ctx, prompt)
		if err != nil {
			return err
		}
		score = mask.Score
		return export.PNG(&png, mask.Picture())
	})
	return png.Bytes(), score, err
}
