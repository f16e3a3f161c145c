package pipeline

import (
	"context"
	"image"
	"math"
	"slices"

	"streetcut/pipeline/model"
	"streetcut/pipeline/ncut"
	"streetcut/pipeline/nn"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
	"streetcut/pipeline/sphere"
)

// mosaic merges the predictions for the views of a panorama. A cell's energies are the weighted mean of the
// views', and its box comes from the one view that shows its object best.
type mosaic struct {
	model.Prediction
	classes scene.Classes
	boxes   bool // the similarity is made of boxes, which mean the same in every view
	grid    image.Point
	weights []float32 // of each cell's energies so far
	rooms   []float32 // between each cell's box and the sides of the view that it came from
}

func newMosaic(card model.Card, around int) *mosaic {
	m := &mosaic{classes: card.Classes, boxes: card.Architecture().Stacks, grid: image.Pt(around, around/2)}
	if m.boxes {
		m.grid = m.grid.Mul(model.CellsPerPatch)
	}
	m.weights, m.rooms = make([]float32, m.grid.X*m.grid.Y), make([]float32, m.grid.X*m.grid.Y)
	return m
}

// ring is a row of views all around, with its angles in degrees.
type ring struct {
	views       int
	margin      float64 // by which each reaches into its neighbour's part
	top, bottom float64 // above the horizon
	close       bool
}

// addRing takes the panorama at the ring's scale.
func (m *mosaic) addRing(ctx context.Context, look look, photo *image.RGBA, r ring) error {
	around := photo.Rect.Dx() / patchPixels
	patches := func(degrees float64) int { return sphere.Angle(degrees / 360).Of(around) }
	scene.Fill(m.rooms, float32(math.Inf(-1)))
	for i := range r.views {
		window := image.Rect(i*around/r.views-patches(r.margin), patches(90-r.top), (i+1)*around/r.views+patches(r.margin), patches(90-r.bottom))
		p, err := look(ctx, sphere.Crop(photo, scaled(window, patchPixels)))
		if err != nil {
			return err
		}
		m.addView(p, window, float64(m.grid.X)/float64(around), r)
		p.Release()
	}
	return nil
}

// addView takes a window in patches of so many cells.
func (m *mosaic) addView(p model.Prediction, window image.Rectangle, perPatch float64, r ring) {
	if m.Energies.Data == nil {
		m.Energies, m.Similarity = m.zeros(p.Energies.C), m.zeros(p.Similarity.C)
	}
	x0, y0, w, h := float64(window.Min.X)*perPatch, float64(window.Min.Y)*perPatch, float64(window.Dx())*perPatch, float64(window.Dy())*perPatch
	sides := ncut.Box{float32(-x0), float32(-y0), float32(x0 + w), float32(y0 + h)}
	if !r.close {
		sides[1], sides[3] = math.MaxFloat32, math.MaxFloat32
	}
	fade, ego := float32(2*r.margin/360*float64(m.grid.X)), m.classes.Index(scene.Ego.Name)
	simd.Ranges(int(h), 8, func(from, to int) {
		energies, outputs := make([]float32, p.Energies.C), make([]float32, p.Similarity.C)
		for y := int(y0) + from; y < int(y0)+to; y++ {
			for x := int(math.Ceil(x0)); x < int(x0+w); x++ {
				i, cell := y*m.grid.X+(x+m.grid.X)%m.grid.X, ncut.CellBox(x, y)
				own := m.Similarity.Data[i*len(outputs):][:len(outputs)]
				if r.close && m.reachesPast(i, x, y, &sides) {
					continue
				}
				u, v := (float64(x)+0.5-x0)/w, (float64(y)+0.5-y0)/h
				weight := min(1, (room(&sides, &cell)+0.5)/fade)
				if r.close {
					weight *= closeWeight
				}
				sampleValue(energies, p.Energies, u, v)
				if r.close && ego >= 0 && energies[ego] == slices.Min(energies[:len(m.classes)]) {
					continue // bare road at the foot of a view looks like a bonnet
				}
				m.addEnergies(i, energies, weight)

				sampleValue(outputs, p.Similarity, u, v)
				box := cell
				if m.boxes {
					ncut.ScaleBox(outputs, w/float64(p.Similarity.W))
					box = ncut.BoxAt(outputs, x, y)
				}
				if free := room(&sides, &box); free > m.rooms[i] && (!r.close || m.boxes && free > 1) {
					m.rooms[i] = free
					copy(own, outputs)
				}
			}
		}
	})
}

// reachesPast reports whether a cell has an object that a view shows only in part: a strip of a bus looks like a building.
func (m *mosaic) reachesPast(i, x, y int, sides *ncut.Box) bool {
	if object, other := leastEnergies(m.Energies.Data[i*m.Energies.C:], m.classes); !m.boxes || object > other {
		return false
	}
	box := ncut.BoxAt(m.Similarity.Data[i*m.Similarity.C:], x, y)
	return room(sides, &box) < 0
}

// addPole lets a polar view take over from the wide ones, on the way from its sides to its centre.
func (m *mosaic) addPole(pole sphere.Polar, energies nn.Value) {
	const fade, mostWeight = 25 * math.Pi / 180, 20
	step := math.Pi / float64(m.grid.Y)
	simd.Ranges(int(pole.Reach/step), 8, func(from, to int) {
		sample := make([]float32, energies.C)
		for row := from; row < to; row++ {
			y, fromPole := row, (float64(row)+0.5)*step
			if pole.Down {
				y = m.grid.Y - 1 - row
			}
			radius, inside := pole.Radius(fromPole), min(1, (pole.Reach-fromPole)/fade)
			for x := range m.grid.X {
				dx, dy := pole.Direction((float64(x) + 0.5) * step)
				sampleValue(sample, energies, (1+radius*dx)/2, (1+radius*dy)/2)
				m.addEnergies(y*m.grid.X+x, sample, float32(mostWeight*inside*inside*inside))
			}
		}
	})
}

func (m *mosaic) addEnergies(i int, energies []float32, weight float32) {
	m.weights[i] += weight
	own, share := m.Energies.Data[i*len(energies):][:len(energies)], weight/m.weights[i]
	simd.Mix(own, own, energies, 1-share, share)
}

func (m *mosaic) zeros(channels int) nn.Value {
	shape := nn.Shape{H: m.grid.Y, W: m.grid.X, C: channels}
	return nn.Value{Shape: shape, Data: simd.BorrowZeros[float32](shape.Len())}
}
