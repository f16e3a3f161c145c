package train

import (
	"image"
	"math/rand/v2"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/simd"
)

// wholeEvery is how often a step takes a whole view, to learn large objects. The others take half of
// one, which costs half and varies what the network sees.
const wholeEvery = 5

// chooseHalf returns half of the view's patches, around a pixel that is as likely to be of a rare class as of a common one.
func (v *view) chooseHalf(classWeights []float32, r *rand.Rand) image.Rectangle {
	size := image.Pt(v.Cols, v.Rows)
	if v.Cols >= v.Rows {
		size.X /= 2
	} else {
		size.Y /= 2
	}
	var anchor image.Point
	for i, total := 0, float32(0); i < 256; i++ {
		at, weight := image.Pt(r.IntN(v.labels.W), r.IntN(v.labels.H)), float32(0.1)
		if label := int(v.labels.Row(at.Y)[at.X]); label < len(classWeights) {
			weight = classWeights[label] * classWeights[label] * classWeights[label]
		}
		if total += weight; r.Float32()*total <= weight {
			anchor = at.Div(model.PixelsPerPatch)
		}
	}
	corner := image.Pt(min(max(anchor.X-r.IntN(size.X), 0), v.Cols-size.X), min(max(anchor.Y-r.IntN(size.Y), 0), v.Rows-size.Y))
	return image.Rectangle{Max: size}.Add(corner)
}

// crop returns some of the view's patches as a view of their own, which lives in *buffer.
func (v *view) crop(patches image.Rectangle, buffer *[]uint8) *view {
	c := &view{viewHeader: viewHeader{Rows: patches.Dy(), Cols: patches.Dx(), Sets: v.Sets}}
	if size := c.layOut(nil, 0); len(*buffer) < size {
		*buffer = simd.Alloc[uint8](size)
	}
	c.layOut(*buffer, 0)
	copy(c.offset, v.offset)
	copy(c.step, v.step)
	part := func(dst, src []uint8, perPatch, bytes int) {
		width := c.Cols * perPatch * bytes
		for y := range c.Rows * perPatch {
			copy(dst[y*width:][:width], src[((patches.Min.Y*perPatch+y)*v.Cols+patches.Min.X)*perPatch*bytes:])
		}
	}
	part(c.features, v.features, 1, backbone.Channels)
	part(c.photo.Pix, v.photo.Pix, model.PixelsPerPatch, 4)
	part(c.labels.Pix, v.labels.Pix, model.PixelsPerPatch, 1)
	part(simd.As[uint8](c.owners), simd.As[uint8](v.owners), model.CellsPerPatch, 2)

	// The box of an object that the crop cuts reaches at most a cell beyond what is left of it.
	w, h := c.Cols*model.CellsPerPatch, c.Rows*model.CellsPerPatch
	left := make([]image.Rectangle, len(v.Objects)+1)
	for i, owner := range c.owners {
		if owner > 0 {
			left[owner] = left[owner].Union(image.Rect(i%w-1, i/w-1, i%w+2, i/w+2))
		}
	}
	dx, dy := float32(patches.Min.X*model.CellsPerPatch), float32(patches.Min.Y*model.CellsPerPatch)
	for i, object := range v.Objects {
		box, seen := object.Box, left[i+1].Intersect(image.Rect(0, 0, w, h))
		box = ncut.Box{box[0] + dx, box[1] + dy, box[2] - dx, box[3] - dy}
		if box[0] > 0 || box[1] > 0 || box[2] > float32(w) || box[3] > float32(h) {
			for side, limit := range [4]int{-seen.Min.X, -seen.Min.Y, seen.Max.X, seen.Max.Y} {
				box[side] = min(box[side], float32(limit))
			}
		}
		c.Objects = append(c.Objects, viewObject{object.Class, box})
	}
	return c
}
