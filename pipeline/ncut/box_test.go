package ncut

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const testStride = 16

// street is a grid of boxes in rows, each hiding a third of the one before, and what a noisy network says of it.
type street struct {
	grid    Grid
	owners  []uint16
	objects []Object
	outputs []float32
}

func newStreet(count, width, height int, noise float64) street {
	const w = 356
	r, across := rand.New(rand.NewPCG(1, 2)), (w-width)/(2*width/3)
	h := (count + across - 1) / across * (height + 1)
	s := street{owners: make([]uint16, w*h), outputs: make([]float32, w*h*testStride)}
	for i := range count {
		x0, y0 := i%across*(2*width/3), i/across*(height+1)
		s.objects = append(s.objects, Object{Box: Box{-float32(x0), -float32(y0), float32(x0 + width), float32(y0 + height)}})
		for j := range width * height {
			x, y := j%width, j/width
			cell := (y0+y)*w + x0 + x
			s.owners[cell] = uint16(i + 1)
			for side, reach := range []int{x, y, width - 1 - x, height - 1 - y} {
				s.outputs[cell*testStride+side] = float32(math.Log((float64(reach)+0.5)/unitDistance) + noise*r.NormFloat64())
			}
			s.outputs[cell*testStride+qualityOutput] = float32(1 + 0.3*r.NormFloat64())
		}
	}
	var cells []Cell
	for cell, owner := range s.owners {
		if owner > 0 {
			cells = append(cells, Cell{X: cell % w, Y: cell / w})
		}
	}
	s.grid = NewGrid(w, h, cells)
	return s
}

func (s *street) spectrum() *BoxSpectrum {
	spectrum, err := NewBoxSpectrum(&s.grid, s.outputs, testStride, false)
	if err != nil {
		panic(err)
	}
	return spectrum
}

// Each box of a long row overlaps the next, so they are one component with more nodes than a block.
func TestALargeComponentKeepsEveryObject(t *testing.T) {
	const count, pitch, side = largestBlock + 100, 4, 6
	s, cells := street{outputs: make([]float32, count*pitch*side*testStride)}, []Cell(nil)
	for i := range count * pitch * side {
		x, y := i%(count*pitch), i/(count*pitch)
		cells = append(cells, Cell{X: x, Y: y})
		for edge, reach := range []int{x % pitch, y, side - 1 - x%pitch, side - 1 - y} {
			s.outputs[i*testStride+edge] = float32(math.Log((float64(reach) + 0.5) / unitDistance))
		}
		s.outputs[i*testStride+qualityOutput] = 3
	}
	s.grid = NewGrid(count*pitch, side, cells)
	spectrum := s.spectrum()
	if joined := len(components(spectrum.nodes)); joined != 1 || spectrum.K() != count || slices.Contains(spectrum.Cut(count).Owner, -1) {
		t.Errorf("%d objects in %d components give K = %d, or a cell without a part", count, joined, spectrum.K())
	}
}

func TestAFailedDecompositionIsAnError(t *testing.T) {
	s := newStreet(3, 6, 4, 0)
	nan := slices.Repeat([]float32{float32(math.NaN())}, s.grid.W*s.grid.H*Features)
	_, boxes := NewBoxSpectrum(&s.grid, nan, Features, false)
	_, features := NewFeatureSpectrum(&s.grid, nan, Features, FullRank)
	if !errors.Is(boxes, ErrNoSpectrum) || !errors.Is(features, ErrNoSpectrum) {
		t.Errorf("got %v and %v", boxes, features)
	}
}

func TestTheCutFindsKAndTheInstances(t *testing.T) {
	for _, count := range []int{1, 7, 60} {
		s := newStreet(count, 18, 12, 0.08)
		spectrum := s.spectrum()
		if spectrum.K() != count {
			t.Fatalf("K is %d, want %d", spectrum.K(), count)
		}
		partOf := map[uint16]int{}
		for i, part := range spectrum.Cut(count).Owner {
			owner := s.owners[s.grid.Cells[i].Y*s.grid.W+s.grid.Cells[i].X]
			if first, ok := partOf[owner]; part < 0 || ok && first != part {
				t.Fatalf("%d objects: object %d is in parts %d and %d", count, owner, first, part)
			}
			partOf[owner] = part
		}
		distinct := map[int]bool{}
		for _, part := range partOf {
			distinct[part] = true
		}
		if fewer := spectrum.Cut(count / 2).Parts; len(distinct) != count || fewer != count/2 {
			t.Errorf("%d objects: %d parts, and %d when asked for half", count, len(distinct), fewer)
		}
	}
}

func TestCellsOfDifferentGroupsAreNeverJoined(t *testing.T) {
	s := newStreet(1, 18, 12, 0)
	for i := range s.grid.Cells {
		s.grid.Cells[i].Group = s.grid.Cells[i].Y / 6
	}
	if spectrum := s.spectrum(); spectrum.K() != 2 || spectrum.Similarity(0, len(s.grid.Cells)-1) != 0 {
		t.Errorf("K is %d", spectrum.K())
	}
}

func TestAnEmptyGridHasNoParts(t *testing.T) {
	grid := NewGrid(3, 3, nil)
	if spectrum := (&street{grid: grid}).spectrum(); spectrum.K() != 0 || spectrum.Cut(4).Parts != 0 {
		t.Errorf("K is %d", spectrum.K())
	}
}

func TestBoxLossGradientsMatchFiniteDifferences(t *testing.T) {
	s, target := newStreet(3, 6, 4, 0.4), Target{}
	target.Sample(s.owners, s.grid.W, s.objects, rand.New(rand.NewPCG(3, 4)))
	gradient, spare := make([]float32, len(s.outputs)), make([]float32, len(s.outputs))
	target.Loss(gradient, s.outputs, testStride)
	var wrong, total float64
	for n := 0; n < len(s.grid.Cells); n += 7 {
		cell := s.grid.Cells[n]
		for output := range qualityOutput + 1 {
			const h = 1e-2
			i := (cell.Y*s.grid.W+cell.X)*testStride + output
			at := func(step float32) float64 {
				defer func(was float32) { s.outputs[i] = was }(s.outputs[i])
				s.outputs[i] += step
				losses := target.Loss(spare, s.outputs, testStride)
				if output == qualityOutput {
					return float64(losses.Quality)
				}
				return float64(losses.Box + losses.Cut) // the quality's target is held fixed
			}
			slope := (at(h) - at(-h)) / (2 * h)
			wrong, total = wrong+math.Abs(slope-float64(gradient[i])), total+math.Abs(slope)
		}
	}
	if !(wrong < 0.05*total) {
		t.Errorf("the gradient is off by %g of %g", wrong, total)
	}
}

func BenchmarkCut(b *testing.B) {
	for _, c := range [][3]int{{30, 30, 20}, {200, 8, 22}} {
		b.Run(fmt.Sprint(c[0], " objects"), func(b *testing.B) {
			s := newStreet(c[0], c[1], c[2], 0.2)
			for b.Loop() {
				spectrum := s.spectrum()
				spectrum.Cut(spectrum.K())
			}
		})
	}
}

func TestLookLossGradientsMatchFiniteDifferences(t *testing.T) {
	s, target, r := newStreet(3, 6, 4, 0), Target{}, rand.New(rand.NewPCG(3, 4))
	for i := range s.outputs {
		s.outputs[i] = float32(0.3 * r.NormFloat64())
	}
	target.Sample(s.owners, s.grid.W, s.objects, r)
	gradient, spare := make([]float32, len(s.outputs)), make([]float32, len(s.outputs))
	target.LookLoss(gradient, s.outputs, testStride)
	var wrong, total float64
	for n, cell := range s.grid.Cells {
		const h = 5e-2
		i := (cell.Y*s.grid.W+cell.X)*testStride + lookOutput + n%len(Look{})
		at := func(step float32) float64 {
			defer func(was float32) { s.outputs[i] = was }(s.outputs[i])
			s.outputs[i] += step
			return float64(target.LookLoss(spare, s.outputs, testStride))
		}
		slope := (at(h) - at(-h)) / (2 * h)
		wrong, total = wrong+math.Abs(slope-float64(gradient[i])), total+math.Abs(slope)
	}
	if !(wrong < 0.02*total) {
		t.Errorf("the gradient is off by %g of %g", wrong, total)
	}
}

// A cell on the border of two objects has the box of the wrong one, and the look of its own.
func TestLooksPartObjectsAlongTheirOutline(t *testing.T) {
	const width, border = 18, 12
	s := newStreet(2, width, 12, 0)
	for cell, owner := range s.owners {
		s.outputs[cell*testStride+lookOutput] = 3 * float32(owner)
	}
	s.outputs[border*testStride], s.outputs[border*testStride+2] = float32(math.Log(7.0/unitDistance)), float32(math.Log(11.0/unitDistance))
	for _, looks := range []bool{false, true} {
		spectrum, err := NewBoxSpectrum(&s.grid, s.outputs, testStride, looks)
		if err != nil {
			t.Fatal(err)
		}
		owners := spectrum.Cut(2).Owner
		if right := owners[border] == owners[border+1]; right != looks || spectrum.K() != 2 {
			t.Errorf("with looks %v, K is %d and the first row is cut as %v", looks, spectrum.K(), owners[:width])
		}
	}
}
