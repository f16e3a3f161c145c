package unary

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"

	"streetcut/data/mask"
	"streetcut/data/npy"
	"streetcut/data/photo"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/rough"
	"streetcut/pipeline/scene"
	"streetcut/pipeline/simd"
)

// readPicture returns a file that must be a picture, without decoding it.
func readPicture(r io.Reader) ([]byte, photo.Header, error) {
	data, err := io.ReadAll(io.LimitReader(r, photo.MaxBytes+1))
	if err != nil {
		return nil, photo.Header{}, err
	}
	header, err := photo.Inspect(bytes.NewReader(data))
	if fault.KindOf(err) == fault.Unsupported {
		err = fault.Unsupported.Errorf("the file is neither a .npy array nor a picture of 8 or 16 bits, such as a PNG")
	}
	return data, header, err
}

// decodeMask reads a mask that fits the photo, checking its size before its pixels.
func decodeMask(r io.Reader, size image.Point, stretch bool) (*mask.Mask, error) {
	data, header, err := readPicture(r)
	if err != nil {
		return nil, err
	}
	if own := image.Pt(header.Width, header.Height); !fits(own, size) && !stretch {
		return nil, misfit("mask", []int{own.Y, own.X}, size, fits(swapped(own), size))
	}
	return mask.Decode(data)
}

// maskOf reads an array of whole numbers as a mask.
func maskOf(array *npy.Reader, size image.Point) (*mask.Mask, error) {
	values, err := npy.All[float32](array)
	if err != nil {
		return nil, err
	}
	picture := image.NewGray16(image.Rectangle{Max: size})
	for i, value := range values {
		if value < 0 || value > math.MaxUint16 {
			return nil, fault.Malformed.Errorf("the mask has the value %g; its values must be from 0 to %d", value, math.MaxUint16)
		}
		binary.BigEndian.PutUint16(picture.Pix[2*i:], uint16(value))
	}
	return mask.Of(picture)
}

func fromMask(m *mask.Mask, picture *image.RGBA, options Options) (*Unary, error) {
	photo := picture.Rect.Size()
	if m.W > photo.X || m.H > photo.Y {
		m.Map = m.Resize(photo.X, photo.Y)
	}
	if options.Graded && options.Labels <= 2 {
		if soft, err := m.Soft(); err != nil {
			return nil, err
		} else if soft {
			return readSoft(m, photo, options)
		}
	}
	legend, err := legendOf(m, options.Unknown, options.Labels)
	if err != nil {
		return nil, err
	}
	count := len(legend.Values)
	if err := options.checkSize(photo, count); err != nil {
		return nil, err
	}
	labels := mask.Translate(m, func(v mask.Value) uint8 { return uint8(slices.Index(legend.Values, v)) }) // −1 is Void

	if options.Graded && options.Confidence == 0 {
		u := &Unary{Energies: resize(rough.Unaries(picture, labels, count), photo), Legend: legend}
		if !slices.Contains(labels.Pix, scene.Void) {
			u.Mask = labels
		}
		return u, nil
	}
	confidence := float32(cmp.Or(options.Confidence, storedConfidence))
	if confidence <= 1/float32(count) {
		return nil, fault.Malformed.Errorf("with %d labels --confidence must be above %.3g, or a pixel's own label is no likelier than the others", count, 1/float32(count))
	}
	others := slices.Repeat([]float32{(1 - confidence) / float32(count-1)}, count*simd.Span)
	scores := scene.NewScores(m.W, m.H, count)
	eachTile(scores, func(tile []float32, x, y, n int) {
		copy(tile, others) // which leaves an unknown pixel with equal values
		for i, label := range labels.Row(y)[x : x+n] {
			if label != scene.Void {
				tile[int(label)*simd.Span+i] = confidence
			}
		}
	})
	scores = resize(scores, photo)
	toEnergies(scores, Probabilities)
	return &Unary{Energies: scores, Legend: legend}, nil
}

// readSoft takes a grey level for the probability of white against black.
func readSoft(m *mask.Mask, photo image.Point, options Options) (*Unary, error) {
	if err := options.checkSize(photo, 2); err != nil {
		return nil, err
	}
	scores, levels := scene.NewScores(m.W, m.H, 2), mask.Translate(m, func(v mask.Value) uint8 { return uint8(v) })
	eachTile(scores, func(tile []float32, x, y, n int) {
		for i, level := range levels.Row(y)[x : x+n] {
			tile[simd.Span+i] = (float32(level) + 0.5) / 256
		}
	})
	complement(scores)
	scores = resize(scores, photo)
	toEnergies(scores, Probabilities)
	legend, err := legendOf(&mask.Mask{Values: []mask.Value{0, 255}}, "", 0)
	return &Unary{Energies: scores, Legend: legend}, err
}
