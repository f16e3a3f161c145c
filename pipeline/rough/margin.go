package rough

import (
	"image"
	"math"

	"streetcut/pipeline/scene"
)

const (
	reach        = 12   // the most that a mask is taken to be too wide or too narrow by
	clearly      = 1.18 // how many times stronger the edges have to be there
	shortOutline = 2000 // below this length, an outline says little
)

// profile sums up how strong the photo's edges are, from reach outside an outline to reach inside it.
type profile struct{ strength, count [2 * reach]float32 }

func (p *profile) add(at int, strength float32) {
	p.strength[at] += strength
	p.count[at]++
}

// mean is that of the two steps on either side of a distance. It is lower where they have few pixels.
func (p *profile) mean(at int, few float32) float32 {
	return (p.strength[at-1] + p.strength[at]) / (p.count[at-1] + p.count[at] + p.count[reach]/2 + few)
}

// margin returns how many steps inside the outline the edges lie. It is 0 unless they are clearly stronger there.
func (p *profile) margin(few float32) (steps int) {
	best := clearly * p.mean(reach, few)
	for at := 1; at < 2*reach; at++ {
		if mean := p.mean(at, few); mean > best {
			best, steps = mean, at-reach
		}
	}
	return steps
}

// margins returns by how much each label's region is too wide all round, or if negative too narrow.
func margins(photo *image.RGBA, mask scene.LabelMap, distance []float32, rival []uint8, pixel float32) (margin [256]float32) {
	outlines, step := make([]profile, len(margin)), max(1, pixel)
	for y := 1; y < mask.H-1; y++ {
		for i := y*mask.W + 1; i < (y+1)*mask.W-1; i++ {
			if distance[i] >= reach {
				continue
			}
			signed := func(j int) float32 {
				if mask.Pix[j] != mask.Pix[i] {
					return -distance[j]
				}
				return distance[j]
			}
			nx, ny := signed(i+1)-signed(i-1), signed(i+mask.W)-signed(i-mask.W) // the inward normal
			steps, strength := int(distance[i]/step), edgeAcross(photo, i, nx, ny)
			outlines[mask.Pix[i]].add(reach+steps, strength)
			outlines[rival[i]].add(reach-1-steps, strength)
		}
	}
	for label := range margin {
		margin[label] = step * float32(outlines[label].margin(shortOutline/pixel))
	}
	return margin
}

// edgeAcross returns the root of the change of colour at a pixel, in a direction. The root keeps a few strong edges from deciding.
func edgeAcross(photo *image.RGBA, i int, x, y float32) float32 {
	var squares float32
	for c := 4 * i; c < 4*i+3; c++ {
		change := x*(float32(photo.Pix[c+4])-float32(photo.Pix[c-4])) + y*(float32(photo.Pix[c+photo.Stride])-float32(photo.Pix[c-photo.Stride]))
		squares += change * change
	}
	return float32(math.Sqrt(math.Sqrt(float64(squares / (x*x + y*y + 1e-6)))))
}

// trim returns the mask with each outline moved by the margins of its two sides.
func trim(mask scene.LabelMap, distance []float32, rival []uint8, margin *[256]float32) scene.LabelMap {
	mask = mask.Clone()
	for i, own := range mask.Pix {
		if 2*distance[i] < margin[own]-margin[rival[i]] {
			mask.Pix[i] = rival[i]
		}
	}
	return mask
}
