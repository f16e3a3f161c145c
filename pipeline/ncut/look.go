package ncut

import "math"

// Look is a cell's appearance, which a network may predict after the box and the quality. Where two objects
// touch, their cells' boxes blur into each other, while their looks change at the outline. A network
// without it has 0 everywhere.
type Look [11]float32

const lookOutput = qualityOutput + 1

func lookAt(outputs []float32) *Look { return (*Look)(outputs[lookOutput:]) }

// apart returns the squared distance of two looks.
func (l *Look) apart(other *Look) (sum float32) {
	for i := range l {
		sum += (l[i] - other[i]) * (l[i] - other[i])
	}
	return sum
}

// add adds a multiple of a − b.
func (l *Look) add(scale float32, a, b *Look) {
	for i := range l {
		l[i] += scale * (a[i] - b[i])
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

const pullWeight, partWeight = 0.3, 0.5

// LookLoss pulls the looks of an instance's cells toward their mean, and has each cell tell that mean from those
// of the instances that overlap it: a cross-entropy with the odds IoU(true boxes)·exp(−2·apart). It adds to the gradient.
func (t *Target) LookLoss(gradient, outputs []float32, stride int) (loss float32) {
	means, byMean, counts := make([]Look, len(t.objects)), make([]Look, len(t.objects)), make([]float32, len(t.objects))
	for _, s := range t.samples {
		counts[s.object]++
		means[s.object].add(1/counts[s.object], lookAt(outputs[s.cell*stride:]), &means[s.object])
	}
	odds := make([]float32, len(t.objects))
	for _, s := range t.samples {
		look, own := lookAt(outputs[s.cell*stride:]), &t.objects[s.object]
		apart, total := look.apart(&means[s.object]), float32(0)
		for k := range t.objects {
			odds[k] = 0
			if iou := IoU(&own.Box, &t.objects[k].Box); iou > 0 && counts[k] > 0 && t.objects[k].Group == own.Group {
				odds[k] = iou * exp(min(2*(apart-look.apart(&means[k])), 60))
			}
			total += odds[k]
		}
		loss += t.weight * (pullWeight*apart + partWeight*float32(math.Log(float64(total))))
		for k, o := range odds {
			slope := -2 * partWeight * o / total // by the cell's distance from mean k
			if k == s.object {
				slope += pullWeight + 2*partWeight
			}
			if slope != 0 {
				lookAt(gradient[s.cell*stride:]).add(2*t.weight*slope, look, &means[k])
				byMean[k].add(2*t.weight*slope, &means[k], look)
			}
		}
	}
	for _, s := range t.samples {
		lookAt(gradient[s.cell*stride:]).add(1/counts[s.object], &byMean[s.object], &Look{})
	}
	return loss
}
