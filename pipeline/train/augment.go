package train

import (
	"image"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
)

// shapes are the grids that views have, as columns × rows. A graph is built for each.
var shapes = []image.Point{{64, 24}, {48, 32}, {32, 48}}

func logUniform(r *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, r.Float64())
}

// nativeScale returns the factor by which inference resizes a photo, to so many pixels.
func nativeScale(photo *image.RGBA, pixels float64) float64 {
	return math.Sqrt(pixels / float64(photo.Rect.Dx()*photo.Rect.Dy()))
}

// augment returns a randomly scaled, cropped, mirrored and recoloured part of an example, with some
// of the donor's objects pasted in. The donor may be nil.
func augment(e, donor *scene.Example, pixels float64, r *rand.Rand) *scene.Example {
	size := e.Photo.Rect.Size()
	misfit := func(shape image.Point) float64 {
		return math.Abs(math.Log(float64(shape.X*size.Y) / float64(shape.Y*size.X)))
	}
	shape := slices.MinFunc(shapes, func(a, b image.Point) int { return int(math.Copysign(1, misfit(a)-misfit(b))) }).Mul(backbone.Patch)
	view := &scene.Example{
		Photo: image.NewRGBA(image.Rectangle{Max: shape}),
		Truth: scene.Truth{Labels: scene.NewMap[uint8](shape.X, shape.Y), Sets: e.Truth.Sets, Owners: scene.NewMap[uint16](shape.X, shape.Y)},
	}
	draw.Draw(view.Photo, view.Photo.Rect, image.Black, image.Point{}, draw.Src)
	scene.Fill(view.Truth.Labels.Pix, scene.Void)

	scale := nativeScale(e.Photo, pixels) * logUniform(r, 0.68, 1.45)
	stretch := logUniform(r, 0.9, 1.1)
	sx, sy := scale*stretch, scale/stretch
	crop := image.Pt(min(size.X, max(1, int(float64(shape.X)/sx))), min(size.Y, max(1, int(float64(shape.Y)/sy))))
	placed := image.Pt(min(shape.X, int(math.Ceil(float64(crop.X)*sx))+1), min(shape.Y, int(math.Ceil(float64(crop.Y)*sy))+1))
	place(view, somewhere(r, placed, shape), e, somewhere(r, crop, size), 0, r.IntN(2) == 0)
	if donor != nil {
		paste(view, donor, nativeScale(donor.Photo, pixels), r)
	}
	recolour(view.Photo, r)
	return view
}

// somewhere returns a rectangle inside a frame. It lies at an edge more often than by chance, as
// the edges would otherwise be seen less than the middle.
func somewhere(r *rand.Rand, size, frame image.Point) image.Rectangle {
	along := func(room int) int { return int(math.Round(float64(room) * min(max(1.2*r.Float64()-0.1, 0), 1))) }
	return image.Rectangle{Max: size}.Add(image.Pt(along(frame.X-size.X), along(frame.Y-size.Y)))
}

// place draws the part from of src over the part to of view, which may reach outside it: all its
// pixels if only is 0, and otherwise those of the object of that number.
func place(view *scene.Example, to image.Rectangle, src *scene.Example, from image.Rectangle, only uint16, mirror bool) {
	photo := resample.Photo(src.Photo.SubImage(from).(*image.RGBA), to.Dx(), to.Dy())
	truth, known := &view.Truth, len(view.Truth.Objects)
	if only == 0 {
		truth.Objects = append(truth.Objects, src.Truth.Objects...)
	} else {
		truth.Objects = append(truth.Objects, src.Truth.Objects[only-1])
	}
	visible := to.Intersect(view.Photo.Rect)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		row := (from.Min.Y + (2*(y-to.Min.Y)+1)*from.Dy()/(2*to.Dy())) * src.Truth.Labels.W
		for x := visible.Min.X; x < visible.Max.X; x++ {
			column := x - to.Min.X
			if mirror {
				column = to.Dx() - 1 - column
			}
			i, j := y*truth.Labels.W+x, row+from.Min.X+(2*column+1)*from.Dx()/(2*to.Dx())
			switch {
			case only == 0:
				truth.Labels.Pix[i] = src.Truth.Labels.Pix[j]
				if src.Truth.Owners.Pix != nil {
					truth.Owners.Pix[i] = src.Truth.Owners.Pix[j]
				}
			case src.Truth.Owners.Pix[j] == only:
				truth.Labels.Pix[i], truth.Owners.Pix[i] = uint8(truth.Objects[known].Class), uint16(known+1)
			default:
				continue
			}
			copy(view.Photo.Pix[4*i:4*i+4], photo.Pix[photo.PixOffset(column, y-to.Min.Y):])
		}
	}
}

// extents returns the box and the area of each object.
func extents(truth *scene.Truth) (boxes []image.Rectangle, areas []int) {
	s := scene.Segmentation{Owners: truth.Owners, Instances: truth.Instances()}
	s.Measure()
	for _, instance := range s.Instances {
		boxes, areas = append(boxes, instance.Box), append(areas, instance.Area)
	}
	return boxes, areas
}

// paste adds a few of the donor's larger objects, one of each class before a second of any.
// Half of them land beside an object that is there, since those that touch are the hard ones.
func paste(view, donor *scene.Example, scale float64, r *rand.Rand) {
	boxes, areas := extents(&donor.Truth)
	neighbours, _ := extents(&view.Truth)
	neighbours = slices.DeleteFunc(neighbours, image.Rectangle.Empty)
	frame := view.Photo.Rect.Size()
	pasted := map[int]int{}
	for _, i := range r.Perm(len(boxes)) {
		object, box := donor.Truth.Objects[i], boxes[i]
		if object.Crowd || object.Class < 0 || float64(areas[i])*scale*scale < 500 || 4*areas[i] < box.Dx()*box.Dy() ||
			pasted[object.Class] == 2 || len(view.Truth.Objects) == math.MaxUint16 {
			continue
		}
		pasted[object.Class]++
		longest := float64(max(box.Dx(), box.Dy()))
		factor := min(scale*logUniform(r, 0.5, 1.3), logUniform(r, 0.15, 0.7)*float64(frame.Y)/longest)
		size := image.Pt(1+int(factor*float64(box.Dx())), 1+int(factor*float64(box.Dy())))
		foot := image.Pt(r.IntN(frame.X), frame.Y/2+r.IntN(frame.Y/2))
		if len(neighbours) > 0 && r.IntN(2) == 0 {
			beside := neighbours[r.IntN(len(neighbours))]
			foot = image.Pt([]int{beside.Min.X, beside.Max.X}[r.IntN(2)]+r.IntN(size.X)-size.X/2, beside.Max.Y+r.IntN(1+size.Y/4))
		}
		to := image.Rectangle{Max: size}.Add(foot.Sub(image.Pt(size.X/2, size.Y)))
		place(view, to, donor, box, uint16(i+1), r.IntN(2) == 0)
		neighbours = append(neighbours, to)
	}
}

// recolour changes exposure, contrast, white balance and saturation. One view in ten is dark.
func recolour(photo *image.RGBA, r *rand.Rand) {
	gain, gamma := logUniform(r, 0.75, 1.25), logUniform(r, 0.75, 1.33)
	if r.IntN(10) == 0 {
		gain, gamma = 0.7*gain, 1.4*gamma
	}
	var curves [3][256]uint8
	for c := range curves {
		tint := gain * logUniform(r, 0.93, 1.07)
		for v := range curves[c] {
			curves[c][v] = uint8(min(255, 255*tint*math.Pow(float64(v)/255, gamma)+0.5))
		}
	}
	saturation := int(256 * logUniform(r, 0.6, 1.35))
	for i := 0; i < len(photo.Pix); i += 4 {
		rgb := photo.Pix[i : i+3]
		grey := (int(rgb[0]) + 2*int(rgb[1]) + int(rgb[2])) / 4
		for c, v := range rgb {
			rgb[c] = curves[c][min(max(grey+(int(v)-grey)*saturation>>8, 0), 255)]
		}
	}
}
