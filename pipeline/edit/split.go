package edit

import (
	"context"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"streetcut/pipeline"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// At most this many of an instance's pixels are the nodes of its graph, and this many get a side from them.
const nodes, probes = 256, 5000

// Split parts an instance in two by a normalized cut (Shi and Malik, 2000). The affinity is the learned
// similarity of the cut, times one of place and colour, which decides where the network sees one object.
func (s *State) Split(ctx context.Context, photo *image.RGBA, cut *pipeline.Cut, id int) (*State, error) {
	if err := s.check([]int{id}); err != nil {
		return nil, err
	}
	instance := *s.Instance(id)
	g := graph{State: s, photo: photo, cut: cut, instance: instance}
	s.eachPixel([]int{id}, func(i int) { g.pixels = append(g.pixels, i) })
	g.nodes, _ = g.sample(nodes)
	tooSmall := impossible("instance %d is too small to split", id)
	if len(g.nodes) < 2 || !g.bisect() {
		return nil, tooSmall
	}
	points, blocks := g.sample(probes)
	sides := make([]float32, len(points))
	simd.Ranges(len(points), 256, func(from, to int) {
		for k := from; k < to; k++ {
			sides[k] = g.side(points[k])
		}
	})

	const strength = 6 // enough that the CRF does not heal a cut through one colour
	next, moved := s.draft(), 0
	half := next.add(instance.Class, instance.Score)
	err := snap(ctx, photo, instance.Box, func(i int) float32 {
		if int(s.Owners.Pix[i]) != id {
			return 0
		}
		return strength * sides[blocks(i)]
	}, func(i int) {
		if int(s.Owners.Pix[i]) == id {
			next.Owners.Pix[i] = half
			moved++
		}
	})
	if err != nil {
		return nil, err
	}
	if moved == 0 || moved == instance.Area { // the CRF has smoothed a small part away
		for _, i := range g.pixels {
			next.Owners.Pix[i] = uint16(id)
			if sides[blocks(i)] < 0 {
				next.Owners.Pix[i] = half
			}
		}
	}
	for _, i := range g.pixels {
		next.correct(i, next.segmentAt(i))
	}
	if len(next.settle().Instances) == len(s.Instances) {
		return nil, tooSmall
	}
	return next, nil
}

// graph is a sample of one instance's pixels.
type graph struct {
	*State
	photo    *image.RGBA
	cut      *pipeline.Cut
	instance scene.Instance
	pixels   []int
	nodes    []node
	signs    []float64 // of each node's part
}

type node struct {
	x, y float64
	rgb  []uint8
	cell int     // of the cut, or −1
	mass float64 // the pixels that it stands for
}

// sample covers the instance with at most n square blocks. It returns a pixel of each, and a function
// that finds a pixel's block.
func (g *graph) sample(n int) (sample []node, block func(i int) int) {
	w := g.Labels.W
	for side := 1 + int(math.Sqrt(float64(g.instance.Area)/float64(n))); ; side += 1 + side/4 {
		key := func(i int) int { return i/w/side*w + i%w/side }
		numbers, members := map[int]int{}, [][]int{}
		for _, i := range g.pixels {
			k, known := numbers[key(i)]
			if !known {
				k, numbers[key(i)], members = len(members), len(members), append(members, nil)
			}
			members[k] = append(members[k], i)
		}
		if len(members) > n {
			continue
		}
		for _, pixels := range members {
			i := pixels[min(side/2*(side+1), len(pixels)/2+side/2, len(pixels)-1)] // the middle of a full block
			x, y := i%w, i/w
			cell := g.cut.Grid.Find((2*x+1)*g.cut.Grid.W/(2*w), (2*y+1)*g.cut.Grid.H/(2*g.Labels.H))
			sample = append(sample, node{float64(x), float64(y), g.photo.Pix[4*i : 4*i+3], cell, float64(len(pixels))})
		}
		return sample, func(i int) int { return numbers[key(i)] }
	}
}

// affinity has a floor, or the cheapest cut would be the one that takes off a stray speck.
func (g *graph) affinity(a, b node) float64 {
	const colourWidth, floor = 60, 0.002
	learned, colour := 0.3, 0.0
	if a.cell >= 0 && b.cell >= 0 {
		learned = float64(g.cut.Spectrum.Similarity(a.cell, b.cell))
	}
	for c := range a.rgb {
		d := float64(a.rgb[c]) - float64(b.rgb[c])
		colour += d * d / (2 * colourWidth * colourWidth)
	}
	place := ((a.x-b.x)*(a.x-b.x) + (a.y-b.y)*(a.y-b.y)) / (0.1 * float64(g.instance.Area))
	return (0.02+learned*learned)*math.Exp(-place)*(0.3+math.Exp(-colour)) + floor
}

// bisect orders the nodes by the second eigenvector of D^-½ W D^-½, and parts them where
// ncut = cut/vol(A) + cut/vol(B) is least.
func (g *graph) bisect() bool {
	n := len(g.nodes)
	w, normalised, degrees := mat.NewDense(n, n, nil), mat.NewSymDense(n, nil), make([]float64, n)
	w.Apply(func(i, j int, _ float64) float64 {
		a, b := g.nodes[i], g.nodes[j]
		return a.mass * b.mass * g.affinity(a, b)
	}, w)
	for i := range n {
		degrees[i] = floats.Sum(w.RawRowView(i))
		for j := range i + 1 {
			normalised.SetSym(i, j, w.At(i, j)/math.Sqrt(degrees[i]*degrees[j]))
		}
	}
	var eigen mat.EigenSym
	var vectors mat.Dense
	if !eigen.Factorize(normalised, true) {
		return false
	}
	eigen.VectorsTo(&vectors)
	second, order := mat.Col(nil, n-2, &vectors), make([]int, n)
	for i := range second {
		second[i] /= math.Sqrt(degrees[i])
	}
	floats.Argsort(second, order)

	signs := slices.Repeat([]float64{1}, n)
	cut, volume, total, least := 0.0, 0.0, floats.Sum(degrees), math.Inf(1)
	for _, i := range order[:n-1] {
		cut += floats.Dot(w.RawRowView(i), signs) - w.At(i, i)
		signs[i], volume = -1, volume+degrees[i]
		if ncut := cut/volume + cut/(total-volume); ncut < least {
			least, g.signs = ncut, slices.Clone(signs)
		}
	}
	return true
}

// side returns from −1 to 1 which part a pixel has more affinity with.
func (g *graph) side(p node) float32 {
	var vote, total float64
	for k, n := range g.nodes {
		a := g.affinity(p, n)
		vote, total = vote+g.signs[k]*n.mass*a*a, total+n.mass*a*a
	}
	return float32(vote / total)
}
