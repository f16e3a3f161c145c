package synth

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/vector"

	"streetcut/pipeline/scene"
)

// canvas paints shapes, far ones first, into a photo and its truth at once.
type canvas struct {
	eye       vec
	focal     float64 // pixels
	vanishing point   // where the street meets the horizon
	haze      rgb     // the colour that distant things fade to

	photo *image.RGBA
	truth scene.Truth
	label uint8 // of what is being painted
	owner uint16

	raster   vector.Rasterizer
	coverage []uint8
}

var classes = scene.Cityscapes()

// begin says what the next shapes show. Each call with an object class starts a new instance.
func (c *canvas) begin(name string) {
	class := classes.Index(name)
	c.label, c.owner = uint8(class), 0
	if classes[class].HasInstances() {
		c.truth.Objects = append(c.truth.Objects, scene.Object{Class: class})
		c.owner = uint16(len(c.truth.Objects))
	}
}

// draw paints a shape that lies in a plane.
func (c *canvas) draw(on plane, s shape, p paint) {
	const nearest = 1 // metres
	s = s.clip(func(q point) float64 { return on.at(q).z - nearest })
	corners := make([]vec, len(s))
	for i, q := range s {
		corners[i] = on.at(q)
	}
	c.polygon(corners, p)
}

// polygon paints a shape in front of the camera, in perspective and through the haze.
func (c *canvas) polygon(corners []vec, p paint) {
	projected, depth := make(shape, len(corners)), math.Inf(1)
	for i, corner := range corners {
		d := corner.sub(c.eye)
		projected[i] = point{c.vanishing.x + c.focal*d.x/d.z, c.vanishing.y - c.focal*d.y/d.z}
		depth = min(depth, d.z)
	}
	const visibility = 260 // metres
	haze := 1 - math.Exp(-depth/visibility)
	c.fill(projected, paint{p.top.mix(c.haze, haze), p.bottom.mix(c.haze, haze), p.opacity})
}

// fill paints a shape given in pixels. It labels the pixels that it covers by more than half.
func (c *canvas) fill(s shape, p paint) {
	lo, hi := s.bounds()
	box, coverage := c.rasterize(s)
	opacity, labelled := uint32(p.opacity*257), p.opacity == 1
	for y := box.Min.Y; y < box.Max.Y; y++ {
		colour := p.top.mix(p.bottom, min(max((float64(y)-lo.y)/(hi.y-lo.y+1e-9), 0), 1))
		r, g, b := uint32(colour.r), uint32(colour.g), uint32(colour.b)
		for x, cover := range coverage[(y-box.Min.Y)*box.Dx():][:box.Dx()] {
			if cover == 0 {
				continue
			}
			i := y*Width + box.Min.X + x
			pixel, alpha := c.photo.Pix[4*i:4*i+3], uint32(cover)*opacity
			blend := func(old uint8, to uint32) uint8 { return uint8((uint32(old)*(1<<16-alpha) + to*alpha + 1<<15) >> 16) }
			pixel[0], pixel[1], pixel[2] = blend(pixel[0], r), blend(pixel[1], g), blend(pixel[2], b)
			if labelled && cover > 127 {
				c.truth.Labels.Pix[i], c.truth.Owners.Pix[i] = c.label, c.owner
			}
		}
	}
}

// rasterize returns the shape's box in the photo, and how much of each pixel there it covers.
func (c *canvas) rasterize(s shape) (image.Rectangle, []uint8) {
	if lo, hi := s.bounds(); lo.x < 0 || lo.y < 0 || hi.x > Width || hi.y > Height {
		s = s.clip(func(p point) float64 { return p.x }).clip(func(p point) float64 { return Width - p.x }).
			clip(func(p point) float64 { return p.y }).clip(func(p point) float64 { return Height - p.y })
	}
	if len(s) < 3 {
		return image.Rectangle{}, nil
	}
	lo, hi := s.bounds()
	box := image.Rect(int(lo.x), int(lo.y), int(hi.x)+1, int(hi.y)+1).Intersect(c.photo.Rect)
	if box.Empty() {
		return box, nil
	}
	c.raster.Reset(box.Dx(), box.Dy())
	c.raster.DrawOp = draw.Src
	pen := c.raster.MoveTo
	for _, p := range s {
		pen(float32(p.x-float64(box.Min.X)), float32(p.y-float64(box.Min.Y)))
		pen = c.raster.LineTo
	}
	c.raster.ClosePath()
	mask := &image.Alpha{Pix: c.coverage[:box.Dx()*box.Dy()], Stride: box.Dx(), Rect: c.raster.Bounds()}
	c.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return box, mask.Pix
}

// closeSeams labels the pixels between an object's shapes, of which none covered half.
func (c *canvas) closeSeams() {
	labels, owners := c.truth.Labels.Pix, c.truth.Owners.Pix
	for _, step := range []int{1, Width} {
		for i := step; i < len(owners)-step; i++ {
			if around := owners[i-step]; around > owners[i] && around == owners[i+step] { // later objects are in front
				labels[i], owners[i] = labels[i-step], around
			}
		}
	}
}

// dropHidden removes the objects that no pixel shows, and numbers the rest in order of appearance.
func (c *canvas) dropHidden() {
	ids, all := make([]uint16, len(c.truth.Objects)+1), c.truth.Objects
	c.truth.Objects = nil
	for i, owner := range c.truth.Owners.Pix {
		if owner != 0 && ids[owner] == 0 {
			c.truth.Objects = append(c.truth.Objects, all[owner-1])
			ids[owner] = uint16(len(c.truth.Objects))
		}
		c.truth.Owners.Pix[i] = ids[owner]
	}
}
