package train

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"image"
	"math/rand/v2"

	"streetcut/pipeline/backbone"
	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// view is all that a step needs of a photo. Its arrays are parts of one buffer, which is what the cache stores.
type view struct {
	viewHeader
	key string
	// A feature is (byte + offset)·step, with an offset and a step for each channel. That halves the
	// cache, and errs by under 1% of a channel's deviation.
	offset, step []float32
	features     []uint8
	photo        *image.RGBA    // at PixelsPerPatch
	labels       scene.LabelMap // the same
	owners       []uint16       // at model.CellsPerPatch; i+1 on Objects[i], and 0 on crowds

	heatMaps []uint16 // bfloat16; in place of all but the owners, in a view that heatMaps keeps
}

type viewHeader struct {
	Rows, Cols, Channels int
	PixelsPerPatch       int
	Sets                 [][]uint8
	Objects              []model.Object
}

// layOut points the view's arrays into a buffer, and returns how long that must be. With a nil
// buffer it only measures.
func (v *view) layOut(buffer []uint8, start int) (end int) {
	end = (start + 63) &^ 63
	take := func(n int) []uint8 {
		end += n
		if buffer == nil {
			return nil
		}
		return buffer[end-n : end]
	}
	w, h := v.Cols*v.PixelsPerPatch, v.Rows*v.PixelsPerPatch
	v.offset, v.step = simd.As[float32](take(4*v.Channels)), simd.As[float32](take(4*v.Channels))
	v.features = take(v.Rows * v.Cols * v.Channels)
	v.photo = &image.RGBA{Pix: take(4 * w * h), Stride: 4 * w, Rect: image.Rect(0, 0, w, h)}
	v.labels = scene.LabelMap{W: w, H: h, Pix: take(w * h)}
	v.owners = simd.As[uint16](take(2 * v.Rows * v.Cols * model.CellsPerPatch * model.CellsPerPatch))
	return end
}

// parseView reads a buffer that encodeView made.
func parseView(key string, buffer []uint8) (*view, error) {
	v, end := &view{key: key}, 4+int(binary.LittleEndian.Uint32(buffer))
	if err := json.Unmarshal(buffer[4:end], &v.viewHeader); err != nil {
		return nil, err
	}
	v.layOut(buffer, end)
	return v, nil
}

// encodeView runs the backbone on an example at a grid of patches.
func encodeView(ctx context.Context, network *backbone.Backbone, e *scene.Example, rows, cols, pixelsPerPatch int) ([]uint8, error) {
	features, err := network.Features(ctx, e.Photo, rows, cols)
	defer features.Release()
	if err != nil {
		return nil, err
	}
	v := &view{viewHeader: viewHeader{Rows: rows, Cols: cols, Channels: network.Channels(), PixelsPerPatch: pixelsPerPatch, Sets: e.Truth.Sets}}
	w, h := cols*model.CellsPerPatch, rows*model.CellsPerPatch
	sx, sy := float32(w)/float32(e.Truth.Labels.W), float32(h)/float32(e.Truth.Labels.H)
	boxes, areas := extents(&e.Truth)
	numbers := make([]uint16, 1+len(boxes))
	for i, b := range boxes {
		if object := e.Truth.Objects[i]; areas[i] > 0 && !object.Crowd && object.Class >= 0 {
			box := ncut.Box{-sx * float32(b.Min.X), -sy * float32(b.Min.Y), sx * float32(b.Max.X), sy * float32(b.Max.Y)}
			v.Objects = append(v.Objects, model.Object{Class: object.Class, Box: box})
			numbers[i+1] = uint16(len(v.Objects))
		}
	}
	header, err := json.Marshal(v.viewHeader)
	if err != nil {
		return nil, err
	}
	buffer := simd.Alloc[uint8](v.layOut(nil, 4+len(header)))
	binary.LittleEndian.PutUint32(buffer, uint32(len(header)))
	v.layOut(buffer, 4+copy(buffer[4:], header))

	v.quantise(features.Data)
	copy(v.photo.Pix, resample.Photo(e.Photo, v.labels.W, v.labels.H).Pix)
	copy(v.labels.Pix, e.Truth.Labels.Resize(v.labels.W, v.labels.H).Pix)
	if e.Truth.Owners.Pix != nil {
		for i, owner := range e.Truth.Owners.Resize(w, h).Pix {
			v.owners[i] = numbers[owner]
		}
	}
	return buffer, nil
}

// quantise spreads each channel's range over the 256 values of a byte.
func (v *view) quantise(features []uint16) {
	tokens := len(features) / v.Channels
	planes := simd.Borrow[float32](tokens * simd.Span)
	defer simd.Return(planes)
	for first := 0; first < v.Channels; first += simd.Span {
		for i := range tokens {
			simd.Widen(planes[i*simd.Span:][:simd.Span], features[i*v.Channels+first:])
		}
		var low, scale simd.Plane
		simd.PlaneMin(&low, planes)
		simd.PlaneSub(planes, planes, &low)
		simd.Scale(planes, planes, -1)
		simd.PlaneMin(&scale, planes)
		for c, negatedRange := range scale {
			step := max(-negatedRange, 1e-3) / 255
			v.step[first+c], v.offset[first+c], scale[c] = step, low[c]/step, -1/step
		}
		simd.PlaneMul(planes, planes, &scale)
		for i := range tokens {
			simd.ToBytes(v.features[i*v.Channels+first:][:simd.Span], planes[i*simd.Span:])
		}
	}
}

// dropout is the share of the features' channels that a training step does without.
const dropout = 0.2

// widen writes the features as float32. With a source of randomness it drops some channels.
func (v *view) widen(dst []float32, r *rand.Rand) {
	step := simd.Borrow[float32](v.Channels)
	defer simd.Return(step)
	for c := range step {
		step[c] = v.step[c]
		if r != nil {
			step[c] /= 1 - dropout
			if r.Float64() < dropout {
				step[c] = 0
			}
		}
	}
	simd.Ranges(len(dst), 64*v.Channels, func(from, to int) {
		for i := from; i < to; i += v.Channels {
			token := dst[i : i+v.Channels]
			copy(token, v.offset)
			simd.AddBytes(token, v.features[i:], 1)
			simd.Mul(token, token, step)
		}
	})
}
