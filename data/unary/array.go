package unary

import (
	"image"
	"math"
	"slices"

	"streetcut/data/npy"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// largest bounds the numbers of an array, so that infinities become large and sums stay finite.
const largest = 1e6

func readArray(file *npy.Reader, a axes, picture *image.RGBA, options Options) (u *Unary, err error) {
	photo := picture.Rect.Size()
	if err := options.checkSize(image.Pt(max(photo.X, a.size.X), max(photo.Y, a.size.Y)), a.labels); err != nil {
		return nil, err
	}
	if file.Integer && a.labels == 1 && options.Kind == "" {
		m, err := maskOf(file, a.size)
		if err != nil {
			return nil, err
		}
		return fromMask(m, picture, options)
	}
	if options.Labels != 0 && options.Labels != max(a.labels, 2) {
		return nil, fault.Malformed.Errorf("--labels is %d, but the array has %d", options.Labels, max(a.labels, 2))
	}
	if a.reshaped {
		if file, err = file.InCOrder(); err != nil {
			return nil, err
		}
	}
	if a.labels == 1 && options.Kind == Energies {
		return nil, fault.Malformed.Errorf("energies need a value for each of two or more labels, and the array has one")
	}
	scores, err := (&stream{Reader: file}).scores(a)
	if err != nil {
		return nil, err
	}

	if options.Kind == Probabilities || options.Kind == "" {
		if a.labels == 1 {
			complement(scores)
		}
		if err := checkProbabilities(scores, options.Kind == ""); err != nil {
			scores.Release()
			return nil, err
		}
	}
	scores = resize(scores, photo)
	toEnergies(scores, options.Kind)
	return &Unary{Energies: scores, Legend: Numbered(render.Palette(scores.L))}, nil
}

// stream is an array that is being read.
type stream struct {
	*npy.Reader
	position int // values so far
}

// scores reads the whole array. One with a single label gives label 1, and leaves label 0 at zero.
func (s *stream) scores(a axes) (*scene.Scores, error) {
	// Fortran order is C order with the axes reversed: the other layout, of the transposed picture.
	size, planar := a.size, a.layout == LabelsFirst
	if s.Fortran {
		size, planar = swapped(size), !planar
	}
	scores := scene.NewScores(size.X, size.Y, max(a.labels, 2))
	rows, length, store := size.Y, size.X*a.labels, scores.SetPixels
	if planar || a.labels == 1 {
		rows, length = size.Y*a.labels, size.X
		store = func(i int, values []float32) { scores.SetPlane(i%size.Y, i/size.Y+scores.L-a.labels, values) }
	}
	values := make([]float32, length)
	for i := range rows {
		if err := s.next(values); err != nil {
			scores.Release()
			return nil, err
		}
		store(i, values)
	}
	if s.Fortran {
		scores = transpose(scores)
	}
	return scores, nil
}

// next reads values, refusing NaN and bounding the rest.
func (s *stream) next(values []float32) error {
	if err := s.Read(values); err != nil {
		return err
	}
	if ordinary := simd.Dot(values, values) <= largest*largest; !ordinary {
		for i, v := range values {
			if math.IsNaN(float64(v)) {
				return fault.Malformed.Errorf("the array has NaN, first at index %v", s.index(s.position+i))
			}
			values[i] = min(max(v, -largest), largest)
		}
	}
	s.position += len(values)
	return nil
}

// index returns the NumPy index of the value at a position in the file.
func (s *stream) index(position int) []int {
	index, fastestFirst := make([]int, len(s.Shape)), slices.Backward(s.Shape)
	if s.Fortran {
		fastestFirst = slices.All(s.Shape)
	}
	for axis, n := range fastestFirst {
		index[axis], position = position%n, position/n
	}
	return index
}
