package edit

import (
	"image"
	"math"
	"slices"

	"streetcut/pipeline/scene"
)

// spread makes the CRF's unaries for a stroke from each pixel's geodesic distance to it. A path stays
// in the segments that the stroke lies on. It is longer through colours that the stroke does not have,
// and where the network is more against the class than it is under the stroke. At the distance 1, a
// pixel is as likely to change as not.
type spread struct {
	*State
	photo  *image.RGBA
	unary  *scene.Scores
	target segment
	under  []int
	reach  float64

	seeds    []int // the pixels under the stroke that it changes
	open     map[segment]bool
	likeness *palette
	doubt    float32 // what most seeds' class costs more than the one they have
	distance []int32 // in units of 1/unit
	rival    []bool  // an earlier stroke of another class is nearer
}

const (
	unit     = 4096
	farthest = 1.5

	colourCost = 0.12 // of a pixel of a foreign colour
	doubtCost  = 0.02 // of a pixel, for each unit of energy
	slope      = 3    // of the unary, by distance
	reluctance = 2    // what a foreign colour adds to the unary
)

func newSpread(s *State, photo *image.RGBA, unary *scene.Scores, target segment, under []int, reach float64) *spread {
	p := &spread{
		State: s, photo: photo, unary: unary, target: target, under: under, reach: reach, open: map[segment]bool{},
		distance: slices.Repeat([]int32{farthest * unit}, len(s.Labels.Pix)), rival: make([]bool, len(s.Labels.Pix)),
	}
	counts, changed := map[segment]int{}, 0
	for _, i := range under {
		if at := s.segmentAt(i); at != target {
			counts[at]++
			changed++
		}
	}
	doubts := []float32{0}
	for _, i := range under {
		if at := s.segmentAt(i); 10*counts[at] > changed { // grazing a neighbour does not count
			p.open[at], p.seeds, doubts = true, append(p.seeds, i), append(doubts, p.doubtAt(i))
		}
	}
	slices.Sort(doubts)
	p.doubt, p.likeness = doubts[len(doubts)*9/10], newPalette(photo, p.seeds)
	return p
}

func (p *spread) doubtAt(i int) float32 {
	if p.unary == nil {
		return 0
	}
	x, y := i%p.unary.W, i/p.unary.W
	return p.unary.Data[p.unary.Index(x, y, int(p.target.class))] - p.unary.Data[p.unary.Index(x, y, int(p.Labels.Pix[i]))]
}

// foreign is 0 for a colour that is usual under the stroke, and 1 for one that is not there.
func (p *spread) foreign(i int) float32 {
	unusual := 1 - p.likeness.at(p.photo, i)
	return unusual * unusual
}

// length returns that of a step of one pixel onto pixel i.
func (p *spread) length(i int) float64 {
	return 1/p.reach + float64(colourCost*p.foreign(i)+doubtCost*max(p.doubtAt(i)-p.doubt, 0))
}

// run finds the distances within a window by Dijkstra's algorithm, with a bucket for each distance.
// It returns the box around the pixels that it reached.
func (p *spread) run(window image.Rectangle) (reached image.Rectangle) {
	w, buckets := p.Labels.W, make([][]int, farthest*unit)
	for _, i := range p.under {
		p.distance[i] = 0
	}
	buckets[0] = slices.Clone(p.seeds)
	for y := window.Min.Y; y < window.Max.Y; y++ {
		for i := y*w + window.Min.X; i < y*w+window.Max.X; i++ {
			if p.Marks.Pix[i] == ByStroke && p.distance[i] > 0 && p.open[p.segmentAt(i)] {
				p.distance[i], p.rival[i], buckets[0] = 0, true, append(buckets[0], i)
			}
		}
	}
	for d := range buckets {
		for _, i := range buckets[d] {
			if int(p.distance[i]) != d {
				continue
			}
			x, y := i%w, i/w
			if !p.rival[i] {
				reached = reached.Union(image.Rect(x, y, x+1, y+1))
			}
			step := unit * p.length(i)
			for k := range 9 {
				dx, dy := k%3-1, k/3-1
				j, far := i+dy*w+dx, d+1+int(min(step*diagonal[dx*dy&1], unit))
				if image.Pt(x+dx, y+dy).In(window) && far < int(p.distance[j]) && (p.segmentAt(j) == p.segmentAt(i) || p.open[p.segmentAt(j)]) {
					p.distance[j], p.rival[j], buckets[far] = int32(far), p.rival[i], append(buckets[far], j)
				}
			}
		}
		buckets[d] = nil
	}
	return reached
}

var diagonal = [2]float64{1, math.Sqrt2}

// energy returns what it costs a pixel to take the stroke's class.
func (p *spread) energy(i int) float32 {
	switch {
	case p.rival[i]:
		return certain
	case p.distance[i] == 0, p.segmentAt(i) == p.target:
		return -certain
	case p.distance[i] == farthest*unit:
		return certain
	}
	return slope*(float32(p.distance[i])/unit-1) + reluctance*p.foreign(i)
}

// palette says from 0 to 1 how usual each colour is among some pixels, for cubes of 8³ colours.
type palette [32 * 32 * 32]float32

func cube(photo *image.RGBA, i int) int {
	rgb := photo.Pix[4*i:]
	return int(rgb[0]>>3)<<10 | int(rgb[1]>>3)<<5 | int(rgb[2]>>3)
}

func (p *palette) at(photo *image.RGBA, i int) float32 { return p[cube(photo, i)] }

// newPalette is the pixels' density in the colour cube, cut off at what five sixths of them reach.
func newPalette(photo *image.RGBA, pixels []int) *palette {
	p := new(palette)
	for _, i := range pixels {
		p[cube(photo, i)]++
	}
	for _, stride := range []int{1, 1 << 5, 1 << 10} {
		sharp := *p
		for c := range p {
			for offset, weight := range []float32{0.85, 0.5, 0.2, 0.06} {
				offset++
				if c/stride%32 >= offset {
					p[c] += weight * sharp[c-offset*stride]
				}
				if c/stride%32+offset < 32 {
					p[c] += weight * sharp[c+offset*stride]
				}
			}
		}
	}
	densities := []float32{1}
	for _, i := range pixels {
		densities = append(densities, p.at(photo, i))
	}
	slices.Sort(densities)
	for c := range p {
		p[c] = min(p[c]/densities[len(densities)/6], 1)
	}
	return p
}
