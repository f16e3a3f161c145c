package handlers

import (
	"encoding/binary"
	"math"
)

// frame is maps as the pages get them. It starts with three uint32: a number, the width and the height.
// Each map follows as runs of two uint16: a value and its count. All are little-endian.
type frame []byte

func newFrame(number, w, h int) (f frame) {
	for _, n := range []int{number, w, h} {
		f = binary.LittleEndian.AppendUint32(f, uint32(n))
	}
	return f
}

func appendPlane[T uint8 | uint16](f frame, values []T) frame {
	for len(values) > 0 {
		run := values[:min(len(values), math.MaxUint16)]
		for i, v := range run {
			if v != values[0] {
				run = run[:i]
				break
			}
		}
		f, values = binary.LittleEndian.AppendUint32(f, uint32(values[0])|uint32(len(run))<<16), values[len(run):]
	}
	return f
}
