package ncut

import (
	"math"
	"math/rand/v2"
)

// Object is a true instance.
type Object struct {
	Box   Box
	Group string
}

// Target is a sample of the cells of a photo's true instances.
type Target struct {
	width   int
	objects []Object
	samples []sample
	weight  float32 // of each sample
}

type sample struct{ cell, object int }

const (
	boxSamples = 2048
	cutSamples = 128 // the ncut loss is quadratic in them
)

// Sample draws cells with a weight of area^-¾, so that small instances count nearly as much as large
// ones. owners gives i+1 to the cells of objects[i], on a grid of the given width.
func (t *Target) Sample(owners []uint16, width int, objects []Object, r *rand.Rand) {
	t.width, t.objects, t.samples = width, objects, t.samples[:0]
	weights, total := make([]float64, len(objects)+1), 0.0
	for _, owner := range owners {
		weights[owner]++
	}
	weights[0] = 0
	for i, area := range weights {
		if area > 0 {
			weights[i] = math.Pow(area+4, -0.75)
			total += area * weights[i]
		}
	}
	if total == 0 {
		return
	}
	// A photo with more objects weighs more, but not in proportion.
	t.weight = float32(math.Sqrt(total/16) / boxSamples)
	next := r.Float64()
	for cell, owner := range owners {
		for next -= weights[owner] * boxSamples / total; next < 0; next++ {
			t.samples = append(t.samples, sample{cell, int(owner) - 1})
		}
	}
	r.Shuffle(len(t.samples), func(i, j int) { t.samples[i], t.samples[j] = t.samples[j], t.samples[i] })
}

// BoxLosses are the terms that train the default similarity.
type BoxLosses struct {
	Box     float32 // 1 − GIoU with the true box
	Quality float32 // cross-entropy of the quality against the IoU reached
	Cut     float32 // the normalized cut of the true partition, for each of its parts
}

// Loss returns the losses of a grid of outputs with stride numbers a cell, and sets their gradient.
func (t *Target) Loss(gradient, outputs []float32, stride int) (losses BoxLosses) {
	clear(gradient)
	boxes := make([]Box, len(t.samples))
	// push turns a gradient by the sides into one by the outputs: a distance is its own derivative.
	push := func(i int, bySide Box, scale float32) {
		cell := t.samples[i].cell
		x, y := float32(cell%t.width)+0.5, float32(cell/t.width)+0.5
		for side, centre := range [4]float32{-x, -y, x, y} {
			gradient[cell*stride+side] += scale * bySide[side] * (boxes[i][side] - centre)
		}
	}
	for i, s := range t.samples {
		out := outputs[s.cell*stride:]
		boxes[i] = BoxAt(out, s.cell%t.width, s.cell/t.width)
		iou, giou, _, slopes := overlapSlopes(&boxes[i], &t.objects[s.object].Box)
		losses.Box += boxWeight * t.weight * (1 - giou)
		push(i, slopes, -boxWeight*t.weight)

		q := min(max(quality(out), 1e-6), 1-1e-6)
		losses.Quality += t.weight * (divergence(iou, q) + divergence(1-iou, 1-q))
		gradient[s.cell*stride+qualityOutput] += t.weight * (q - iou)
	}
	n, scale := min(len(boxes), cutSamples), cutWeight*t.weight*boxSamples
	losses.Cut = scale * t.cutLoss(boxes[:n], func(i int, bySide Box, slope float32) { push(i, bySide, scale*slope) })
	return losses
}

const boxWeight, cutWeight = 1.5, 0.5

func divergence(p, q float32) float32 { return p * float32(math.Log(float64((p+1e-9)/q))) }

// cutLoss returns ncut/K = 1 − mean_k assoc(P_k, P_k)/assoc(P_k, P) for the first samples.
func (t *Target) cutLoss(boxes []Box, push func(i int, bySide Box, slope float32)) (loss float32) {
	eachPair := func(visit func(i, j, k int, same bool, iou float32)) {
		for i, a := range t.samples[:len(boxes)] {
			for j, b := range t.samples[:len(boxes)] {
				if iou := IoU(&boxes[i], &boxes[j]); iou > 0 && t.objects[a.object].Group == t.objects[b.object].Group {
					visit(i, j, a.object, a.object == b.object, iou)
				}
			}
		}
	}
	within, volume := make([]float32, len(t.objects)), make([]float32, len(t.objects))
	eachPair(func(_, _, k int, same bool, iou float32) {
		volume[k] += iou * iou
		if same {
			within[k] += iou * iou
		}
	})
	var parts float32
	for k, v := range volume {
		if v > 0 {
			parts, loss = parts+1, loss+1-within[k]/v
		}
	}
	eachPair(func(i, j, k int, same bool, iou float32) {
		if t.samples[i].cell == t.samples[j].cell {
			return
		}
		// S_ij is also S_ji, so it counts in the parts of both.
		other := t.samples[j].object
		slope := within[k]/(volume[k]*volume[k]) + within[other]/(volume[other]*volume[other])
		if same {
			slope -= 2 / volume[k]
		}
		_, _, bySide, _ := overlapSlopes(&boxes[i], &boxes[j])
		push(i, bySide, 2*iou*slope/parts)
	})
	return loss / max(parts, 1)
}
