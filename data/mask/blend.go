package mask

import (
	"slices"

	"streetcut/pipeline/fault"
)

// Soft reports whether the mask holds how likely one object is, from black to white, as a saliency map or an
// anti-aliased outline does. Any other mask whose labels are blended into each other is refused.
func (m *Mask) Soft() (bool, error) {
	if !m.isBlended() {
		return false, nil
	}
	pixels := make([]int, len(m.Values))
	for _, position := range m.Pix {
		pixels[position]++
	}
	const white = 200
	isSoft := slices.Max(m.Values) <= 255 && slices.Max(m.Values) >= white
	for position, v := range m.Values {
		isThirdLabel := v > 48 && v < white && pixels[position] > len(m.Pix)/50
		isSoft = isSoft && !isThirdLabel && m.Colour(v) == v.Colour()
	}
	if !isSoft {
		return false, fault.Unsupported.Errorf("the mask is anti-aliased or lossy, so its %d values blend labels into each other: "+
			"save it as PNG without smoothing, and resize it by nearest neighbour", len(m.Values))
	}
	return true, nil
}

// isBlended looks at the changes of value along the rows. Between two labels there is one, and across a
// blend there are several in the same direction.
func (m *Mask) isBlended() bool {
	if greatest := int(slices.Max(m.Values)); greatest < min(2*len(m.Values), 200) { // ids, of which few are missing
		return false
	}
	level := make([]int, len(m.Values))
	for position, v := range m.Values {
		level[position] = int(v)
		if c := v.Colour(); v.IsColour() {
			level[position] = (int(c[0]) + int(c[1]) + int(c[2])) / 3
		}
	}
	changes, between, rows := 0, 0, 0
	for y := range m.H {
		row, before := m.Row(y), between
		for x := 1; x < m.W-1; x++ {
			if row[x] != row[x-1] {
				changes++
				if (level[row[x]]-level[row[x-1]])*(level[row[x+1]]-level[row[x]]) > 0 {
					between++
				}
			}
		}
		rows += min(between-before, 1)
	}
	isNoise := changes > len(m.Pix)/2
	return len(m.Values) > 3 && between >= 20 && rows >= min(m.H, 4) && between > changes/5 && !isNoise
}

// Harden makes a soft mask black and white, and reports whether it was one.
func (m *Mask) Harden() (bool, error) {
	soft, err := m.Soft()
	if soft {
		m.Map, m.Values = Translate(m, func(v Value) uint16 { return uint16(v / 128) }), []Value{0, 255}
	}
	return soft, err
}
