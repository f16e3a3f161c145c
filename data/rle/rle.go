// Package rle has run-length codes: COCO's for masks, and one for whole maps.
package rle

import (
	"encoding/json"
	"strconv"
	"strings"

	"streetcut/pipeline/fault"
)

// Counts are the lengths of alternating runs outside and inside a mask, starting outside.
// Pixels are in column-major order.
type Counts []int

// String returns the compressed form: from the fourth on, each count is the difference from the one
// two before it, and takes five bits a character, low bits first, with 0x20 for "more follows".
func (c Counts) String() string {
	var text []byte
	for i, x := range c {
		if i > 2 {
			x -= c[i-2]
		}
		for more := true; more; {
			bits := byte(x & 0x1f)
			x >>= 5
			if more = x != -int(bits>>4); more { // what is left is not just the sign
				bits |= 0x20
			}
			text = append(text, '0'+bits)
		}
	}
	return string(text)
}

// Parse is the inverse of String. Use Covers to check the result.
func Parse(text string) (Counts, error) {
	var counts Counts
	x, shift := 0, 0
	for _, char := range []byte(text) {
		bits := int(char) - '0'
		if bits < 0 || bits > 0x3f || shift > 30 {
			return nil, fault.Malformed.Errorf("a run-length mask is damaged")
		}
		x |= bits & 0x1f << shift
		shift += 5
		if bits&0x20 != 0 {
			continue
		}
		if bits&0x10 != 0 {
			x |= -1 << shift
		}
		if len(counts) > 2 {
			x += counts[len(counts)-2]
		}
		counts, x, shift = append(counts, x), 0, 0
	}
	return counts, nil
}

// MarshalJSON writes the compressed form.
func (c Counts) MarshalJSON() ([]byte, error) { return json.Marshal(c.String()) }

// UnmarshalJSON reads the compressed form or a list of numbers.
func (c *Counts) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c, err = Parse(text)
		return err
	}
	var numbers []json.Number // some tools write 5 as 5.0 or "5"
	err = json.Unmarshal(data, &numbers)
	*c = make(Counts, len(numbers))
	for i := 0; i < len(numbers) && err == nil; i++ {
		(*c)[i], err = strconv.Atoi(strings.TrimSuffix(numbers[i].String(), ".0"))
	}
	return err
}

// Covers reports whether the counts are valid runs over exactly this many pixels.
func (c Counts) Covers(pixels int) bool {
	for _, n := range c {
		if n < 0 || n > pixels {
			return false
		}
		pixels -= n
	}
	return pixels == 0
}
