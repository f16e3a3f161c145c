package rle

import (
	"encoding/binary"
	"math"

	"streetcut/pipeline/scene"
)

// AppendPlane adds a map's values as runs of two little-endian uint16: a value and its count. It is the
// code of stored results, and of the maps that the pages get.
func AppendPlane[T uint8 | uint16](dst []byte, values []T) []byte {
	for len(values) > 0 {
		n := scene.RunLength(values[:min(len(values), math.MaxUint16)])
		dst, values = binary.LittleEndian.AppendUint32(dst, uint32(values[0])|uint32(n)<<16), values[n:]
	}
	return dst
}

// ReadPlane fills values from the runs at the start of src, and returns the rest. It is false unless
// they fit exactly, and every value is valid.
func ReadPlane[T uint8 | uint16](values []T, src []byte, valid func(int) bool) (rest []byte, ok bool) {
	for ; len(values) > 0 && len(src) >= 4; src = src[4:] {
		value, n := binary.LittleEndian.Uint16(src), int(binary.LittleEndian.Uint16(src[2:]))
		if n > len(values) || !valid(int(value)) {
			return nil, false
		}
		scene.Fill(values[:n], T(value))
		values = values[n:]
	}
	return src, len(values) == 0
}
