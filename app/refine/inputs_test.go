package refine

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"streetcut/data/dataset"
	"streetcut/data/unary"
	"streetcut/pipeline"
	"streetcut/pipeline/resample"
	"streetcut/pipeline/rough"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/testenv"
	"streetcut/pipeline/testenv/sure"
)

// sample is a photo with its truth. Whole has no void.
type sample struct {
	photo        *image.RGBA
	truth, whole scene.LabelMap
	labels       int
}

// samples returns n photos of a set, at most at the given pixels, with one class against the rest or with all.
func samples(t *testing.T, path, class string, first, n int, pixels float64) (all []sample) {
	set := sure.Get(dataset.Open(testenv.Shared(t, "data", path)))
	examples := set.Examples(set.Items, set.Classes)
	for i := first; len(all) < n; i = (i + 7) % examples.Len() {
		e := sure.Get(examples.Load(i))
		s := sample{photo: pipeline.Shrink(e.Photo, pixels)}
		s.truth = e.Truth.Labels.Resize(s.photo.Rect.Dx(), s.photo.Rect.Dy())
		s.whole = s.truth.Clone()
		present, last, area := []uint8{}, uint8(0), 0
		for p, label := range s.truth.Pix {
			if label != scene.Void && class != "" {
				label = map[bool]uint8{true: 1}[int(label) == set.Classes.Index(class)]
			}
			if label != scene.Void {
				if !slices.Contains(present, label) {
					present = append(present, label)
				}
				area, last = area+int(label), uint8(slices.Index(present, label))
				s.truth.Pix[p] = last
			}
			s.whole.Pix[p] = last
		}
		if s.labels = len(present); s.labels > 1 && area > len(s.truth.Pix)/50 {
			all = append(all, s)
		}
	}
	return all
}

// unit is a pixel of a KITTI photo, in the sample's.
func (s sample) unit() float64 { return math.Sqrt(float64(len(s.whole.Pix)) / (1242 * 375)) }

func (s sample) at(x, y float64) uint8 {
	return s.whole.Row(min(max(int(math.Round(y)), 0), s.whole.H-1))[min(max(int(math.Round(x)), 0), s.whole.W-1)]
}

func (s sample) redraw(label func(x, y float64) uint8) scene.LabelMap {
	m := s.whole.Clone()
	for i := range m.Pix {
		m.Pix[i] = label(float64(i%m.W), float64(i/m.W))
	}
	return m
}

// grown lets the smaller labels grow into the larger, or with a negative radius the larger into the smaller.
func (s sample) grown(radius float64) scene.LabelMap {
	var area [256]float64
	for _, label := range s.whole.Pix {
		area[label] += radius
	}
	return s.redraw(func(x, y float64) uint8 {
		best := s.at(x, y)
		for _, d := range [][2]float64{{1, 0}, {.7, .7}, {0, 1}, {-.7, .7}, {-1, 0}, {-.7, -.7}, {0, -1}, {.7, -.7}} {
			if label := s.at(x+d[0]*radius*s.unit(), y+d[1]*radius*s.unit()); area[label] < area[best] {
				best = label
			}
		}
		return best
	})
}

func (s sample) coarse(cell float64) scene.LabelMap {
	return s.whole.Resize(int(float64(s.whole.W)/cell/s.unit()), int(float64(s.whole.H)/cell/s.unit()))
}

func (s sample) wobbled(by float64) scene.LabelMap {
	u := s.unit()
	return s.redraw(func(x, y float64) uint8 {
		return s.at(x+by*u*math.Sin(y/u/9+x/u/23), y+by*u*math.Cos(x/u/11-y/u/29))
	})
}

// scribbled keeps the middles of some short lines.
func (s sample) scribbled() scene.LabelMap {
	u := s.unit()
	return s.redraw(func(x, y float64) uint8 {
		own := s.at(x, y)
		if math.Mod(y/u+x/u/5, 40) > 4 || slices.ContainsFunc([]uint8{s.at(x-8*u, y), s.at(x+8*u, y), s.at(x, y-5*u), s.at(x, y+5*u)}, func(l uint8) bool { return l != own }) {
			return scene.Void
		}
		return own
	})
}

// logits are 4 for the true label at a stride, with noise.
func (s sample) logits(stride, noise float64) unary.Unary {
	grid, random := s.coarse(stride), rand.New(rand.NewPCG(1, 2))
	values := make([]float32, len(grid.Pix)*96)
	for i, label := range grid.Pix {
		for l := range s.labels {
			values[i*96+l] = float32(noise * random.NormFloat64())
		}
		values[i*96+int(label)] -= 4
	}
	return unary.Unary{Energies: resample.Scores(values, grid.W, grid.H, 96, s.labels, s.whole.W, s.whole.H)}
}

func (s sample) unaries(mask scene.LabelMap) unary.Unary {
	mask = mask.Resize(s.whole.W, s.whole.H)
	u := unary.Unary{Energies: rough.Unaries(s.photo, mask, s.labels)}
	if !slices.Contains(mask.Pix, scene.Void) {
		u.Mask = mask
	}
	return u
}

// kinds are the inputs that people bring.
var kinds = map[string]func(sample) unary.Unary{
	"mask, grown":    func(s sample) unary.Unary { return s.unaries(s.grown(5)) },
	"mask, shrunk":   func(s sample) unary.Unary { return s.unaries(s.grown(-4)) },
	"mask, blocky":   func(s sample) unary.Unary { return s.unaries(s.coarse(16)) },
	"mask, wobbled":  func(s sample) unary.Unary { return s.unaries(s.wobbled(6)) },
	"mask, close":    func(s sample) unary.Unary { return s.unaries(s.wobbled(2.5)) },
	"scribbles":      func(s sample) unary.Unary { return s.unaries(s.scribbled()) },
	"scores, noisy":  func(s sample) unary.Unary { return s.logits(7, 2) },
	"scores, fine":   func(s sample) unary.Unary { return s.logits(3, 1.5) },
	"scores, coarse": func(s sample) unary.Unary { return s.logits(8, 0.3) },
}
